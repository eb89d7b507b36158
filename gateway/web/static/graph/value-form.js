// The form that changes a node, by the kind of its value.
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { countField, dateFields } from "../trip/editors.js";
import { form, input, moneyFields, moneyOf, submitButton } from "../ui/fields.js";

/** @typedef {[import("../lib/dom.js").Child, (values: import("../ui/fields.js").Values) => Api.Input<Api.GraphOperation>]} Editor */

/** @param {string} label @param {string | undefined} value */
const textField = (label, value) => input(label, { name: "text", value, required: true });

/** @param {"days" | "people"} field @param {string} label @param {number} value @returns {Editor} */
const countEditor = (field, label, value) => [
  countField(label, value),
  ({ count }) => ({ value: { [field]: Number(count) } }),
];

/** @param {Api.NodeValue} value @returns {Editor} */
function editorOf({ days, people, money, dates, place, venue, constraint, preference, keyDay, text }) {
  if (days !== undefined) return countEditor("days", t("Days", "天数"), days);
  if (people !== undefined) return countEditor("people", t("People", "人数"), people);
  if (money) return [moneyFields(money), (values) => ({ value: { money: moneyOf(values) } })];
  if (dates) return [dateFields(dates), ({ startDate, endDate }) => ({ value: { dates: { startDate, endDate } } })];
  if (place) {
    const field = textField(t("Place", "地点"), place.name);
    return [field, ({ text: said }) => ({ value: { place: said === place.name ? { id: place.id } : { said } } })];
  }
  if (venue) {
    const field = textField(t("Name", "名称"), venue.name);
    return [field, ({ text: name }) => ({ value: { venue: { name, refused: venue.refused } } })];
  }
  const field = textField(t("Text", "内容"), (constraint ?? preference ?? keyDay)?.text ?? text);
  return [field, ({ text: label }) => ({ label })];
}

/** @param {import("../trip/session.js").Session} session @param {Api.Node} node */
export function valueForm(session, { id, value }) {
  if (!value) return null;
  const [fields, change] = editorOf(value);
  return form(
    "form.value-form",
    (values) => session.editGraph({ op: "OPERATION_KIND_CHANGE_NODE", id, ...change(values) }),
    h("div", fields),
    submitButton(t("Save", "保存")),
  );
}
