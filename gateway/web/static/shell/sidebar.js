// The list of trips and the ways to the other pages. On a narrow screen it is a drawer.
import { apiKey } from "../lib/api.js";
import { h, media } from "../lib/dom.js";
import { counted, moment } from "../lib/format.js";
import { switchLanguage, t } from "../lib/language.js";
import { currentPath, href } from "../lib/router.js";
import { stored } from "../lib/storage.js";
import { button, iconButton } from "../ui/controls.js";
import { searchBox } from "../ui/fields.js";
import { icon } from "../ui/icons.js";
import { loaded, moreButton } from "../ui/states.js";
import { forgetKey } from "./key.js";
import { search, titleOf, trips } from "./library.js";
import { modelSetup, openModelSetup } from "./model.js";

/** @import { Child } from "../lib/dom.js" */

export const drawer = { open: false };

const docked = media("(min-width: 1200px)");
const prefersDark = media("(prefers-color-scheme: dark)");
const theme = stored("theme", "");

docked.addEventListener("change", () => (drawer.open = false));
document.documentElement.dataset.theme = theme.get();

/** Choosing what the system has anyway goes back to following the system. */
function switchTheme() {
  const system = prefersDark.matches ? "dark" : "light";
  const wanted = (theme.get() || system) === "dark" ? "light" : "dark";
  theme.set(wanted === system ? "" : wanted);
  document.documentElement.dataset.theme = theme.get();
}

/** @param {boolean} open */
function setDrawer(open) {
  drawer.open = open;
  const target = open ? ".sidebar a" : ".page-head button";
  requestAnimationFrame(() => /** @type {HTMLElement | null} */ (document.querySelector(target))?.focus());
}

/** The bar at the top of a page, which also names the browser's tab. @param {string} title @param {Child[]} actions */
export function pageHead(title, ...actions) {
  return h(
    "header.page-head",
    { drawn: () => (document.title = title ? `${title} · Tripgraph` : "Tripgraph") },
    !docked.matches && iconButton("menu", t("Menu", "菜单"), () => setDrawer(true)),
    title ? h("h1", title) : !docked.matches && brand(),
    h("div.row", actions),
  );
}

/** @param {string} selector @param {string[]} path @param {Child[]} content */
function link(selector, path, ...content) {
  const here = path.length > 0 && path.every((part, index) => currentPath()[index] === part);
  const onclick = () => (drawer.open = false);
  return h(selector, { href: href(...path), "aria-current": here ? "page" : undefined, onclick }, content);
}

const brand = () => link("a.brand", [], h("img", { src: "/icon.svg", alt: "", width: 28, height: 28 }), "Tripgraph");

/** @param {Api.Conversation[]} found */
function tripList(found) {
  if (!found.length) {
    const none = t("Your trips will be listed here.", "你的行程会显示在这里。");
    return h("p.sidebar-note", search.query ? t("No trip matches.", "没有匹配的行程。") : none);
  }
  const items = found.map((trip) => {
    const about = `${moment(trip.updateTime)} · ${counted(trip.version, "turn", "turns", "轮")}`;
    return h(
      "li",
      { key: trip.id },
      link("a.trip-link", ["trips", trip.id], h("span", titleOf(trip)), h("small", about)),
    );
  });
  return [h("ul", items), moreButton(trips)];
}

function signOut() {
  forgetKey();
  location.reload();
}

function footer() {
  const setup = modelSetup.follow().value;
  return h(
    "div.sidebar-foot",
    link("a.nav-link", ["reasoning"], icon("layers"), t("Reasoning", "批量推理")),
    link("a.nav-link", ["api"], icon("code"), t("API reference", "API 参考")),
    h(
      "button.nav-link",
      { onclick: openModelSetup },
      icon("spark"),
      t("Model", "模型"),
      " ",
      setup && h("small", setup.model || t("off", "未设置")),
    ),
    h(
      "div.row",
      button(t("中文", "English"), switchLanguage, { look: "quiet", small: true, lang: t("zh-CN", "en") }),
      iconButton("theme", t("Light or dark", "切换深浅色"), switchTheme),
      apiKey() && iconButton("key", t("Forget the key", "清除密钥"), signOut),
    ),
  );
}

export function sidebar() {
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => event.key === "Escape" && drawer.open && setDrawer(false);
  return [
    h(
      "nav.sidebar",
      { "aria-label": "Tripgraph", "data-open": drawer.open, onkeydown },
      brand(),
      link("a.button.new-trip", [], icon("plus"), t("New trip", "新行程")),
      searchBox(t("Search trips", "搜索行程"), search.query, (query) => (search.query = query)),
      h("div.trip-list", loaded(trips.follow(search.query), tripList)),
      footer(),
    ),
    drawer.open && h("div.scrim", { onclick: () => setDrawer(false) }),
  ];
}
