// A node's edges, and the form that draws or changes one.
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { button, iconButton } from "../ui/controls.js";
import { openForm } from "../ui/dialogs.js";
import { select } from "../ui/fields.js";
import { dropReasons, edgeTypes } from "./names.js";

/** @import { Session } from "../trip/session.js" */

/** @param {Session} session @param {Pick<Api.Edge, "source" | "target" | "type"> & { id?: string }} edge With no id, a new one. */
function editLink(session, { id, source, target, type }) {
  const nodes = session.trip.graph.nodes.filter((node) => node.box).map((node) => [node.id, node.label]);
  openForm({
    title: t("Link", "连线"),
    fields: () => [
      select(t("From", "起点"), { name: "source", value: source }, nodes),
      select(t("Relation", "关系"), { name: "type", value: type }, edgeTypes()),
      select(t("To", "终点"), { name: "target", value: target }, nodes),
    ],
    submit: (values) =>
      session.editGraph({
        op: id ? "OPERATION_KIND_RELINK_EDGE" : "OPERATION_KIND_ADD_EDGE",
        id,
        source: values.source,
        target: values.target,
        edgeType: /** @type {Api.EdgeType} */ (values.type),
      }),
    other: Boolean(id) && [t("Remove", "移除"), () => session.editGraph({ op: "OPERATION_KIND_REMOVE_EDGE", id })],
  });
}

/** @param {Session | undefined} session Unset for an earlier turn, which can only be read. @param {Api.Node} node @param {Api.Graph} graph */
export function links(session, node, graph) {
  /** @param {string} id */
  const labelOf = (id) => graph.nodes.find((other) => other.id === id)?.label;
  const overruled = graph.droppedEdges.filter(
    (edge) => edge.origin === "EDGE_ORIGIN_USER" && edge.dropped !== "DROP_REASON_CUT",
  );
  const own = [...graph.edges, ...overruled].filter(({ source, target }) => source === node.id || target === node.id);
  const rows = own.map((edge) => {
    const sentence =
      edge.source === node.id ? [h("em", "→ "), labelOf(edge.target)] : [h("em", "← "), labelOf(edge.source)];
    const editable = session && edge.origin !== "EDGE_ORIGIN_BACKBONE" && graph.edges.includes(edge);
    return h(
      "li",
      { key: edge.id },
      h(
        "span.what",
        sentence,
        h("small", [edgeTypes()[edge.type], dropReasons()[edge.dropped]].filter(Boolean).join(" · ")),
      ),
      editable && iconButton("edit", t("Change the link", "修改连线"), () => editLink(session, edge)),
    );
  });
  const other = graph.nodes.find((each) => each.box && each !== node) ?? node;
  const add =
    session &&
    button(
      t("Link", "连线"),
      () => editLink(session, { source: node.id, target: other.id, type: "EDGE_TYPE_ENABLE" }),
      { icon: "plus", small: true, look: "quiet" },
    );
  return h("section", h("div.section-head", h("h3.eyebrow", t("Links", "连线")), add), h("ul.links", rows));
}
