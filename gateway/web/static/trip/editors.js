// Editors for the trip's single fields. Each sends the signal that the same words in the chat would give.
import { t } from "../lib/language.js";
import { openForm } from "../ui/dialogs.js";
import { checkbox, fieldRow, input, moneyFields, moneyOf } from "../ui/fields.js";

/** @import { Session } from "./session.js" */
/** @import { Values } from "../ui/fields.js" */
/** @typedef {Api.Input<Api.Signal>} Signal */

/**
 * @param {Session} session @param {string} title @param {import("../lib/dom.js").View} fields
 * @param {(values: Values) => Signal} set @param {Signal | false} clear False while the field is empty.
 */
function editField(session, title, fields, set, clear) {
  const other = clear && /** @type {[string, () => unknown]} */ ([t("Clear", "清除"), () => session.edit(clear)]);
  openForm({ title, fields, submit: (values) => session.edit(set(values)), other });
}

/** @param {string} label @param {number | undefined} value */
export const countField = (label, value) =>
  input(label, { name: "count", type: "number", min: 1, value, required: true });

/** @param {Partial<Api.DateRange>} range */
export const dateFields = ({ startDate, endDate }) =>
  fieldRow(
    input(t("First day", "第一天"), { name: "startDate", type: "date", value: startDate }),
    input(t("Last day", "最后一天"), { name: "endDate", type: "date", value: endDate }),
  );

/** @param {Session} session */
export function editOrigin(session) {
  const { origin } = session.state;
  const fields = () => input(t("City", "城市"), { name: "said", value: origin?.name, required: true });
  /** @param {Values} values */
  const set = ({ said }) => ({ origin: { place: said === origin?.name ? { id: origin.id } : { said } } });
  editField(session, t("Where from?", "从哪里出发？"), fields, set, Boolean(origin) && { origin: {} });
}

/** @param {Session} session */
export function editDays(session) {
  const { days } = session.state;
  editField(
    session,
    t("How long?", "玩几天？"),
    () => countField(t("Days", "天数"), days),
    ({ count }) => ({ duration: { operation: "DURATION_OPERATION_CORRECT", days: Number(count) } }),
    days !== undefined && { duration: { operation: "DURATION_OPERATION_CLEAR" } },
  );
}

/** @param {Session} session */
export function editPeople(session) {
  const { people } = session.state;
  editField(
    session,
    t("How many travel?", "几个人去？"),
    () => countField(t("People", "人数"), people),
    ({ count }) => ({ party: { people: Number(count) } }),
    people !== undefined && { party: { people: 0 } },
  );
}

/** @param {Session} session */
export function editDates(session) {
  const before = session.state;
  /** @param {Values} values @returns {Signal} */
  function set({ startDate, endDate }) {
    if (!startDate && !endDate) return { dates: { clear: true } };
    // An end that was only worked out, and left alone, follows the start.
    const follows = endDate === before.endDate && !before.memory?.endStated;
    return { dates: { startDate, endDate: follows ? "" : endDate, boundary: "BOUNDARY_INCLUSIVE" } };
  }
  const clear = Boolean(before.startDate ?? before.endDate) && { dates: { clear: true } };
  editField(session, t("When?", "什么时候去？"), () => dateFields(before), set, clear);
}

/** @param {Session} session */
export function editBudget(session) {
  const { total, each, extra, currency } = session.state.budget;
  // With a lump sum on top, only the total says it all.
  /** @type {[string | undefined, Api.Per[]]} */
  const [amount, per] = each && (!Number(extra) || !total) ? [each, session.state.budget.per] : [total, []];
  /** @type {Array<[Api.Per, string]>} */
  const units = [
    ["PER_PERSON", t("For each person", "按每人计")],
    per.includes("PER_NIGHT")
      ? ["PER_NIGHT", t("For each night", "按每晚计")]
      : ["PER_DAY", t("For each day", "按每天计")],
  ];
  editField(
    session,
    t("The budget", "预算"),
    () => [
      moneyFields({ amount, currency }),
      units.map(([name, label]) => checkbox(label, { name, checked: per.includes(name) })),
    ],
    (values) => ({
      budget: {
        operation: "BUDGET_OPERATION_SET",
        amount: moneyOf(values),
        per: units.map(([unit]) => unit).filter((unit) => values[unit]),
      },
    }),
    amount !== undefined && { budget: { operation: "BUDGET_OPERATION_CLEAR" } },
  );
}
