// One turn in the chat: the user's words, the reply, and what changed.
import { h } from "../lib/dom.js";
import { lastWord } from "../lib/format.js";
import { t } from "../lib/language.js";
import { button } from "../ui/controls.js";
import { icon } from "../ui/icons.js";

/** @import { Session } from "./session.js" */

/** @type {Record<string, import("../ui/icons.js").Icon>} */
const CHANGE_ICONS = { added: "plus", removed: "minus", conflict: "alert" };

/** A text with the evidence marked. Spans count code points, where JavaScript counts UTF-16 units. @param {string} text @param {Api.Evidence | undefined} evidence @param {(mark: HTMLElement) => void} created */
export function marked(text, evidence, created) {
  if (!evidence || evidence.end <= evidence.start) return text;
  const { start, end } = evidence;
  const points = [...text];
  const mark = h("mark", { key: `${start}-${end}`, created }, points.slice(start, end).join(""));
  return [points.slice(0, start).join(""), mark, points.slice(end).join("")];
}

export const typing = () =>
  h("span.typing", { role: "img", "aria-label": t("Writing", "正在回复") }, h("i"), h("i"), h("i"));

/** @param {Session} session @param {Api.Change} change */
function chip(session, { kind, key, text }) {
  const node = session.nodeOf(key);
  const conflict = key.startsWith("slot:conflict:") && kind !== "CHANGE_KIND_REMOVED";
  const props = {
    "data-kind": conflict ? "conflict" : lastWord(kind),
    title: text,
    onclick: node && (() => session.pick(node.id)),
  };
  return h(
    "li",
    h(node ? "button.chip" : "span.chip", props, icon(CHANGE_ICONS[props["data-kind"]] ?? "right"), h("span", text)),
  );
}

/** @param {Api.Turn} turn */
function provenance({ replyModelUse: use, sources }) {
  const passages = sources.map((source) => h("li", h("strong", source.title), " ", source.excerpt));
  return [
    sources.length > 0 && h("details.sources", h("summary", t("Sources", "来源")), h("ul", passages)),
    use?.used && h("p.byline", icon("spark"), use.model),
    use?.reason && h("p.byline", icon("alert"), t("Written without the model: ", "本条回复未使用模型："), use.reason),
  ];
}

/** @param {Session} session @param {Api.Turn} turn @param {Api.Evidence | undefined} picked */
export function turnView(session, turn, picked) {
  const { version, text, changes } = turn;
  const writing = session.outbox.writing?.version === version ? session.outbox.writing : undefined;
  const rewound = turn.signals.some((signal) => signal.rewind);
  const undoable = version === session.trip.version && session.trip.canUndo && changes.length > 0 && !rewound;
  /** @param {Element} mark */
  const reveal = (mark) => mark.scrollIntoView({ block: "nearest" });
  return h(
    "article.turn",
    { key: version },
    text
      ? h("p.said", marked(text, picked?.turn === version ? picked : undefined, reveal))
      : h("p.edited", icon(rewound ? "undo" : "edit"), t("Your edit", "你的修改")),
    h("p.reply", { "aria-busy": Boolean(writing) }, writing ? writing.text || typing() : turn.reply),
    changes.length > 0 &&
      h(
        "ul.chips",
        { "aria-label": t("What changed", "本轮变更") },
        changes.map((change) => chip(session, change)),
        undoable &&
          h(
            "li",
            button(t("Undo this", "撤销这一步"), () => session.undo(), { icon: "undo", look: "quiet", small: true }),
          ),
      ),
    !writing && provenance(turn),
  );
}
