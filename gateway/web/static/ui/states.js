// What stands in for content that is absent, on its way or unreachable.
import { h } from "../lib/dom.js";
import { messageOf } from "../lib/format.js";
import { t } from "../lib/language.js";
import { button } from "./controls.js";
import { icon } from "./icons.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Listing, Resource } from "../lib/resource.js" */

/** @param {import("./icons.js").Icon} name @param {string} title @param {string} text @param {Child[]} actions */
export const empty = (name, title, text, ...actions) =>
  h("div.empty", h("span.emblem", icon(name)), h("strong", title), h("p", text), h("div.row", actions));

export const skeleton = () =>
  h("div.skeleton", { role: "progressbar", "aria-label": t("Loading", "加载中") }, h("i"), h("i"), h("i"));

/** @param {unknown} error @param {() => unknown} retry */
export function failure(error, retry) {
  const again = button(t("Try again", "重试"), retry, { icon: "retry" });
  return h(
    "div.failure",
    { role: "alert" },
    empty("alert", t("This didn't load", "加载失败"), messageOf(error), again),
  );
}

/** @template T @param {Resource<T>} resource @param {(value: T) => Child} view */
export function loaded(resource, view) {
  if (resource.error) return failure(resource.error, () => resource.reload());
  return resource.value === undefined ? skeleton() : view(resource.value);
}

/** @template T @param {Listing<T>} listing */
export const moreButton = (listing) =>
  listing.hasMore &&
  h(
    "div.more",
    button(t("Show more", "显示更多"), () => listing.more(), { look: "quiet" }),
  );
