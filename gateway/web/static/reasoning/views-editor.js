// The designer's views: which records each takes, and how it enters the combination.
import { h, inputOf } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { button, iconButton } from "../ui/controls.js";
import { bound, boundFlag, checkbox, CODE, fieldRow, input, select } from "../ui/fields.js";
import { boundList, keyOf } from "./draft.js";

/** @import { Draft, DraftQuery } from "./draft.js" */

const TRIP_SOURCES = ["summary", "destinations", "days", "limits", "ledger"].map((name) => `trip.${name}`);

/** @param {Api.Collection[]} collections @param {string | undefined} current It may name one that is gone. */
function sourceChoices(collections, current) {
  const names = new Set([...collections.map(({ name }) => name), ...TRIP_SOURCES, current ?? ""]);
  return [["", t("Choose…", "请选择…")], ...[...names].filter(Boolean).map((name) => [name, name])];
}

/** A name that a template can use. @param {string} text */
const identifierFrom = (text) =>
  text
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "_")
    .replace(/^[\d_]+|_$/g, "");

/** @param {Draft} draft @param {DraftQuery} query */
function roleOf({ combine }, query) {
  if (query.gather) return "gather";
  return combine.singletons?.includes(query.view) ? "singleton" : "cross";
}

/** The combination names views, so it is restated whenever one changes. @param {Draft} draft @param {() => void} change @param {[DraftQuery, string][]} newRoles */
function changeViews(draft, change, ...newRoles) {
  const roles = new Map([
    ...draft.queries.map((query) => /** @type {const} */ ([query, roleOf(draft, query)])),
    ...newRoles,
  ]);
  change();
  for (const query of draft.queries) query.gather = roles.get(query) === "gather";
  draft.combine.singletons = draft.queries.filter((query) => roles.get(query) === "singleton").map(({ view }) => view);
  draft.combine.cross = [];
}

/** @param {Api.Input<Api.Join>} join @param {DraftQuery} query @param {Api.Collection[]} collections */
const joinEditor = (join, query, collections) =>
  h(
    "div.join",
    { key: keyOf(join) },
    fieldRow(
      select(t("Join with", "关联数据集"), bound(join, "collection"), sourceChoices(collections, join.collection)),
      input(t("Attach as", "挂在字段"), bound(join, "name")),
    ),
    fieldRow(
      input(t("Where this field", "本表字段"), bound(join, "field")),
      input(t("Equals its field", "等于对方字段"), { ...bound(join, "equals"), placeholder: join.field }),
    ),
    h(
      "div.row",
      checkbox(t("All matches", "保留全部匹配"), boundFlag(join, "many")),
      checkbox(t("Keep unmatched rows", "保留未匹配的行"), boundFlag(join, "keepUnmatched")),
      iconButton(
        "trash",
        t("Remove the join", "移除关联"),
        () => (query.joins = query.joins?.filter((other) => other !== join)),
      ),
    ),
  );

/** @param {Draft} draft @param {DraftQuery} query @param {Api.Collection[]} collections @param {number} index */
function viewEditor(draft, query, collections, index) {
  /** @param {Event} event */
  function chooseSource(event) {
    query.collection = inputOf(event).value;
    const name = identifierFrom(query.collection) || `view${index + 1}`;
    changeViews(draft, () => (query.view ||= name));
  }
  const roles = {
    cross: t("Each row, crossed", "逐行交叉组合"),
    singleton: t("Its one row, in every prompt", "唯一一行，用于每条提示词"),
    gather: t("All rows, as a list", "全部行，作为列表"),
  };
  const remove = () => changeViews(draft, () => draft.queries.splice(index, 1));
  return h(
    "div.card.stack",
    { key: keyOf(query), role: "group", "aria-label": t(`View ${index + 1}`, `视图 ${index + 1}`) },
    fieldRow(
      select(
        t("Collection", "数据集"),
        { value: query.collection ?? "", onchange: chooseSource },
        sourceChoices(collections, query.collection),
      ),
      input(t("Called", "视图名"), {
        value: query.view,
        ...CODE,
        oninput: (event) => changeViews(draft, () => (query.view = inputOf(event).value)),
      }),
      select(
        t("Takes", "取用方式"),
        {
          value: roleOf(draft, query),
          onchange: (event) => changeViews(draft, () => {}, [query, inputOf(event).value]),
        },
        roles,
      ),
    ),
    fieldRow(
      input(t("Filter", "筛选条件"), { ...bound(query, "filter"), ...CODE, placeholder: t("all rows", "全部行") }),
      input(t("Fields", "字段"), { ...boundList(query, "select"), ...CODE, placeholder: t("all fields", "全部字段") }),
    ),
    query.joins?.map((join) => joinEditor(join, query, collections)),
    h(
      "div.row.spread",
      button(t("Join", "关联"), () => (query.joins ??= []).push({}), { icon: "plus", small: true, look: "quiet" }),
      draft.queries.length > 1 && button(t("Remove the view", "移除视图"), remove, { small: true, look: "quiet" }),
    ),
  );
}

/** @param {Draft} draft @param {Api.Collection[]} collections */
export const viewsEditor = (draft, collections) => [
  draft.queries.map((query, index) => viewEditor(draft, query, collections, index)),
  h(
    "div",
    button(t("Add a view", "添加视图"), () => changeViews(draft, () => draft.queries.push({ view: "" })), {
      icon: "plus",
    }),
  ),
];
