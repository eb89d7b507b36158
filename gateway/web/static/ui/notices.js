// One short message at a time, at the foot of the window.
import { ApiError } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { messageOf } from "../lib/format.js";
import { t } from "../lib/language.js";
import { icon } from "./icons.js";

/** @typedef {{ text: string, failed?: boolean, action?: [string, () => unknown] }} Notice */

const SHOWN_MILLISECONDS = 6000;

/** @type {Notice | undefined} */
let shown;

/** @param {Notice} notice */
function dismiss(notice) {
  if (shown === notice) shown = undefined;
  redraw();
}

/** @param {string} text @param {Notice["action"]} [action] */
export function notify(text, action) {
  shown = { text, action };
  setTimeout(dismiss, SHOWN_MILLISECONDS, shown);
  redraw();
}

/** A failure stays until it is dismissed or replaced. @param {unknown} error */
export function notifyFailure(error) {
  // Anything but a refusal is a fault in the page, and belongs in the console too.
  if (!(error instanceof ApiError || error instanceof RangeError)) reportError(error);
  shown = { text: messageOf(error), failed: true };
  redraw();
}

/** @param {Notice} notice */
function noticeView(notice) {
  const { text, failed, action } = notice;
  const close = { "aria-label": t("Dismiss", "关闭提示"), onclick: () => dismiss(notice) };
  return h(
    "div.notice",
    failed && icon("alert"),
    h("span", text),
    action && h("button", { onclick: action[1] }, action[0]),
    h("button", close, icon("close")),
  );
}

export const notices = () => h("div.notices", { role: "status" }, shown && noticeView(shown));

addEventListener("hashchange", () => shown && (shown.failed || shown.action) && dismiss(shown));
