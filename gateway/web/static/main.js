// Puts the page together: the sidebar, the page that the address names, dialogs and notices.
import { onKeyWanted } from "./lib/api.js";
import { h, mount, redraw } from "./lib/dom.js";
import { t } from "./lib/language.js";
import { watchAddress } from "./lib/router.js";
import { askForKey } from "./shell/key.js";
import { drawer, sidebar } from "./shell/sidebar.js";
import { welcomePage } from "./shell/welcome.js";
import { tripPage } from "./trip/page.js";
import { dialogs } from "./ui/dialogs.js";
import { notices, notifyFailure } from "./ui/notices.js";
import { failure, skeleton } from "./ui/states.js";

/** @import { View } from "./lib/dom.js" */

/** @type {View} */
let page = skeleton;
let visits = 0;

/** @param {string[]} path @param {AbortSignal} left @returns {Promise<View>} */
async function pageAt([section, ...rest], left) {
  if (section === "trips" && rest[0]) return tripPage(rest[0], left);
  if (section === "reasoning") return (await import("./reasoning/page.js")).reasoningPage(rest, left);
  if (section === "api") return (await import("./reference/page.js")).referencePage();
  return welcomePage();
}

function app() {
  const skip = () => document.querySelector("main")?.focus();
  return [
    h("button.skip", { onclick: skip, inert: drawer.open }, t("Skip to the content", "跳到正文")),
    sidebar(),
    h("main", { key: visits, tabindex: -1, inert: drawer.open }, page()),
    dialogs(),
    notices(),
  ];
}

onKeyWanted(askForKey);
mount(/** @type {HTMLElement} */ (document.getElementById("app")), app, notifyFailure);
watchAddress(async (path, left) => {
  const next = await pageAt(path, left).catch((error) => () => failure(error, () => location.reload()));
  if (left.aborted) return;
  page = next;
  visits += 1;
  drawer.open = false;
  redraw();
});
