// Draws a graph where the graph service laid it out.
import { h } from "../lib/dom.js";
import { lastWord } from "../lib/format.js";
import { t } from "../lib/language.js";
import { iconButton } from "../ui/controls.js";
import { iconPath } from "../ui/icons.js";
import { edgeTypes, layers, statuses } from "./names.js";
import { ZOOM_STEP } from "./viewport.js";

/**
 * @typedef {object} Scene
 * @property {Api.Graph} graph
 * @property {Api.GraphChanges | undefined} changes
 * @property {Api.Node | undefined} picked
 * @property {(id: string) => void} pick
 * @property {import("./viewport.js").Viewport} viewport
 */

const [LINE_HEIGHT, PADDING, BASELINE] = [17, 12, 13];
/** @type {Api.Layer[]} */
const TINTED_LAYERS = ["LAYER_PREFERENCE", "LAYER_RISK"];

/** @param {Api.Node} node @param {boolean} changed */
function spokenName(node, changed) {
  const flags = [
    node.status !== "NODE_STATUS_CONFIRMED" && statuses()[node.status],
    node.locked && t("Locked", "已锁定"),
    node.paused && t("Paused", "已暂停"),
    changed && t("Changed in this turn", "本轮有变动"),
  ];
  return [node.label, ...flags].filter(Boolean).join(", ");
}

/** The space that a line was broken at, so that the lines still read as the label. @param {string} line @param {Api.Node} node */
const spaceAfter = (line, { label }) => label.includes(`${line} `) && " ";

/** @param {Api.Node} node @param {Api.GraphChanges | undefined} changes */
const isChanged = ({ id }, changes) =>
  Boolean(changes?.addedNodeIds.includes(id) || changes?.updatedNodeIds.includes(id));

/** @param {"lock" | "pause"} name @param {number} x */
const seal = (name, x) =>
  h(
    "g.seal",
    { transform: `translate(${x} 0)` },
    h("circle", { r: 9 }),
    h("path", { d: iconPath(name), transform: "scale(.6) translate(-10 -10)" }),
  );

/** @param {Api.Node} node @param {Api.Box} box @param {Scene} scene */
function nodeView(node, box, { changes, picked, pick, viewport }) {
  const { x, y, width, height, lines } = box;
  const changed = isChanged(node, changes);
  const top = (height - lines.length * LINE_HEIGHT) / 2 + BASELINE;
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    pick(node.id);
  }
  return h(
    "g.node",
    {
      key: node.id,
      role: "button",
      tabindex: 0,
      transform: `translate(${x} ${y})`,
      "aria-label": spokenName(node, changed),
      "aria-pressed": node === picked,
      "data-key": node.key,
      "data-layer": lastWord(node.layer),
      "data-status": lastWord(node.status),
      "data-paused": node.paused,
      onclick: () => viewport.dragged || pick(node.id),
      onfocus: (event) => /** @type {Element} */ (event.target).matches(":focus-visible") && viewport.reveal(box),
      onkeydown,
    },
    h("rect.halo", { x: -4, y: -4, width: width + 8, height: height + 8, rx: 13 }),
    h("rect.box", { width, height, rx: 9 }),
    lines.map((line, index) => h("text", { x: PADDING, y: top + index * LINE_HEIGHT }, line, spaceAfter(line, node))),
    changed && h("circle.changed", { cx: 2, cy: 2, r: 5 }),
    node.locked && seal("lock", width - 12),
    node.paused && seal("pause", width - (node.locked ? 32 : 12)),
  );
}

/** @param {Api.Edge} edge @param {Scene} scene */
function edgeView({ id, source, target, type, path }, { changes, picked }) {
  const changed = changes?.addedEdgeIds.includes(id) || changes?.updatedEdgeIds.includes(id);
  const faint = picked && picked.id !== source && picked.id !== target;
  const marker = type === "EDGE_TYPE_CONFLICTS_WITH" ? undefined : "url(#arrow)";
  return h("path.edge", {
    key: id,
    d: path,
    "data-type": lastWord(type),
    "data-changed": changed,
    "data-faint": faint,
    "marker-end": marker,
  });
}

const arrow = () =>
  h(
    "defs",
    h(
      "marker",
      { id: "arrow", markerUnits: "userSpaceOnUse", markerWidth: 8, markerHeight: 8, refX: 7, refY: 4, orient: "auto" },
      h("path", { d: "M0 .5L7 4 0 7.5z" }),
    ),
  );

/** Explains only what is drawn. @param {Api.Graph} graph @param {boolean} anyChanged */
function legend({ nodes, edges }, anyChanged) {
  const shownLayers = TINTED_LAYERS.filter((layer) => nodes.some((node) => node.layer === layer));
  const shownEdges = Object.entries(edgeTypes()).filter(([type]) => edges.some((edge) => edge.type === type));
  return h(
    "ul.legend",
    { "aria-label": t("Legend", "图例") },
    shownLayers.map((layer) => h("li", h("i.swatch", { "data-layer": lastWord(layer) }), layers()[layer])),
    shownEdges.map(([type, name]) =>
      h("li", h("svg", { width: 20, height: 6 }, h("path.edge", { d: "M0 3H20", "data-type": lastWord(type) })), name),
    ),
    anyChanged && h("li", h("i.dot"), t("this turn", "本轮变动")),
  );
}

/** @param {Scene} scene */
export function canvas(scene) {
  const { graph, picked, viewport, changes } = scene;
  const changed = graph.nodes.flatMap((node) => (node.box && isChanged(node, changes) ? [node.box] : []));
  const label = t("The graph. Arrow keys pan, plus and minus zoom.", "意图图。方向键平移，加号和减号缩放。");
  return h(
    "div.canvas",
    h(
      "div.viewport",
      h(
        "div.frame",
        { role: "group", "aria-label": label, tabindex: 0, ...viewport.handlers },
        h(
          "svg",
          { role: "none" },
          arrow(),
          h(
            "g.drawing",
            { transform: viewport.transform(graph, changed, picked?.box) },
            graph.edges.map((edge) => edgeView(edge, scene)),
            graph.nodes.map((node) => node.box && nodeView(node, node.box, scene)),
          ),
        ),
      ),
      h(
        "div.zoom",
        iconButton("plus", t("Zoom in", "放大"), () => viewport.zoom(ZOOM_STEP)),
        iconButton("minus", t("Zoom out", "缩小"), () => viewport.zoom(1 / ZOOM_STEP)),
        iconButton("fit", t("Fit the graph", "显示全图"), () => viewport.fit()),
      ),
    ),
    legend(graph, changed.length > 0),
  );
}
