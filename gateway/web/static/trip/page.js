// A trip's workspace. The chat stands beside the rest; on a phone they take turns.
import { graphPanel } from "../graph/panel.js";
import { ApiError } from "../lib/api.js";
import { h, media } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { Resource } from "../lib/resource.js";
import { go } from "../lib/router.js";
import { stored } from "../lib/storage.js";
import { deleteTrip, renameTrip, titleOf } from "../shell/library.js";
import { pageHead } from "../shell/sidebar.js";
import { button, iconButton, tabs } from "../ui/controls.js";
import { notify } from "../ui/notices.js";
import { empty, loaded } from "../ui/states.js";
import { budgetPanel } from "./budget.js";
import { chatPanel } from "./chat.js";
import { conflicts } from "./conflicts.js";
import { dataPanel } from "./data.js";
import { openExports } from "./exports.js";
import { glance } from "./glance.js";
import { planPanel } from "./plan.js";
import { Session } from "./session.js";

/** @import { View } from "../lib/dom.js" */
/** @typedef {[string, string, import("../ui/icons.js").Icon]} Tab */

const phone = media("(max-width: 859px)");
const wide = media("(min-width: 1800px)");
const folded = stored("folded", false, sessionStorage);
const lastTab = stored("tab", "graph", sessionStorage);

/** @param {Api.TripState} state @returns {Tab[]} */
function tabsOnOffer({ conflicts: open }) {
  /** @type {Array<Tab | false>} */
  const all = [
    phone.matches && ["chat", t("Chat", "对话"), "chat"],
    phone.matches && ["trip", t("Trip", "概览"), open.length ? "alert" : "ticket"],
    !wide.matches && ["graph", t("Graph", "意图图"), "graph"],
    ["plan", t("Plan", "日程"), "calendar"],
    ["budget", t("Budget", "预算"), "wallet"],
    !phone.matches && ["data", t("Data", "数据"), "code"],
  ];
  return all.filter((tab) => tab !== false);
}

/** Renaming and deleting: icons in the head, or on a phone labelled buttons under the overview. @param {Session} session */
function management(session) {
  /** @type {Array<[import("../ui/icons.js").Icon, string, () => void]>} */
  const actions = [
    ["edit", t("Rename", "重命名"), () => renameTrip(session.trip, (title) => (session.trip.title = title))],
    ["trash", t("Delete the trip", "删除行程"), () => deleteTrip(session.trip)],
  ];
  return actions.map(([icon, label, act]) =>
    phone.matches ? button(label, act, { icon }) : iconButton(icon, label, act),
  );
}

/** @param {Session} session */
function head(session) {
  const { trip } = session;
  const [label, exporting] = [t("Export", "导出"), () => openExports(session)];
  return pageHead(
    titleOf(trip),
    iconButton("undo", t("Undo", "撤销"), () => session.undo(), { disabled: !trip.canUndo }),
    iconButton("redo", t("Redo", "重做"), () => session.redo(), { disabled: !trip.canRedo }),
    phone.matches
      ? iconButton("download", label, exporting)
      : [
          h("span.divider"),
          iconButton("ticket", t("Show the overview", "显示概览"), () => folded.set(!folded.get()), {
            "aria-pressed": !folded.get(),
          }),
          management(session),
          button(label, exporting, { icon: "download" }),
        ],
  );
}

/** @param {Session} session @returns {View} */
function workspace(session) {
  let chosen = phone.matches ? "chat" : lastTab.get();
  /** @param {string} tab */
  function choose(tab) {
    chosen = tab;
    lastTab.set(tab);
  }
  /** @type {Record<string, View>} */
  const panels = {
    chat: chatPanel(session),
    trip: () => h("div.panel", glance(session), conflicts(session), h("div.row", management(session))),
    graph: graphPanel(session),
    plan: planPanel(session),
    budget: budgetPanel(session),
    data: () => dataPanel(session),
  };
  session.onPicked = () => wide.matches || choose("graph");
  session.onEdited = (turn) => {
    if (!phone.matches || chosen === "chat") return;
    notify(turn.reply, turn.canUndo && turn.changes.length ? [t("Undo", "撤销"), () => session.undo()] : undefined);
  };
  return () => {
    const offered = tabsOnOffer(session.state);
    const [tab, label] = offered.find(([name]) => name === chosen) ?? offered[0];
    const list = tabs("tabs", t("Views of the trip", "行程视图"), offered, tab, choose);
    const panel = h("div.tab-panel", { key: tab, role: "tabpanel", "aria-label": label }, panels[tab]());
    if (phone.matches) return [head(session), panel, list];
    const views = h(
      "div.views",
      {
        "data-flowing": tab !== "graph" && !wide.matches,
        style: { "--drawing-height": `${session.trip.graph.height}px` },
      },
      wide.matches && h("div.tab-panel", panels.graph()),
      h("div.tabbed", list, panel),
    );
    const board = h("div.board", !folded.get() && h("div.overview", glance(session), conflicts(session)), views);
    return [head(session), h("div.workspace", panels.chat(), board)];
  };
}

const gone = () =>
  empty(
    "ticket",
    t("There is no such trip", "找不到这个行程"),
    t("It may have been deleted, or belong to another key.", "它可能已被删除，或者属于另一个密钥。"),
    button(t("Start a new one", "新建行程"), () => go(), { look: "primary" }),
  );

/** @param {string} id @param {AbortSignal} left @returns {View} */
export function tripPage(id, left) {
  const opened = new Resource(async () => workspace(await Session.open(id, left)));
  return () => {
    const { value, error } = opened.follow();
    if (value) return value();
    return [
      pageHead(""),
      error instanceof ApiError && error.status === "NOT_FOUND" ? gone() : loaded(opened, () => null),
    ];
  };
}
