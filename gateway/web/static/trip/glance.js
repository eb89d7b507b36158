// The trip at a glance, set as a ticket. Every field opens its editor.
import { h } from "../lib/dom.js";
import { counted, day, days, money } from "../lib/format.js";
import { t } from "../lib/language.js";
import { icon } from "../ui/icons.js";
import { budgetBar, shortfall } from "./budget.js";
import { editBudget, editDates, editDays, editOrigin, editPeople } from "./editors.js";
import { editRoute } from "./route-editor.js";
import { addWish, wishesOf } from "./wishes.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Session } from "./session.js" */

/** @param {Session} session @param {string | undefined} key */
function marks(session, key) {
  const node = key ? session.nodeOf(key) : undefined;
  return [
    node?.locked && h("span.mark", { role: "img", "aria-label": t("Locked", "已锁定") }, icon("lock")),
    node?.paused && h("span.mark", { role: "img", "aria-label": t("Paused", "已暂停") }, icon("pause")),
  ];
}

/** @param {Session} session @param {string} key @param {string} label @param {Child} value @param {(session: Session) => void} edit */
function field(session, key, label, value, edit) {
  const changed = session.turns.at(-1)?.changes.some((change) => change.key.startsWith(key));
  return h(
    "button.fact",
    { "data-slot": key.slice("slot:".length), "data-changed": changed, onclick: () => edit(session) },
    h("span.eyebrow", label, marks(session, key)),
    " ",
    value ? h("span.value", value) : h("span.value.unset", t("Add", "添加")),
  );
}

/** @param {Session} session */
function stops({ state, lang }) {
  const places = state.destinations.map((place, index) => [
    index > 0 && icon("right"),
    h(
      "span.stop",
      { title: place.fullName, lang },
      place.name,
      place.days !== undefined && state.destinations.length > 1 && h("small", days(place.days)),
      place.unverified && h("small", t("unverified", "未核实")),
    ),
  ]);
  return places.length > 0 && places;
}

/** @param {Api.TripState} state */
function dates({ startDate, endDate }) {
  if (startDate && endDate) return `${day(startDate)} – ${day(endDate)}`;
  if (startDate) return t(`From ${day(startDate)}`, `${day(startDate)}出发`);
  return endDate && t(`Until ${day(endDate)}`, `${day(endDate)}结束`);
}

/** @param {Api.Budget} budget */
function balance(budget) {
  const { available = "", overspent, currency } = budget;
  const [over, short, left] = [overspent, String(shortfall(budget)), available].map((sum) => money(sum, currency));
  if (Number(overspent) > 0) return h("small.over", t(`${over} over`, `超支 ${over}`));
  if (shortfall(budget) > 0) return h("small.over", t(`${short} over, once paid`, `付清后超支 ${short}`));
  return h("small", t(`${left} available`, `可用 ${left}`));
}

/** @param {Api.Budget} budget */
function funds(budget) {
  const { total, each, per, currency } = budget;
  if (total !== undefined) return [money(total, currency), " ", balance(budget), budgetBar(budget)];
  // A budget for each person or day has no total until the party or the length is known.
  const units = per.map((unit) => (unit === "PER_PERSON" ? t("a person", "每人") : t("a day", "每天")));
  return each && [money(each, currency), " ", h("small", units.join(t(" ", "")))];
}

/** @param {Session} session */
function wishes(session) {
  const chips = wishesOf(session).map(({ kind, text, key, edit }) =>
    h("button.tag", { "data-kind": kind, lang: session.lang, onclick: edit }, h("span", text), marks(session, key)),
  );
  const add = h("button.tag.add", { onclick: () => addWish(session) }, icon("plus"), t("Limit or wish", "限制或偏好"));
  return h("div.tags", chips, add);
}

/** @param {Session} session */
export function glance(session) {
  const { state } = session;
  const length = state.days !== undefined && days(state.days);
  const party = state.people !== undefined && counted(state.people, "person", "people", "人");
  const to = state.scope ? `${t("To", "目的地")} · ${state.scope.name}` : t("To", "目的地");
  return h(
    "section.ticket",
    { "aria-label": t("The trip at a glance", "行程概览") },
    h(
      "div.facts",
      field(session, "slot:destination", to, stops(session), editRoute),
      field(session, "slot:origin", t("From", "出发地"), state.origin?.name, editOrigin),
      field(session, "slot:dates", t("Dates", "日期"), dates(state), editDates),
      field(session, "slot:duration_total", t("Length", "天数"), length, editDays),
      field(session, "slot:people", t("Party", "人数"), party, editPeople),
      field(session, "slot:budget", t("Budget", "预算"), funds(state.budget), editBudget),
    ),
    wishes(session),
  );
}
