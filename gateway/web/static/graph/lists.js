// The graph's concepts, motifs and contexts.
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { badge } from "../ui/controls.js";
import { empty } from "../ui/states.js";
import { motifStatuses } from "./names.js";

/** @typedef {(graph: Api.Graph, pick: (nodeId: string) => void) => import("../lib/dom.js").Child} List */

/** @type {Partial<Record<Api.MotifStatus, "good" | "warn" | "bad">>} */
const TONES = { MOTIF_STATUS_ACTIVE: "good", MOTIF_STATUS_UNCERTAIN: "warn", MOTIF_STATUS_CONFLICTED: "bad" };

/** @param {Api.Motif} motif */
const motifBadge = ({ status }) => badge(motifStatuses()[status] ?? "", TONES[status]);

/** @type {List} */
export const concepts = (graph, pick) =>
  h(
    "ul.list",
    graph.concepts.map(({ id, title, evidence, nodeIds, locked, paused }) =>
      h(
        "li",
        { key: id },
        h(
          "button.list-row",
          { onclick: () => pick(nodeIds[0]) },
          h(
            "span.what",
            title,
            h(
              "small",
              evidence.map((words) => h("q", words)),
            ),
          ),
          locked && badge(t("Locked", "已锁定")),
          paused && badge(t("Paused", "已暂停")),
        ),
      ),
    ),
  );

/** @type {List} */
export function motifs(graph, pick) {
  if (!graph.motifs.length) {
    return empty(
      "link",
      t("No motifs yet", "还没有关联"),
      t(
        "A motif is one thing bearing on another, as a bad knee does on hiking.",
        "关联是一件事对另一件事的影响，比如膝盖不好会限制爬山。",
      ),
    );
  }
  const rows = graph.motifs.map((motif) => {
    const cause = graph.concepts.find((concept) => concept.id === motif.conceptIds[0]);
    const onclick = () => cause && pick(cause.nodeIds[0]);
    return h(
      "li",
      { key: motif.id },
      h("button.list-row", { onclick }, h("span.what", motif.title), motifBadge(motif)),
    );
  });
  return h("ul.list", rows);
}

/** @type {List} */
export const contexts = (graph, pick) =>
  graph.contexts.map(({ id, title, conceptIds, motifIds, openQuestions }) => {
    const own = graph.concepts.filter((concept) => conceptIds.includes(concept.id));
    const among = graph.motifs.filter((motif) => motifIds.includes(motif.id));
    return h(
      "section.card.stack",
      { key: id },
      h("h2", title),
      h(
        "div.row",
        own.map((concept) => h("button.tag", { onclick: () => pick(concept.nodeIds[0]) }, concept.title)),
      ),
      among.length > 0 &&
        h(
          "ul.remarks",
          among.map((motif) => h("li", motif.title, " ", motif.status !== "MOTIF_STATUS_ACTIVE" && motifBadge(motif))),
        ),
      openQuestions.map((question) => h("p.callout", question)),
    );
  });
