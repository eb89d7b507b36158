// The itinerary by day. Pins are part of the trip, so the plan keeps them when it is made again.
import { call, uniqueId } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { day, money, number } from "../lib/format.js";
import { t } from "../lib/language.js";
import { Resource } from "../lib/resource.js";
import { badge, button, iconButton, sectionHead } from "../ui/controls.js";
import { openForm } from "../ui/dialogs.js";
import { input, options, select } from "../ui/fields.js";
import { icon } from "../ui/icons.js";
import { empty, loaded } from "../ui/states.js";
import { editRoute } from "./route-editor.js";

/** @import { Session } from "./session.js" */

/** How the ids of the traveller's own items begin. Such an item is in the plan only by its pin. */
const OWN = "own/";

/** @returns {Record<Api.DayPart, string>} */
const dayParts = () => ({
  DAY_PART_UNSPECIFIED: "",
  DAY_PART_MORNING: t("Morning", "上午"),
  DAY_PART_AFTERNOON: t("Afternoon", "下午"),
  DAY_PART_EVENING: t("Evening", "晚上"),
  DAY_PART_ALL_DAY: t("All day", "全天"),
});

/** @param {number} number */
const dayName = (number) => t(`Day ${number}`, `第 ${number} 天`);

/** @param {Session} session @param {Api.Input<Api.Pin>} pin */
const setPin = (session, pin, remove = false) => session.edit({ pin: { pin, remove } });

/** @param {Session} session @param {Api.ItineraryDay} today @param {Api.ItineraryItem} item @param {Api.ItineraryDay[]} days */
function itemActions(session, today, { id, name, pinned }, days) {
  const pin = { itemId: id, name, placeId: today.placeId };
  const others = days.filter((other) => other !== today && other.placeId === today.placeId);
  const choices = others.map((other) => [
    String(other.day),
    [dayName(other.day), other.date && day(other.date)].filter(Boolean).join(" · "),
  ]);
  const move = () =>
    openForm({
      title: t(`Move ${name}`, `移动${name}`),
      action: t("Move", "移动"),
      fields: () => select(t("To", "移到"), { name: "to" }, choices),
      submit: ({ to }) => setPin(session, { ...pin, day: Number(to) }),
    });
  const own = id.startsWith(OWN);
  const toggle = () => setPin(session, { ...pin, day: today.day }, pinned);
  const drop = () => (own ? setPin(session, pin, true) : setPin(session, { ...pin, dropped: true }));
  return h(
    "div.item-actions",
    !own && iconButton("pin", t(`Pin ${name}`, `固定${name}`), toggle, { "aria-pressed": pinned }),
    others.length > 0 && iconButton("calendar", t(`Move ${name}`, `移动${name}`), move),
    iconButton("close", t(`Drop ${name}`, `去掉${name}`), drop),
  );
}

/** @param {Api.ItineraryItem} item @param {boolean} bilingual */
function itemText({ name, otherName, hours, tags, note, effort, unverified, kind }, bilingual) {
  const onFoot = effort === 2 && t("much walking or some stairs", "步行较多或有台阶");
  const about = [hours > 0 && `${number(hours)} ${t("h", "小时")}`, ...tags, onFoot].filter(Boolean);
  return h(
    "div.what",
    h(
      "div",
      h("strong", name),
      " ",
      bilingual && otherName !== name && h("span.quiet", otherName),
      " ",
      kind === "ITEM_KIND_KEY_EVENT" && badge(t("Key event", "关键事项"), "good"),
      effort === 3 && badge(t("Strenuous", "较费体力"), "warn"),
      unverified && badge(t("Unverified", "未核实")),
    ),
    h("small", about.join(" · ")),
    note && h("small", note),
  );
}

/** The sights that a typed name may mean: must-sees, even those left out, and the plan's. @param {Session} session @param {Api.ItineraryDay[]} days */
const knownSights = (session, days) =>
  [
    ...session.state.venues.filter((venue) => !venue.refused),
    ...days.flatMap((each) => each.items).filter((item) => item.kind === "ITEM_KIND_SIGHT"),
  ].filter(({ id }) => !id.startsWith(OWN));

/** @param {Session} session @param {Api.ItineraryDay} today @param {Api.ItineraryDay[]} days */
function addItem(session, { day, placeId }, days) {
  const stay = days.filter((other) => other.placeId === placeId);
  const known = knownSights(session, stay);
  const suggestions = [...new Set(known.map(({ name }) => name))].map((name) => [name, name]);
  const ownId = OWN + uniqueId();
  /** @param {string} typed */
  const idOf = (typed) => known.find(({ name }) => name.toLowerCase() === typed.toLowerCase())?.id ?? ownId;
  openForm({
    title: t(`Add to day ${day}`, `添加到第 ${day} 天`),
    action: t("Add", "添加"),
    fields: () => [
      input(t("What", "安排"), { name: "name", required: true, list: "sights" }),
      h("datalist", { id: "sights" }, options(suggestions)),
    ],
    submit: ({ name }) => setPin(session, { itemId: idOf(name), name, placeId, day }),
  });
}

/** @param {Session} session @param {Api.ItineraryDay} today @param {Api.ItineraryDay[]} days */
function dayView(session, today, days) {
  // A sight's English name helps anywhere, and its Chinese one only where that is on the signs.
  const bilingual = session.lang !== "en" || /^(cn|hk|mo|tw)\b/.test(today.placeId);
  const items = today.items.map((item, index) =>
    h(
      "li.item",
      { key: item.id },
      h("span.part", item.part !== today.items[index - 1]?.part && dayParts()[item.part]),
      itemText(item, bilingual),
      item.kind === "ITEM_KIND_SIGHT" && itemActions(session, today, item, days),
    ),
  );
  const about = [today.date && day(today.date, { weekday: "short" }), today.placeName].filter(Boolean).join(" · ");
  return h(
    "section.day",
    { key: today.day, "aria-label": dayName(today.day) },
    h(
      "div.day-head",
      h("h3", dayName(today.day)),
      h("span.quiet", about),
      today.byModel && badge(t("By the model", "模型生成")),
      iconButton("plus", t(`Add to day ${today.day}`, `添加到第 ${today.day} 天`), () => addItem(session, today, days)),
    ),
    h("ol", items),
    today.note && h("p.day-note", today.note),
  );
}

/** @param {Session} session */
function dropped(session) {
  const pins = session.state.annotations?.pins.filter((pin) => pin.dropped) ?? [];
  const buttons = pins.map((pin) =>
    button(pin.name || pin.itemId, () => setPin(session, pin, true), { key: pin.itemId, icon: "undo", small: true }),
  );
  return (
    pins.length > 0 &&
    h("section", sectionHead(t("Dropped: pick one to bring it back", "已去掉，点一下可恢复")), h("div.row", buttons))
  );
}

/** @param {Session} session @param {Api.Itinerary} itinerary */
function planView(session, { days, proposal, problems, notes, dailyAllowance }) {
  if (!days.length && !problems.length) {
    const choose = button(t("Choose a destination", "选择目的地"), () => editRoute(session));
    return empty(
      "calendar",
      t("No plan yet", "还没有日程"),
      t("The days fill in once the trip has a destination.", "有了目的地，就会排出每天的安排。"),
      choose,
    );
  }
  return [
    proposal &&
      h(
        "div.callout.proposal",
        h("p", h("strong", t("A route to consider: ", "建议路线：")), proposal.text),
        button(t("Accept", "采纳"), () => session.edit(...proposal.signals), { small: true, look: "primary" }),
      ),
    problems.map((problem) => h("p.refusal", icon("alert"), problem.text)),
    h(
      "div.days",
      days.map((today) => dayView(session, today, days)),
    ),
    dropped(session),
    h(
      "ul.remarks",
      dailyAllowance &&
        h(
          "li",
          t("Daily allowance: ", "每日额度："),
          h("strong", money(dailyAllowance.amount, dailyAllowance.currency)),
        ),
      notes.map((note) => h("li", note)),
    ),
  ];
}

/** @param {Session} session */
export function planPanel(session) {
  const plan = new Resource(() => call("GET /v1/conversations/{id}/itinerary", { id: session.id }));
  return () => {
    const content = loaded(plan.follow(session.trip.version), (itinerary) => planView(session, itinerary));
    return h("div.panel", { "data-stale": plan.loading }, content);
  };
}
