// The ledger's entries: the open ones first, and on request those that no longer count.
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { day, money } from "../lib/format.js";
import { t } from "../lib/language.js";
import { Listing } from "../lib/resource.js";
import { badge, button, iconButton, sectionHead } from "../ui/controls.js";
import { boundFlag, checkbox } from "../ui/fields.js";
import { empty, loaded, moreButton } from "../ui/states.js";
import { addExpense, categoryName, correctEntry, markPaid } from "./expenses.js";

/** @import { Session } from "./session.js" */

/** @param {Api.LedgerEntry} entry */
const isExpense = (entry) => entry.kind.startsWith("ENTRY_KIND_EXPENSE");

/** @param {Api.LedgerEntry} entry */
const counts = (entry) => entry.standing === "STANDING_CURRENT" || entry.standing === "STANDING_UNSPECIFIED";

/** @param {Api.LedgerEntry} entry */
function nameOf(entry) {
  if (entry.kind === "ENTRY_KIND_BUDGET_SET") return t("Budget set", "设定预算");
  if (entry.kind === "ENTRY_KIND_BUDGET_ADJUST") return t("Budget adjusted", "调整预算");
  if (entry.runningTotal) return t("Spent so far", "累计已花");
  return entry.label || t("Expense", "支出");
}

/** @param {Api.LedgerEntry} entry */
function status({ standing, kind }) {
  if (standing === "STANDING_SETTLED") return badge(t("Settled", "已结清"));
  if (standing === "STANDING_SUPERSEDED") return badge(t("Corrected", "已更正"));
  if (standing === "STANDING_UNDONE") return badge(t("Undone", "已撤销"));
  if (kind === "ENTRY_KIND_EXPENSE_PENDING") return badge(t("Pending", "待付"), "warn");
  return kind === "ENTRY_KIND_EXPENSE_REFUND" && badge(t("Refund", "退款"), "good");
}

/** @param {Api.LedgerEntry} entry */
function amount({ original, converted = original, rate, kind }) {
  if (!original || !converted) return h("small", t("Amount unknown", "金额待定"));
  const sign = kind === "ENTRY_KIND_EXPENSE_REFUND" ? "−" : "";
  const title = rate && `1 ${rate.fromCurrency} = ${rate.value} ${rate.toCurrency} · ${rate.date}`;
  const foreign = original.currency !== converted.currency;
  return [
    sign + money(converted.amount, converted.currency),
    foreign && h("small", { title }, money(original.amount, original.currency)),
  ];
}

/** @param {Session} session @param {Api.LedgerEntry} entry */
function entryRow(session, entry) {
  const name = nameOf(entry);
  const open = counts(entry) && entry.kind === "ENTRY_KIND_EXPENSE_PENDING";
  const about = [entry.date && day(entry.date), isExpense(entry) && categoryName(entry.category)].filter(Boolean);
  const correct = () => correctEntry(session, entry);
  return h(
    "li.entry",
    { key: entry.id, "data-void": !counts(entry) },
    h(
      "div.what",
      h("span.name", { title: entry.evidence?.words }, name),
      " ",
      status(entry),
      h("small", about.join(" · ")),
    ),
    open && button(t("Mark as paid", "标记已付"), () => markPaid(session, entry), { small: true, icon: "check" }),
    h("div.amount", amount(entry)),
    counts(entry) && isExpense(entry)
      ? iconButton("edit", t(`Correct ${name}`, `更正${name}`), correct)
      : h("span.no-action"),
  );
}

const nothingLogged = () =>
  empty(
    "wallet",
    t("Nothing logged yet", "还没有记账"),
    t("Say “the flights were $900” in the chat, or add it here.", "在对话里说“机票花了3000”，或者在这里记一笔。"),
  );

/** @param {Session} session */
export function ledgerSection(session) {
  const shown = { history: false };
  const listing = new Listing(async (pageToken) => {
    const page = await call("GET /v1/conversations/{id}/ledger", { id: session.id, pageToken });
    return [page.entries, page.nextPageToken];
  });
  /** @param {Api.LedgerEntry[]} entries */
  function list(entries) {
    // The state has every open entry, also those too old for the pages that are loaded.
    const open = session.state.budget.pendingEntries;
    const rest = entries.filter((entry) =>
      counts(entry)
        ? entry.kind !== "ENTRY_KIND_EXPENSE_PENDING" && (shown.history || isExpense(entry))
        : shown.history && entry.standing !== "STANDING_BOOKKEEPING",
    );
    const rows = [...open, ...rest].map((entry) => entryRow(session, entry));
    return [rows.length ? h("ul.entries", rows) : nothingLogged(), moreButton(listing)];
  }
  const title = () => t("Ledger", "账本");
  return () =>
    h(
      "section",
      { "aria-label": title() },
      sectionHead(
        title(),
        checkbox(t("History", "历史记录"), boundFlag(shown, "history")),
        button(t("Add an expense", "记一笔"), () => addExpense(session), { icon: "plus", small: true }),
      ),
      loaded(listing.follow(session.trip.version), list),
    );
}
