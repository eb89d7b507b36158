// Edits the destinations, their order and the days at each, as one turn.
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { button, iconButton } from "../ui/controls.js";
import { openForm } from "../ui/dialogs.js";
import { bound, input } from "../ui/fields.js";

/** @typedef {{ key: number, name: string, days: string, place?: Api.Place }} Row */

/** @param {Row} row The place keeps its identity unless its name was retyped. */
const placeOf = ({ name, place }) =>
  name === place?.name ? { id: place.id, said: place.said } : { said: name.trim() };

/** @param {Row[]} rows @param {Api.Place[]} before @returns {Api.Input<Api.Signal>[]} */
function signalsFor(rows, before) {
  if (!rows.length)
    return [{ destination: { operation: "DESTINATION_OPERATION_REMOVE", places: before.map(({ id }) => ({ id })) } }];
  const places = rows.map((row) => {
    const stated = row.days && (row.days !== String(row.place?.days) || !row.place?.daysInherited);
    return { ...placeOf(row), days: stated ? Number(row.days) : undefined };
  });
  const cleared = rows.filter((row) => !row.days && row.place?.days !== undefined);
  return [
    { destination: { operation: "DESTINATION_OPERATION_REPLACE_ALL", places } },
    ...cleared.map(
      (row) => /** @type {const} */ ({ duration: { operation: "DURATION_OPERATION_CLEAR", place: placeOf(row) } }),
    ),
  ];
}

/** @param {import("./session.js").Session} session */
export function editRoute(session) {
  const before = session.state.destinations;
  /** @type {Row[]} */
  const rows = before.map((place, key) => ({ key, name: place.name, days: String(place.days ?? ""), place }));
  let made = rows.length;
  const add = () => rows.push({ key: made++, name: "", days: "" });
  if (!rows.length) add();
  /** @param {Row} row @param {number} index */
  const rowView = (row, index) =>
    h(
      "div.route-row",
      { key: row.key },
      input(t(`Stop ${index + 1}`, `第 ${index + 1} 站`), {
        ...bound(row, "name"),
        created: (box) => row.name || box.focus(),
      }),
      input(t("Days", "天数"), { ...bound(row, "days"), type: "number", min: 1 }),
      iconButton("up", t("Move earlier", "前移"), () => rows.splice(index - 1, 0, ...rows.splice(index, 1)), {
        disabled: index === 0,
      }),
      iconButton("trash", t("Remove", "移除"), () => rows.splice(index, 1)),
    );
  openForm({
    title: t("Where to?", "去哪里？"),
    fields: () => [
      rows.map(rowView),
      h("div", button(t("Add a stop", "再加一站"), add, { icon: "plus", look: "quiet" })),
    ],
    submit() {
      const named = rows.filter((row) => row.name.trim());
      return named.length + before.length > 0 && session.edit(...signalsFor(named, before));
    },
  });
}
