// Buttons, tabs and small labels.
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { icon } from "./icons.js";
import { notify } from "./notices.js";

/** @import { Child, Props } from "../lib/dom.js" */
/** @import { Icon } from "./icons.js" */
/** @typedef {"primary" | "quiet" | "danger"} Look */

/** @param {string} label @param {() => unknown} onclick @param {Props & { icon?: Icon, look?: Look, small?: boolean }} options */
export function button(label, onclick, { icon: name, look, small, ...props } = {}) {
  const looks = { "data-look": look, "data-small": small };
  return h("button.button", { type: "button", onclick, ...looks, ...props }, name && icon(name), h("span", label));
}

/** @param {Icon} name @param {string} label @param {() => unknown} onclick @param {Props} props */
export function iconButton(name, label, onclick, props = {}) {
  return h("button.icon-button", { type: "button", onclick, "aria-label": label, title: label, ...props }, icon(name));
}

/** @param {string} text @param {"good" | "warn" | "bad"} [tone] */
export const badge = (text, tone) => h("span.badge", { "data-tone": tone }, text);

/**
 * One choice of a few, as a tab list that the arrow keys move through.
 * @template {string} T
 * @param {"tabs" | "segments"} look @param {string} label @param {Array<[T, string, Icon?]>} options
 * @param {T} current @param {(value: T) => void} choose
 */
export function tabs(look, label, options, current, choose) {
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const here = options.findIndex(([value]) => value === current);
    const wanted = { ArrowLeft: here - 1, ArrowRight: here + 1, Home: 0, End: -1 }[event.key];
    if (wanted === undefined) return;
    event.preventDefault();
    const index = (wanted + options.length) % options.length;
    choose(options[index][0]);
    /** @type {HTMLElement} */ (event.currentTarget).querySelectorAll("button")[index].focus();
  }
  const buttons = options.map(([value, text, name]) => {
    const state = { "aria-selected": value === current, tabindex: value === current ? 0 : -1 };
    return h(
      "button",
      { type: "button", role: "tab", onclick: () => choose(value), ...state },
      name && icon(name),
      text,
    );
  });
  return h(`div.${look}`, { role: "tablist", "aria-label": label, onkeydown }, buttons);
}

/** Text to copy, such as a command. @param {string} text */
export function snippet(text) {
  const copy = () => navigator.clipboard.writeText(text).then(() => notify(t("Copied.", "已复制。")));
  return h("div.snippet", h("pre", text), isSecureContext && iconButton("copy", t("Copy", "复制"), copy));
}

/** A heading with the actions that belong to it. @param {string} title @param {Child[]} actions */
export const sectionHead = (title, ...actions) => h("div.section-head", h("h2", title), h("div.row", actions));

/** Labelled figures. @param {Array<[string, string, string?] | false>} items Each a label, a value and a tone. */
export const figures = (items) =>
  h(
    "dl.figures",
    items.map((item) => item && h("div", { "data-tone": item[2] }, h("dt", item[0]), h("dd", item[1]))),
  );

/** @param {string} label @param {string[]} headings @param {Child} rows */
export function table(label, headings, rows) {
  const head = h(
    "tr",
    headings.map((heading) => h("th", { scope: "col" }, heading)),
  );
  const frame = { role: "region", "aria-label": label, tabindex: 0 };
  return h("div.table", frame, h("table", h("thead", head), h("tbody", rows)));
}

/** A bar of coloured parts. @param {Record<string, number>} amounts By tone. @param {number} whole @param {Props} props */
export function bar(amounts, whole, props = { "aria-hidden": true }) {
  const parts = Object.entries(amounts)
    .filter(([, amount]) => amount > 0)
    .map(([tone, amount]) => h("i", { key: tone, "data-tone": tone, style: { width: `${(amount / whole) * 100}%` } }));
  return h("span.bar", props, parts);
}
