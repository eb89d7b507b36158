// The open trip as a developer gets it from the API.
import { h } from "../lib/dom.js";
import { percent } from "../lib/format.js";
import { t } from "../lib/language.js";
import { href } from "../lib/router.js";
import { curl } from "../reference/curl.js";
import { sectionHead, snippet, table } from "../ui/controls.js";

/** JSON without its empty fields and its evidence, which would bury the rest. @param {unknown} value @param {number} indent */
function brief(value, indent) {
  /** @param {string} name @param {any} field */
  const kept = (name, field) =>
    !field || field.length === 0 || /[eE]vidence$|^memory$/.test(name) || String(field).endsWith("_UNSPECIFIED")
      ? undefined
      : field;
  return JSON.stringify(value, kept, indent);
}

/** @param {Api.Turn | undefined} turn */
function signals(turn) {
  if (!turn?.signals.length) return null;
  const title = t("How the last turn was read", "上一轮的解析结果");
  const rows = turn.signals.map(({ evidence, ...command }) =>
    h(
      "tr",
      h("td", evidence?.words),
      h("td", h("code", brief(command, 1).replace(/\n */g, " "))),
      h("td", evidence?.rule, " ", h("small", percent(evidence?.confidence ?? 0))),
    ),
  );
  return h(
    "section",
    sectionHead(title),
    table(title, [t("Words", "原话"), t("Signal", "信号"), t("Rule", "规则")], rows),
  );
}

/** @param {import("./session.js").Session} session */
export function dataPanel({ trip, turns }) {
  const example = { text: t("Make it 6 days", "改成6天") };
  return h(
    "div.panel",
    h(
      "section",
      sectionHead(
        t("Send this trip a turn", "向这个行程发送一轮对话"),
        h("a.text-link", { href: href("api") }, t("API reference", "API 参考")),
      ),
      snippet(curl("POST", `/v1/conversations/${trip.id}/turns`, example)),
    ),
    signals(turns.at(-1)),
    trip.summary &&
      h(
        "section",
        sectionHead(t("The state as text, for your own prompt", "文本形式的状态，可放进你的提示词")),
        snippet(trip.summary),
      ),
    h(
      "section",
      sectionHead(t("The state, less its evidence and empty fields", "状态（略去出处和空字段）")),
      snippet(brief(trip.state, 2)),
    ),
  );
}
