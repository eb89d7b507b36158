// Limits, wishes, venues and key days: how each is named, added, changed and removed.
import { h } from "../lib/dom.js";
import { day, lastWord } from "../lib/format.js";
import { t } from "../lib/language.js";
import { tabs } from "../ui/controls.js";
import { openForm } from "../ui/dialogs.js";
import { checkbox, fieldRow, input, select } from "../ui/fields.js";

/** @import { Session } from "./session.js" */
/** @import { Values } from "../ui/fields.js" */
/**
 * @typedef {object} Editor
 * @property {string} name
 * @property {import("../lib/dom.js").View} fields
 * @property {(values: Values) => Api.Input<Api.Signal>} signal
 * @property {Api.Input<Api.Signal>} removal
 */

/** @returns {Record<Exclude<Api.ConstraintKind, "CONSTRAINT_KIND_UNSPECIFIED">, string>} */
const limitKinds = () => ({
  CONSTRAINT_KIND_DIET: t("Diet", "饮食"),
  CONSTRAINT_KIND_HEALTH: t("Health", "健康"),
  CONSTRAINT_KIND_MOBILITY: t("Mobility", "行动能力"),
  CONSTRAINT_KIND_RELIGION: t("Religion", "宗教"),
  CONSTRAINT_KIND_LANGUAGE: t("Language", "语言"),
  CONSTRAINT_KIND_SAFETY: t("Safety", "安全"),
  CONSTRAINT_KIND_LEGAL: t("Visas and law", "签证与法规"),
  CONSTRAINT_KIND_LOGISTICS: t("Logistics", "交通与安排"),
  CONSTRAINT_KIND_OTHER: t("Other", "其他"),
});

/** @returns {Record<Exclude<Api.PreferenceKind, "PREFERENCE_KIND_UNSPECIFIED">, string>} */
const wishKinds = () => ({
  PREFERENCE_KIND_SCENIC: t("Sights", "景点"),
  PREFERENCE_KIND_ACTIVITY: t("Activities", "活动"),
  PREFERENCE_KIND_FOOD: t("Food", "美食"),
  PREFERENCE_KIND_LODGING: t("Lodging", "住宿"),
});

/** @param {string | undefined} value @param {string} placeholder */
const words = (value, placeholder) =>
  input(t("In your words", "内容"), { name: "text", value, placeholder, required: true });

/** @param {string | undefined} value @param {Record<string, string>} kinds */
const kindField = (value, kinds) =>
  select(t("Kind", "类别"), { name: "kind", value: value ?? Object.keys(kinds)[0], required: true }, kinds);

/** The plan goes by a limit's kind, so a new one has none until it is chosen. @param {Partial<Api.Constraint>} limit */
const limitKindField = ({ kind }) => kindField(kind, { ...(!kind && { "": t("Choose…", "请选择") }), ...limitKinds() });

/** @param {Partial<Api.Constraint>} limit @returns {Editor} */
const limitEditor = (limit) => ({
  name: t("Limit", "限制"),
  fields: () => [
    fieldRow(words(limit.text, t("No peanuts", "花生过敏")), limitKindField(limit)),
    checkbox(t("It must not be broken", "必须遵守"), { name: "hard", checked: limit.hard ?? true }),
  ],
  signal: ({ text, kind, hard }) => ({
    constraint: {
      constraint: {
        ...(text === limit.text && limit),
        text,
        kind: /** @type {Api.ConstraintKind} */ (kind),
        hard: Boolean(hard),
      },
    },
  }),
  removal: { constraint: { constraint: limit, remove: true } },
});

/** @param {Partial<Api.Preference>} wish @returns {Editor} */
const wishEditor = (wish) => ({
  name: t("Wish", "偏好"),
  fields: () => [
    fieldRow(words(wish.text, t("Museums", "博物馆")), kindField(wish.kind, wishKinds())),
    checkbox(t("I'd rather avoid this", "想避开"), { name: "avoid", checked: wish.avoid }),
  ],
  signal: ({ text, kind, avoid }) => ({
    preference: {
      preference: {
        ...(text === wish.text && wish),
        text,
        kind: /** @type {Api.PreferenceKind} */ (kind),
        avoid: Boolean(avoid),
      },
    },
  }),
  removal: { preference: { preference: wish, remove: true } },
});

/** @param {Partial<Api.Venue>} venue @returns {Editor} */
const venueEditor = (venue) => ({
  name: t("Sight", "景点"),
  fields: () => [
    input(t("Name", "名称"), { name: "name", value: venue.name, required: true }),
    checkbox(t("Leave it out of the plan", "不去这里"), { name: "refused", checked: venue.refused }),
  ],
  signal: ({ name, refused }) => ({
    venue: { venue: { ...(name === venue.name && venue), name, refused: Boolean(refused) } },
  }),
  removal: { venue: { venue, remove: true } },
});

/** @param {Partial<Api.KeyDay>} keyDay @returns {Editor} */
const keyDayEditor = (keyDay) => ({
  name: t("Key day", "关键日"),
  fields: () =>
    fieldRow(
      words(keyDay.text, t("A concert", "演唱会")),
      input(t("Date", "日期"), { name: "date", type: "date", value: keyDay.date }),
    ),
  signal: ({ text, date }) => ({ keyDay: { keyDay: { ...keyDay, text, date, day: date ? 0 : keyDay.day } } }),
  removal: { keyDay: { keyDay, remove: true } },
});

/** @param {Session} session @param {Editor} editor */
function change(session, { name, fields, signal, removal }) {
  openForm({
    title: name,
    fields,
    submit: (values) => session.edit(removal, signal(values)),
    other: [t("Remove", "移除"), () => session.edit(removal)],
  });
}

/** @param {Session} session */
export function addWish(session) {
  const editors = [limitEditor({}), wishEditor({}), venueEditor({}), keyDayEditor({})];
  let [editor] = editors;
  /** @param {string} name */
  const choose = (name) => (editor = editors.find((each) => each.name === name) ?? editor);
  openForm({
    title: t("Add to the trip", "添加到行程"),
    action: t("Add", "添加"),
    fields: () => [
      tabs(
        "segments",
        t("What to add", "添加什么"),
        editors.map(({ name }) => [name, name]),
        editor.name,
        choose,
      ),
      h("div.stack", { key: editor.name }, editor.fields()),
    ],
    submit: (values) => session.edit(editor.signal(values)),
  });
}

/** @param {Session} session */
export function wishesOf(session) {
  const { constraints, preferences, venues, keyDays } = session.state;
  /** @param {string} kind @param {string} text @param {string} key @param {Editor} editor */
  const entry = (kind, text, key, editor) => ({ kind, text, key: `slot:${key}`, edit: () => change(session, editor) });
  /** @param {boolean} avoided @param {string} text */
  const signed = (avoided, text) => (avoided ? t(`Avoid: ${text}`, `避开：${text}`) : text);
  return [
    ...constraints.map((limit) =>
      entry("limit", limit.text, `constraint:limiting:${lastWord(limit.kind)}:${limit.topic}`, limitEditor(limit)),
    ),
    ...preferences.map((wish) =>
      entry("wish", signed(wish.avoid, wish.text), `preference:${lastWord(wish.kind)}:${wish.topic}`, wishEditor(wish)),
    ),
    ...venues.map((venue) => entry("wish", signed(venue.refused, venue.name), `venue:${venue.id}`, venueEditor(venue))),
    ...keyDays.map((each) =>
      entry(
        "day",
        each.date ? `${each.text} · ${day(each.date)}` : each.text,
        `key_day:${each.topic}`,
        keyDayEditor(each),
      ),
    ),
  ];
}
