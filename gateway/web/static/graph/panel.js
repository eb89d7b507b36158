// The graph's tab: the drawing or its lists, the picked node, and a slider through earlier turns.
import { call } from "../lib/api.js";
import { h, inputOf } from "../lib/dom.js";
import { turnName } from "../lib/format.js";
import { t } from "../lib/language.js";
import { Resource } from "../lib/resource.js";
import { fetchTrip } from "../trip/session.js";
import { button, tabs } from "../ui/controls.js";
import { openForm } from "../ui/dialogs.js";
import { input } from "../ui/fields.js";
import { empty, loaded } from "../ui/states.js";
import { canvas } from "./canvas.js";
import { inspectorPanel } from "./inspector.js";
import { concepts, contexts, motifs } from "./lists.js";
import { Viewport } from "./viewport.js";

/** @import { Session } from "../trip/session.js" */

/** The graph as of a turn, and that turn. @param {Session} session @param {number} version */
async function fetchPast(session, version) {
  const { graph } = await fetchTrip(session.id, version);
  // Further back than the chat is loaded, the page before this turn's successor starts with it.
  const older = () =>
    call("GET /v1/conversations/{id}/turns", { id: session.id, pageSize: 1, pageToken: String(version + 1) });
  return { graph, turn: session.turns.find((turn) => turn.version === version) ?? (await older()).turns.at(0) };
}

/** @param {Session} session */
function addNote(session) {
  const hint = t("It is placed beside what it is nearest to in meaning.", "它会被放在意思最接近的节点旁边。");
  openForm({
    title: t("Add a note", "添加备注"),
    action: t("Add", "添加"),
    fields: () => input(t("Note", "备注"), { name: "label", required: true }, hint),
    submit: ({ label }) => session.editGraph({ op: "OPERATION_KIND_ADD_NODE", id: "new", label }),
  });
}

/** @param {Session} session @param {Api.Turn | undefined} turn */
function timeline(session, turn) {
  const { version: latest } = session.trip;
  const version = session.pastVersion ?? latest;
  /** @param {number} wanted */
  const wind = (wanted) => (session.pastVersion = wanted === latest ? undefined : wanted);
  const range = {
    type: "range",
    min: 1,
    max: latest,
    value: String(version),
    "aria-label": t("Earlier turns", "回看之前的轮次"),
    "aria-valuetext": turnName(version),
  };
  return h(
    "div.timeline",
    h("input", { ...range, oninput: (event) => wind(inputOf(event).valueAsNumber) }),
    h("strong", turnName(version)),
    h("span", { lang: session.lang }, turn?.text || turn?.reply),
    version !== latest && button(t("Back to now", "回到现在"), () => wind(latest), { small: true }),
  );
}

const bare = () =>
  empty(
    "graph",
    t("Nothing to draw yet", "还没有内容"),
    t("Each thing that you say about the trip becomes a node here.", "你说的每一点，都会成为这里的一个节点。"),
  );

/** @param {Session} session */
export function graphPanel(session) {
  const viewport = new Viewport();
  const inspector = inspectorPanel(session);
  const past = new Resource(() => fetchPast(session, session.pastVersion ?? session.trip.version));
  /** @type {"map" | "concepts" | "motifs" | "contexts"} */
  let view = "map";
  /** @param {string} id */
  const pick = (id) => (session.pickedId = id);

  /** @param {{ graph: Api.Graph, turn: Api.Turn | undefined }} shown */
  function stage({ graph, turn }) {
    if (graph.nodes.length < 2) return bare();
    const picked = graph.nodes.find((node) => node.id === session.pickedId);
    const content =
      view === "map"
        ? canvas({ graph, changes: turn?.graphChanges, picked, pick, viewport })
        : h("div.panel", { key: view, tabindex: 0 }, { concepts, motifs, contexts }[view](graph, pick));
    return [content, picked && inspector(picked, graph)];
  }

  return () => {
    const now = { graph: session.trip.graph, turn: session.turns.at(-1) };
    const inPast = session.pastVersion !== undefined;
    const shown = (inPast && past.follow(session.pastVersion).value) || now;
    /** @type {Array<[typeof view, string]>} */
    const views = [
      ["map", t("Map", "图")],
      ["concepts", t("Concepts", "概念")],
      ["motifs", t("Motifs", "关联")],
      ["contexts", t("Contexts", "情境")],
    ];
    return h(
      "div.graph",
      h(
        "div.graph-tools",
        tabs("segments", t("Views of the graph", "意图图视图"), views, view, (chosen) => (view = chosen)),
        button(t("Note", "备注"), () => addNote(session), { icon: "plus", small: true, disabled: inPast }),
      ),
      h("div.stage", inPast && past.error ? loaded(past, stage) : stage(shown)),
      session.trip.version > 1 && timeline(session, shown.turn),
    );
  };
}
