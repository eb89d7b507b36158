// What the draft would do: a filled prompt and the estimate, made again shortly after each keystroke.
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { counted, dollars, duration, number } from "../lib/format.js";
import { t } from "../lib/language.js";
import { pause, Resource } from "../lib/resource.js";
import { modelSetup, openModelSetup } from "../shell/model.js";
import { button, figures, iconButton } from "../ui/controls.js";
import { refusal } from "../ui/fields.js";
import { skeleton } from "../ui/states.js";
import { definitionOf } from "./draft.js";

const TYPING_PAUSE_MILLISECONDS = 300;

/** @param {Api.Estimate} estimate */
const summary = ({ combinations, sampling, costUsd, worstCostUsd, seconds, reusable, views, warnings, model }) => [
  h("p.quiet", views.map(({ name, rowCount }) => `${name}: ${counted(rowCount, "row", "rows", "行")}`).join(" · ")),
  figures([
    [t("Prompts", "提示词数"), sampling.replace("of", "/") || number(combinations)],
    [t("Likely cost", "预计费用"), dollars(costUsd)],
    [t("At worst", "最高费用"), dollars(worstCostUsd)],
    [t("Time", "预计用时"), duration(seconds)],
    reusable > 0 && [t("Reused, free", "免费复用"), number(reusable)],
  ]),
  warnings.map((warning) => h("p.callout", warning)),
  !model && h("div", button(t("Set a model", "设置模型"), openModelSetup, { icon: "spark" })),
];

const invitation = () =>
  h(
    "p.quiet",
    t(
      "Choose a collection and write a template. A filled prompt and the cost show here as you type.",
      "选好数据集并写下模板，这里会实时显示填好的提示词和费用。",
    ),
  );

/** @param {import("./draft.js").Draft} draft @param {Api.Input<Api.RunRequest>} given The run's own inputs. */
export function previewPanel(draft, given) {
  let turned = 0;
  const estimate = new Resource(async (isLatest) => {
    await pause(TYPING_PAUSE_MILLISECONDS);
    const request = { ...given, draft: { ...definitionOf(draft), name: draft.name || "draft" } };
    return isLatest() ? call("POST /v1/runs:estimate", request) : undefined;
  });
  /** @param {Api.Item[]} samples */
  function sample(samples) {
    const item = samples[turned % samples.length];
    if (!item) return null;
    const next = samples.length > 1 && iconButton("right", t("Another prompt", "换一条"), () => turned++);
    return [
      h("div.section-head", h("h3.eyebrow", t("A filled prompt", "填好的提示词")), next),
      item.system && h("p.prompt.quiet", item.system),
      h("p.prompt", item.prompt),
    ];
  }
  const isWritten = () => Boolean(draft.template) && draft.queries.every((query) => query.collection);
  return {
    /** False while the draft is known to give no prompt. */
    isRunnable: () =>
      isWritten() && (estimate.loading || Boolean(estimate.error) || estimate.value?.combinations !== 0),
    views: () => estimate.value?.views ?? [],
    view() {
      if (!isWritten()) return invitation();
      const { value, error, loading } = estimate.follow(draft, given, modelSetup.value);
      if (error) return refusal(error);
      return value ? h("div.stack", { "data-stale": loading }, sample(value.samples), summary(value)) : skeleton();
    },
  };
}
