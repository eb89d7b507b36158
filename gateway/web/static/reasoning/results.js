// A run's items: to read, filter, count by a field, ask again and download.
import { call, download } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { t } from "../lib/language.js";
import { Listing, Resource } from "../lib/resource.js";
import { badge, button, iconButton, sectionHead, tabs } from "../ui/controls.js";
import { bound, options, refusal } from "../ui/fields.js";
import { loaded, moreButton } from "../ui/states.js";
import { filterForm, noMatch } from "./filter.js";
import { display, parseExactly } from "./json.js";
import { isGoing } from "./runs.js";

/** @import { Watch } from "./watch.js" */

/** @param {unknown} value @returns {Array<[string, unknown]>} */
const fieldsOf = (value) =>
  display(value).startsWith("{") && typeof value === "object" ? Object.entries(value ?? {}) : [];

/** @param {Api.Item} item */
function answer({ text, outputJson }) {
  const fields = outputJson ? fieldsOf(parseExactly(outputJson)) : [];
  if (!fields.length) return text && h("p.answer", text);
  return h(
    "dl.answer",
    fields.map(([name, value]) => [h("dt", name), h("dd", display(value))]),
  );
}

/** @param {Watch} watch @param {Api.Item} item @param {boolean} settled True when no item is pending. */
function itemView(watch, item, settled) {
  const again = () =>
    watch.steer(call("POST /v1/runs/{id}/items/{number}:regenerate", { id: watch.id, number: item.number }));
  return h(
    "li.result",
    { key: item.number },
    h("span.quiet", `#${item.number}`),
    h(
      "div.what",
      h(
        "details",
        h("summary", h("span", item.prompt)),
        item.system && h("p.prompt", item.system),
        h("p.prompt", item.prompt),
      ),
      answer(item),
      item.error && h("p.error", item.error),
    ),
    item.state === "ITEM_STATE_PENDING" && badge(t("Waiting", "等待中")),
    item.reused && badge(t("Reused", "复用")),
    settled && iconButton("retry", t(`Ask again for item ${item.number}`, `重新生成第 ${item.number} 条`), again),
  );
}

/** The fields that items can be counted by. @param {Api.Item[]} items */
function groupingFields(items) {
  const { outputJson, inputsJson } = items.find((item) => item.outputJson) ?? items[0] ?? {};
  const outputs = fieldsOf(parseExactly(outputJson || "{}")).map(([name]) => `output.${name}`);
  const inputs = fieldsOf(parseExactly(inputsJson || "{}")).flatMap(([view, row]) =>
    fieldsOf(row).map(([name]) => `inputs.${view}.${name}`),
  );
  return [...outputs, ...inputs];
}

/** @param {Watch} watch */
export function resultsSection(watch) {
  const { id } = watch;
  const query = { filter: "", state: /** @type {Api.ItemState} */ ("ITEM_STATE_UNSPECIFIED") };
  const grouping = { field: "" };
  const groups = new Resource(() => call("GET /v1/runs/{id}/groups", { id, ...grouping }));
  const listing = new Listing(async (pageToken) => {
    const page = await call("GET /v1/runs/{id}/items", { id, ...query, pageToken });
    return [page.items, page.nextPageToken];
  });
  /** @param {Api.ItemGroup} group */
  const groupButton = ({ valueJson, count, filter }) =>
    button(
      `${display(parseExactly(valueJson))} · ${number(count)}`,
      () => (query.filter = query.filter === filter ? "" : filter),
      { small: true, "aria-pressed": query.filter === filter },
    );

  /** @param {Api.Run} run */
  return (run) => {
    // While it goes, the items are read again once a second at most.
    const progress = isGoing(run) ? Math.floor(run.metrics?.elapsedSeconds ?? 0) : [run.state, run.metrics];
    const settled = run.state === "RUN_STATE_COMPLETED";
    /** @type {Array<[Api.ItemState, string]>} */
    const states = [
      ["ITEM_STATE_UNSPECIFIED", t("All", "全部")],
      ["ITEM_STATE_SUCCEEDED", t("Answered", "成功")],
      ["ITEM_STATE_FAILED", t("Failed", "失败")],
    ];
    const fields = [...new Set([grouping.field, ...groupingFields(listing.value ?? [])])].filter(Boolean);
    const countBy = t("Count by…", "按字段统计…");
    /** @param {string} format */
    const save = (format) => download("GET /v1/runs/{id}/export", { id, format, filter: query.filter }, run.definition);
    return [
      sectionHead(
        t("Results", "结果"),
        ["csv", "jsonl"].map((format) =>
          button(format.toUpperCase(), () => save(format), { icon: "download", small: true }),
        ),
      ),
      h(
        "div.row.result-tools",
        tabs("segments", t("Which results", "结果范围"), states, query.state, (state) => (query.state = state)),
        h(
          "select",
          { ...bound(grouping, "field"), "aria-label": countBy },
          options([["", countBy], ...fields.map((field) => [field, field])]),
        ),
        filterForm(query, 'text.contains("…")'),
      ),
      grouping.field &&
        (refusal(groups.follow(grouping, progress).error) || h("div.row", groups.value?.groups.map(groupButton))),
      loaded(listing.follow(query, progress), (items) =>
        items.length
          ? h(
              "ol.list",
              items.map((item) => itemView(watch, item, settled)),
            )
          : noMatch(),
      ),
      moreButton(listing),
    ];
  };
}
