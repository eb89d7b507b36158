// The form that changes a node, by the kind of its value.
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { countField, dateFields } from "../trip/editors.js";
import { form, input, moneyFields, moneyOf, submitButton } from "../ui/fields.js";

/** @typedef {[import("../lib/dom.js").Child, (values: import("../ui/fields.js").Values) => Api.Input<Api.GraphOperation>]} Editor */

/** @param {string} label @param {string | undefined} value */
const textField = (label, value) => input(label, { name: "text", value, required: true });

/** @param {Api.NodeValue} value @returns {Editor} */
function editorOf({ days, people, money, dates, place, venue, constraint, preference, keyDay, text }) {
  if (days !== undefined)
    return [countField(t("Days", "天数"), days), ({ count }) => ({ value: { days: Number(count) } })];
  if (people !== undefined)
    return [countField(t("People", "人数"), people), ({ count }) => ({ value: { people: Number(count) } })];
  if (money) return [moneyFields(money), (values) => ({ value: { money: moneyOf(values) } })];
  if (dates) return [dateFields(dates), ({ startDate, endDate }) => ({ value: { dates: { startDate, endDate } } })];
  if (place)
    return [
      textField(t("Place", "地点"), place.name),
      (values) => ({ value: { place: values.text === place.name ? { id: place.id } : { said: values.text } } }),
    ];
  if (venue)
    return [
      textField(t("Name", "名称"), venue.name),
      (values) => ({ value: { venue: { name: values.text, refused: venue.refused } } }),
    ];
  return [
    textField(t("Text", "内容"), (constraint ?? preference ?? keyDay)?.text ?? text),
    (values) => ({ label: values.text }),
  ];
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
