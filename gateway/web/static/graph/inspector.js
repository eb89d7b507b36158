// One node: the words that it came from, its value, its marks, its links and its history.
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { percent, turnName } from "../lib/format.js";
import { t } from "../lib/language.js";
import { Resource } from "../lib/resource.js";
import { marked } from "../trip/turn.js";
import { badge, button, iconButton } from "../ui/controls.js";
import { links } from "./links.js";
import { layers, revisionKinds, statuses } from "./names.js";
import { valueForm } from "./value-form.js";

/** @import { Session } from "../trip/session.js" */

/** @param {Api.Node} node @param {Api.NodeExplanation | undefined} explained */
function origin({ evidence, computed }, explained) {
  if (!evidence?.turn) return computed && h("p.quiet", t("Worked out from the other nodes.", "由其他节点推算得出。"));
  const { turn, words, rule, source, confidence, proposal } = evidence;
  if (source === "SOURCE_EDIT") return h("p.quiet", `${turnName(turn)} · ${t("your edit", "你的修改")}`);
  const message = explained?.node?.evidence?.turn === turn && explained.message;
  /** @param {HTMLElement} mark */
  const reveal = (mark) => mark.parentElement?.scrollTo({ top: mark.offsetTop - mark.offsetHeight });
  return h(
    "figure.evidence",
    h("blockquote", { tabindex: 0 }, message ? marked(message, evidence, reveal) : h("mark", words)),
    proposal && h("p.quiet", t("Accepting: ", "采纳了："), proposal),
    h("figcaption", `${turnName(turn)} · `, h("code", rule), ` · ${percent(confidence)}`),
  );
}

/** @param {Session} session @param {Api.Node} node */
function actions(session, { id, locked, paused }) {
  /** @param {Api.OperationKind} op */
  const apply = (op) => () => session.editGraph({ op, id });
  const lock = locked ? apply("OPERATION_KIND_UNLOCK_NODE") : apply("OPERATION_KIND_LOCK_NODE");
  const pause = paused ? apply("OPERATION_KIND_RESUME_NODE") : apply("OPERATION_KIND_PAUSE_NODE");
  const lockHint = t("Chat can't change it while it is locked", "锁定后，对话不会改动它");
  const pauseHint = t("Kept, but left out of plans and conflicts", "保留，但不参与日程和冲突检查");
  return h(
    "div.row",
    button(t("Lock", "锁定"), lock, { icon: "lock", small: true, "aria-pressed": locked, title: lockHint }),
    button(t("Pause", "暂停"), pause, { icon: "pause", small: true, "aria-pressed": paused, title: pauseHint }),
    button(t("Remove", "移除"), apply("OPERATION_KIND_REMOVE_NODE"), { icon: "trash", small: true, disabled: locked }),
  );
}

/** @param {Api.Revision[]} revisions */
function history(revisions) {
  const rows = revisions
    .toReversed()
    .map(({ turn, kind, label }) => h("li", label, h("small", `${turnName(turn)} · ${revisionKinds()[kind]}`)));
  return h("section", h("h3.eyebrow", t("History", "历史")), h("ol.revisions", rows));
}

/** @param {Session} session */
export function inspectorPanel(session) {
  const explanation = new Resource(() => {
    const fields = { id: session.id, nodeId: session.pickedId };
    return call("GET /v1/conversations/{id}/graph/nodes/{node_id}", fields);
  });
  /** @type {Element | null} */
  let opener = null;
  /** @param {HTMLElement} panel */
  function created(panel) {
    opener = document.activeElement;
    panel.focus({ preventScroll: true });
    panel.scrollIntoView({ block: "nearest" });
  }
  function close() {
    session.pickedId = "";
    /** @type {HTMLElement | null} */ (opener)?.focus({ preventScroll: true });
  }
  /** @param {Api.Node} node @param {Api.Graph} graph */
  return (node, graph) => {
    const current = session.pastVersion === undefined;
    const { value } = explanation.follow(node.id, session.trip.version);
    const explained = current && value?.node?.id === node.id ? value : undefined;
    const doubted = node.status !== "NODE_STATUS_CONFIRMED";
    return h(
      "aside.inspector",
      {
        key: node.id,
        "aria-label": t("The picked node", "所选节点"),
        tabindex: -1,
        created,
        onkeydown: (event) => event.key === "Escape" && close(),
      },
      h(
        "div.inspector-head",
        h(
          "div",
          h("p.eyebrow", layers()[node.layer], " ", doubted && badge(statuses()[node.status] ?? "", "warn")),
          h("h2", { lang: session.lang }, node.label),
        ),
        iconButton("close", t("Close", "关闭"), close),
      ),
      origin(node, explained),
      current && !node.computed && [valueForm(session, node), actions(session, node)],
      links(current ? session : undefined, node, graph),
      history(explained?.revisions ?? node.revisionHistory),
    );
  };
}
