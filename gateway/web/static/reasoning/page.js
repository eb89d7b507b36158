// Reasoning: records go in collections, a definition says what to ask of them, and a run asks it.
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { href } from "../lib/router.js";
import { pageHead } from "../shell/sidebar.js";
import { collectionsPage } from "./collections.js";
import { definitionsPage } from "./definitions.js";
import { designerPage } from "./designer.js";
import { monitorPage } from "./monitor.js";
import { recordsPage } from "./records.js";
import { runsPage } from "./runs.js";

/** @import { View } from "../lib/dom.js" */

/** @param {string} section @param {string | undefined} name @param {AbortSignal} left @returns {[string, View]} */
function contentAt(section, name, left) {
  if (section === "collections") return [section, name ? recordsPage(name) : collectionsPage()];
  if (section === "runs") return [section, name ? monitorPage(name, left) : runsPage(left)];
  if (section === "new") return ["definitions", designerPage("")];
  return ["definitions", name ? designerPage(name) : definitionsPage()];
}

/** @param {string[]} path @param {AbortSignal} left @returns {View} */
export function reasoningPage([section, name], left) {
  const [current, content] = contentAt(section, name, left);
  return () => {
    const title = t("Reasoning", "批量推理");
    const sections = {
      definitions: t("Definitions", "定义"),
      collections: t("Collections", "数据集"),
      runs: t("Runs", "运行"),
    };
    const links = Object.entries(sections).map(([each, label]) =>
      h("a", { href: href("reasoning", each), "aria-current": each === current ? "page" : undefined }, label),
    );
    return [
      pageHead(title),
      h("nav.tabs.sections", { "aria-label": title }, links),
      h("div.page-body", h("div.sheet", content())),
    ];
  };
}
