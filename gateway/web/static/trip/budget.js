// Where the money stands: the bar, the categories and the ledger.
import { h } from "../lib/dom.js";
import { money } from "../lib/format.js";
import { t } from "../lib/language.js";
import { bar, button, figures, sectionHead } from "../ui/controls.js";
import { editBudget } from "./editors.js";
import { categoryName } from "./expenses.js";
import { ledgerSection } from "./ledger.js";

/** By how much the budget is passed once all that is pending is paid, in whole cents. @param {Api.Budget} budget */
export const shortfall = ({ total, spent, pending }) =>
  total === undefined ? 0 : Math.max(0, Math.round((Number(spent) + Number(pending) - Number(total)) * 100) / 100);

/** What lies past the budget is red. @param {Api.Budget} budget */
export function budgetBar(budget) {
  const [total, spent, pending, over] = [budget.total ?? 0, budget.spent, budget.pending, budget.overspent].map(Number);
  const short = shortfall(budget) - over;
  return bar({ spent: spent - over, over, pending: pending - short, short }, Math.max(total, spent + pending));
}

/** @param {Api.Budget} budget */
function categories({ categories: totals, currency }) {
  const used = totals.filter(({ spent, pending }) => Number(spent) || Number(pending));
  const most = Math.max(...used.map(({ spent, pending }) => Number(spent) + Number(pending)));
  const rows = used.map(({ category, spent, pending }) => {
    const open = money(pending, currency);
    return h(
      "li",
      h("span", categoryName(category)),
      bar({ spent: Number(spent), pending: Number(pending) }, most),
      h(
        "span.amount",
        Number(spent) !== 0 && money(spent, currency),
        " ",
        Number(pending) > 0 && h("small", t(`${open} pending`, `待付 ${open}`)),
      ),
    );
  });
  return rows.length > 0 && h("section", sectionHead(t("By category", "分类合计")), h("ul.categories", rows));
}

/** @param {import("./session.js").Session} session */
function standing(session) {
  const { budget } = session.state;
  const { total, spent, pending, available = "", overspent, currency } = budget;
  const known = total !== undefined;
  const short = shortfall(budget);
  const title = known ? `${t("Budget", "总预算")} ${money(total, currency)}` : t("No budget yet", "还没有预算");
  return h(
    "section.standing",
    sectionHead(
      title,
      button(known ? t("Change", "修改") : t("Set a budget", "设置预算"), () => editBudget(session), { small: true }),
    ),
    budgetBar(budget),
    figures([
      [t("Spent", "已花"), money(spent, currency), "spent"],
      [t("Pending", "待付"), money(pending, currency), "pending"],
      known && [t("Available", "可用"), money(available, currency), "available"],
      Number(overspent) > 0 && [t("Overspent", "超支"), money(overspent, currency), "over"],
      short > Number(overspent) && [t("Over, once paid", "付清后超支"), money(String(short), currency), "short"],
    ]),
  );
}

/** @param {import("./session.js").Session} session */
export function budgetPanel(session) {
  const ledger = ledgerSection(session);
  return () => h("div.panel", standing(session), categories(session.state.budget), ledger());
}
