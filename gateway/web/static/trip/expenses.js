// Forms that book, correct and settle expenses.
import { t } from "../lib/language.js";
import { openForm } from "../ui/dialogs.js";
import { checkbox, fieldRow, input, moneyFields, moneyOf, select } from "../ui/fields.js";

/** @import { Session } from "./session.js" */

/** @returns {Record<Exclude<Api.Category, "CATEGORY_UNSPECIFIED">, string>} */
const categories = () => ({
  CATEGORY_TRANSPORT: t("Transport", "交通"),
  CATEGORY_LODGING: t("Lodging", "住宿"),
  CATEGORY_FOOD: t("Food", "餐饮"),
  CATEGORY_ACTIVITIES: t("Activities", "游玩"),
  CATEGORY_OTHER: t("Other", "其他"),
});

/** @param {Api.Category | undefined} category */
const known = (category) => (!category || category === "CATEGORY_UNSPECIFIED" ? "CATEGORY_OTHER" : category);

/** @param {Api.Category} category */
export const categoryName = (category) => categories()[known(category)];

/** @param {Session} session @param {Partial<Api.LedgerEntry>} entry */
const entryFields = (session, { label, category, original, kind }) => [
  fieldRow(
    input(t("What for", "用途"), { name: "label", value: label }),
    select(t("Category", "类别"), { name: "category", value: known(category) }, categories()),
  ),
  moneyFields(original ?? { currency: session.state.budget.currency }, kind !== "ENTRY_KIND_EXPENSE_PENDING"),
];

/** @param {import("../ui/fields.js").Values} values */
const described = (values) => ({
  label: values.label,
  category: /** @type {Api.Category} */ (values.category),
  amount: moneyOf(values),
});

/** @param {Session} session */
export function addExpense(session) {
  openForm({
    title: t("Add an expense", "记一笔"),
    action: t("Add", "记账"),
    fields: () => [entryFields(session, {}), checkbox(t("Not paid yet", "还没付款"), { name: "pending" })],
    submit: (values) =>
      session.edit({
        expense: {
          operation: values.pending ? "EXPENSE_OPERATION_RESERVE" : "EXPENSE_OPERATION_SPEND",
          ...described(values),
        },
      }),
  });
}

/** @param {Session} session @param {Api.LedgerEntry} booked */
export function correctEntry(session, booked) {
  const entry = { id: booked.id };
  openForm({
    title: t("Correct the entry", "更正记录"),
    fields: () => entryFields(session, booked),
    submit: (values) =>
      session.edit({ expense: { operation: "EXPENSE_OPERATION_CORRECT", entry, ...described(values) } }),
    other: [t("Remove", "删除"), () => session.edit({ expense: { operation: "EXPENSE_OPERATION_REMOVE", entry } })],
  });
}

/** Settles a pending entry in full, and asks only where its amount is unknown. @param {Session} session @param {Api.LedgerEntry} entry */
export function markPaid(session, { id, original }) {
  /** @param {Api.Money} [amount] */
  const settle = (amount) =>
    session.edit({ expense: { operation: "EXPENSE_OPERATION_SETTLE", entry: { id }, amount } });
  if (original) return settle();
  return openForm({
    title: t("How much was it?", "付了多少？"),
    fields: () => moneyFields({ currency: session.state.budget.currency }),
    submit: (values) => settle(moneyOf(values)),
  });
}
