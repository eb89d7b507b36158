// The designer's combination, prompt and limits.
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { bound, boundFlag, checkbox, CODE, fieldRow, input, select, textarea } from "../ui/fields.js";
import { boundNumber } from "./draft.js";

/** @import { Draft } from "./draft.js" */

/** @param {Draft} draft */
export function combinationEditor({ combine }) {
  /** @type {Partial<Record<Api.Strategy, string>>} */
  const strategies = {
    STRATEGY_CROSS_PRODUCT: t("A sample, in order", "按顺序抽样"),
    STRATEGY_RANDOM_SAMPLING: t("A sample, shuffled", "随机抽样"),
    STRATEGY_PRIORITY_SAMPLING: t("The highest priority", "优先级最高的"),
  };
  const strategy = combine.strategy && strategies[combine.strategy] ? combine.strategy : "STRATEGY_CROSS_PRODUCT";
  const byPriority = strategy === "STRATEGY_PRIORITY_SAMPLING";
  return [
    fieldRow(
      input(t("At most", "组合数上限"), { ...boundNumber(combine, "maxCombinations"), placeholder: "1000" }),
      select(t("Above that, take", "超过时选取"), { ...bound(combine, "strategy"), value: strategy }, strategies),
      byPriority
        ? input(t("Priority field", "优先级字段"), {
            key: "field",
            ...bound(combine, "priorityField"),
            placeholder: "priority",
          })
        : input(t("Seed", "随机种子"), { key: "seed", ...boundNumber(combine, "seed"), placeholder: "0" }),
    ),
    byPriority && checkbox(t("Low values come first", "数值小的优先"), boundFlag(combine, "preferLower")),
  ];
}

/** @param {string} view @param {string} field */
const reference = (view, field) =>
  /^[A-Za-z_]\w*$/.test(field) ? `${view}.${field}` : `${view}[${JSON.stringify(field)}]`;

/** What a template can name. @param {Draft} draft @param {Api.Collection[]} collections @param {Api.ViewSummary[]} estimated */
const references = (draft, collections, estimated) =>
  draft.queries.flatMap(({ view, collection, select: kept, gather }) => {
    if (!view) return [];
    if (gather) return [view];
    if (kept?.length) return kept.map((field) => (field.includes(".") ? `${view}.${field}` : reference(view, field)));
    // Only an estimate knows the fields of a trip's source.
    const source = collections.find(({ name }) => name === collection) ?? estimated.find(({ name }) => name === view);
    return source?.fields.length ? source.fields.map((field) => reference(view, field)) : [view];
  });

/** Buttons that put a name at the template's cursor. @param {Draft} draft @param {string[]} names */
function fieldButtons(draft, names) {
  /** @param {string} name */
  function insert(name) {
    const box = /** @type {HTMLTextAreaElement} */ (document.getElementById("template"));
    box.setRangeText(`{{ ${name} }}`, box.selectionStart, box.selectionEnd, "end");
    box.focus();
    draft.template = box.value;
  }
  return h(
    "div.row",
    names.map((name) => h("button.tag", { "data-code": true, onclick: () => insert(name) }, name)),
  );
}

/** @param {Draft} draft @param {Api.Collection[]} collections @param {Api.ViewSummary[]} estimated */
export const promptEditor = (draft, collections, estimated) => [
  textarea(t("Template", "模板"), {
    ...bound(draft, "template"),
    ...CODE,
    id: "template",
    rows: 6,
    placeholder: "How does {{ npc.name }} act at {{ scene.place }}?",
  }),
  fieldButtons(draft, references(draft, collections, estimated)),
  h(
    "details",
    h("summary", t("System prompt, answer schema and parameters", "系统提示词、输出结构和参数")),
    h(
      "div.stack",
      textarea(t("System prompt", "系统提示词"), { ...bound(draft, "system"), ...CODE }),
      textarea(t("JSON Schema of an answer", "输出的 JSON Schema"), { ...bound(draft, "outputSchemaJson"), ...CODE }),
      textarea(t("Parameters and their defaults, as JSON", "参数及默认值（JSON）"), {
        ...bound(draft, "parametersJson"),
        ...CODE,
        rows: 2,
      }),
      input(
        t("Collection from which each run names a subject", "每次运行从哪个数据集中指定主体"),
        bound(draft, "subject"),
      ),
    ),
  ),
];

/** @param {Draft} draft */
export function limitsEditor(draft) {
  const { limits, price } = draft;
  const decimal = { inputmode: "decimal" };
  return [
    fieldRow(
      input(t("Cost cap, $", "费用上限（美元）"), { ...bound(limits, "maxCostUsd"), ...decimal, placeholder: "10" }),
      input(t("Minutes", "时长（分钟）"), { ...boundNumber(limits, "maxMinutes"), placeholder: "30" }),
      input(t("Calls at once", "并发数"), { ...boundNumber(limits, "concurrency"), placeholder: "5" }),
      input(t("Answer tokens", "输出 token 上限"), { ...boundNumber(limits, "maxOutputTokens"), placeholder: "512" }),
    ),
    h(
      "details",
      h("summary", t("Model, price and pace", "模型、价格和速率")),
      h(
        "div.stack",
        fieldRow(
          input(t("Model", "模型"), {
            ...bound(draft, "model"),
            placeholder: t("the one that is set", "当前设置的模型"),
          }),
          input(t("Temperature", "温度"), { ...boundNumber(draft, "temperature"), max: 2 }),
        ),
        fieldRow(
          input(t("$ a million prompt tokens", "每百万输入 token（美元）"), {
            ...bound(price, "inputPerMillion"),
            ...decimal,
          }),
          input(t("$ a million answer tokens", "每百万输出 token（美元）"), {
            ...bound(price, "outputPerMillion"),
            ...decimal,
          }),
        ),
        fieldRow(
          input(t("Cap over all runs, $", "累计费用上限（美元）"), { ...bound(limits, "totalCostUsd"), ...decimal }),
          input(t("Calls a minute", "每分钟调用数"), boundNumber(limits, "requestsPerMinute")),
          input(t("Tokens a minute", "每分钟 token 数"), boundNumber(limits, "tokensPerMinute")),
        ),
      ),
    ),
  ];
}
