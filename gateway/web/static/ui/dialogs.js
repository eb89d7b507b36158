// Modal dialogs. The browser's own element traps the focus, closes on Escape and gives the focus back.
import { h, redraw } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { button, iconButton } from "./controls.js";
import { form, refusal, submitButton } from "./fields.js";

/** @import { Child, View } from "../lib/dom.js" */
/** @import { Values } from "./fields.js" */

/** @type {Set<View>} */
const open = new Set();
let opened = 0;

// A dialog belongs to the page that it was opened on. One that must be answered opens again by itself.
addEventListener("hashchange", () => document.querySelectorAll("dialog").forEach((dialog) => dialog.close()));

export const dialogs = () => [...open].map((view) => view());

/** @param {string} title @param {(close: () => void) => Child} content @param {{ required?: boolean }} options */
export function openDialog(title, content, { required = false } = {}) {
  const id = `dialog-${++opened}`;
  /** @type {HTMLDialogElement} */
  let element;
  let answered = !required;
  function close() {
    answered = true;
    element.close();
  }
  /** @param {HTMLDialogElement} dialog */
  function created(dialog) {
    element = dialog;
    dialog.showModal();
    dialog.querySelector("input")?.focus();
  }
  const onclose = () => (answered ? open.delete(view) : element.showModal());
  const view = () =>
    h(
      "dialog",
      { key: id, "aria-labelledby": id, created, onclose },
      h("div.dialog-head", h("h2", { id }, title), !required && iconButton("close", t("Close", "关闭"), close)),
      content(close),
    );
  open.add(view);
  redraw();
}

/**
 * A form in a dialog. When its action fails it stays open, with what was typed and the reason.
 * @param {object} options
 * @param {string} options.title
 * @param {View} options.fields
 * @param {(values: Values) => unknown} options.submit
 * @param {string} [options.action] The main button's label.
 * @param {boolean} [options.danger]
 * @param {boolean} [options.required] True when it can't be cancelled.
 * @param {[string, () => unknown] | false} [options.other] A second action, such as removing the thing.
 */
export function openForm({ title, fields, submit, action = t("Save", "保存"), danger, required, other }) {
  /** @type {unknown} */
  let failure;
  /** @param {() => unknown} work @param {() => void} close */
  async function attempt(work, close) {
    failure = undefined;
    try {
      await work();
      close();
    } catch (error) {
      failure = error;
    }
  }
  /** @param {() => void} close */
  const content = (close) =>
    form(
      "form.stack",
      (values) => attempt(() => submit(values), close),
      fields(),
      refusal(failure),
      h(
        "div.dialog-actions",
        other &&
          h(
            "span.other",
            button(other[0], () => attempt(other[1], close), { look: "danger" }),
          ),
        !required && button(t("Cancel", "取消"), close, { look: "quiet" }),
        submitButton(action, danger ? "danger" : "primary"),
      ),
    );
  openDialog(title, content, { required });
}

/** @param {string} name @param {string} consequence @param {() => unknown} remove */
export function confirmDeletion(name, consequence, remove) {
  const title = t(`Delete “${name}”?`, `删除“${name}”？`);
  openForm({ title, fields: () => h("p", consequence), submit: remove, action: t("Delete", "删除"), danger: true });
}
