// Labelled form fields, and forms that show why they were refused.
import { h, inputOf } from "../lib/dom.js";
import { messageOf, parseAmount } from "../lib/format.js";
import { locale, t } from "../lib/language.js";
import { icon } from "./icons.js";

/** @import { Child, Props } from "../lib/dom.js" */
/** @typedef {Record<string, string>} Values */

/** Props for a box that holds code. */
export const CODE = { "data-code": true, spellcheck: "false", autocapitalize: "off" };

/** @param {string} label @param {Child} control @param {Child} [hint] */
const labelled = (label, control, hint) =>
  h("div.field", h("label", h("span", label), control), hint && h("small", hint));

/** @param {string} label @param {Props} props @param {Child} [hint] */
export const input = (label, props, hint) => labelled(label, h("input", { autocomplete: "off", ...props }), hint);

/** @param {string} label @param {Props} props @param {Child} [hint] */
export const textarea = (label, props, hint) => labelled(label, h("textarea", { rows: 3, ...props }), hint);

/** @param {Record<string, string> | string[][]} choices Values with their names. */
export const options = (choices) =>
  (Array.isArray(choices) ? choices : Object.entries(choices)).map(([value, text]) =>
    h("option", { key: value, value }, text),
  );

/** @param {string} label @param {Props} props @param {Parameters<typeof options>[0]} choices @param {Child} [hint] */
export const select = (label, props, choices, hint) => labelled(label, h("select", props, options(choices)), hint);

/** @param {string} label @param {Props} props */
export const checkbox = (label, props) => h("label.checkbox", h("input", { type: "checkbox", ...props }), label);

/** @param {Child[]} fields */
export const fieldRow = (...fields) => h("div.field-row", fields);

/** @param {string} label @param {string} value @param {(value: string) => void} search */
export function searchBox(label, value, search) {
  /** @type {Props} */
  const props = {
    type: "search",
    placeholder: label,
    "aria-label": label,
    value,
    oninput: (e) => search(inputOf(e).value),
  };
  return h("div.search", icon("search"), h("input", props));
}

/** Props that keep an input and a text field of an object alike. @param {any} owner @param {string} field @returns {Props} */
export const bound = (owner, field) => ({
  value: owner[field] ?? "",
  oninput: (event) => (owner[field] = inputOf(event).value),
});

/** The same for a checkbox. @param {any} owner @param {string} field @returns {Props} */
export const boundFlag = (owner, field) => ({
  checked: Boolean(owner[field]),
  onchange: (event) => (owner[field] = inputOf(event).checked),
});

/** An amount and its currency, which `moneyOf` reads back. @param {Partial<Api.Money>} money */
export function moneyFields({ amount = "", currency = "" }, required = true) {
  const names = new Intl.DisplayNames(locale(), { type: "currency" });
  const codes = new Set([currency, "CNY", "USD", "EUR", "JPY", "GBP", "HKD", ...Intl.supportedValuesOf("currency")]);
  const currencies = [...codes].filter(Boolean).map((code) => [code, `${code}\u2003${names.of(code)}`]);
  return fieldRow(
    input(t("Amount", "金额"), { name: "amount", value: amount, inputmode: "decimal", required }),
    select(t("Currency", "币种"), { name: "currency", value: currency || t("USD", "CNY") }, currencies),
  );
}

/** @param {Values} values */
export const moneyOf = ({ amount, currency }) => (amount ? { amount: parseAmount(amount), currency } : undefined);

/** @param {HTMLFormElement} form @returns {Values} */
const valuesOf = (form) =>
  Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value).trim()]));

/** A form whose handler gets its fields by name. @param {string} selector @param {(values: Values) => unknown} submit @param {Child[]} content */
export const form = (selector, submit, ...content) =>
  h(selector, { onsubmit: (event) => submit(valuesOf(/** @type {HTMLFormElement} */ (event.target))) }, content);

/** @param {string} label @param {import("./controls.js").Look} [look] */
export const submitButton = (label, look) => h("button.button", { type: "submit", "data-look": look }, label);

/** @param {unknown} error */
export const refusal = (error) => Boolean(error) && h("p.refusal", { role: "alert" }, icon("alert"), messageOf(error));
