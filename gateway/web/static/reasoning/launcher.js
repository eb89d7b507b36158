// The card beside the designer: the preview, what this one run is given, and the buttons that start it.
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { Resource } from "../lib/resource.js";
import { href } from "../lib/router.js";
import { titleOf } from "../shell/library.js";
import { button } from "../ui/controls.js";
import { bound, boundFlag, checkbox, CODE, input, select, textarea } from "../ui/fields.js";
import { loaded } from "../ui/states.js";
import { previewPanel } from "./preview.js";

/** @import { Draft } from "./draft.js" */

const TRIAL_ITEMS = 3;

/** @param {Draft} draft */
const readsTrips = ({ queries }) =>
  queries.flatMap((query) => [query, ...(query.joins ?? [])]).some(({ collection }) => collection?.startsWith("trip."));

/** @param {Api.Conversation[] | undefined} trips @param {Api.Input<Api.RunRequest>} given */
function tripChoice(trips, given) {
  if (!trips) return null;
  if (!trips.length) {
    return h(
      "a.text-link",
      { href: href() },
      t("This reads your trips. Plan one first.", "它需要读取你的行程，先去规划一个吧。"),
    );
  }
  const choices = [["", t("All trips", "全部行程")], ...trips.map((trip) => [trip.id, titleOf(trip)])];
  return select(t("Trip", "行程"), bound(given, "tripId"), choices);
}

/** @param {Draft} draft @param {Api.Input<Api.RunRequest>} given */
const runInputs = (draft, given) => [
  draft.subject &&
    input(t(`Subject, from ${draft.subject}`, `主体（来自 ${draft.subject}）`), {
      ...bound(given, "subject"),
      placeholder: t("id, name or #1", "id、名称或 #1"),
    }),
  draft.parametersJson &&
    textarea(t("This run's parameters", "本次运行的参数"), {
      ...bound(given, "parametersJson"),
      rows: 2,
      ...CODE,
      placeholder: draft.parametersJson,
    }),
  checkbox(t("Reuse no earlier answer", "不复用之前的结果"), boundFlag(given, "fresh")),
];

/** @param {Draft} draft @param {(given: Api.Input<Api.RunRequest>) => Promise<void>} run */
export function launcherPanel(draft, run) {
  /** @type {Api.Input<Api.RunRequest>} */
  const given = {};
  const preview = previewPanel(draft, given);
  // The newest trip is chosen at first, so that no run sends every trip to the model unasked.
  const trips = new Resource(async () => {
    const { conversations } = await call("GET /v1/conversations", { pageSize: 100 });
    given.tripId = conversations[0]?.id;
    return conversations;
  });
  /** @param {number} sample */
  const start = (sample) => () => run({ ...given, sample });
  function view() {
    const waiting = readsTrips(draft) && !trips.follow().value;
    const [shown, disabled] = waiting ? [loaded(trips, () => null), true] : [preview.view(), !preview.isRunnable()];
    return h(
      "aside.card.stack.preview",
      { "aria-label": t("Preview", "预览") },
      shown,
      readsTrips(draft) && tripChoice(trips.value, given),
      runInputs(draft, given),
      h(
        "div.row",
        button(t("Run", "运行"), start(0), { icon: "play", look: "primary", disabled }),
        button(t(`Try ${TRIAL_ITEMS} first`, `先试 ${TRIAL_ITEMS} 条`), start(TRIAL_ITEMS), { disabled }),
      ),
    );
  }
  return { view, views: preview.views };
}
