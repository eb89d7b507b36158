// The box that messages are typed in. Its text is stored at every keystroke.
import { h, inputOf } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { form } from "../ui/fields.js";
import { icon } from "../ui/icons.js";

const INPUT_METHOD_KEY = 229;

/** @param {KeyboardEvent} event */
function sendOnEnter(event) {
  // Safari ends the composition before it reports the Enter that confirmed it, and marks that key with 229.
  const composing = event.isComposing || event.keyCode === INPUT_METHOD_KEY;
  if (event.key !== "Enter" || event.shiftKey || composing) return;
  event.preventDefault();
  inputOf(event).form?.requestSubmit();
}

/** @param {HTMLElement} box */
function focusUnlessTouch(box) {
  if (matchMedia("(hover: hover)").matches && !document.querySelector("dialog")) box.focus();
}

/** @param {{ get(): string, set(text: string): void }} draft @param {(text: string) => unknown} send @param {string} placeholder */
export function composer(draft, send, placeholder) {
  return form(
    "form.composer",
    ({ text }) => text && send(text),
    h("textarea", {
      name: "text",
      rows: 1,
      placeholder,
      enterkeyhint: "send",
      "aria-label": t("Message", "消息"),
      value: draft.get(),
      oninput: (event) => draft.set(inputOf(event).value),
      onkeydown: sendOnEnter,
      created: focusUnlessTouch,
    }),
    h("button.send", { type: "submit", "aria-label": t("Send", "发送"), disabled: !draft.get().trim() }, icon("up")),
  );
}
