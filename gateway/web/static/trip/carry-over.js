// Offers a new trip the lasting limits of earlier ones. Nothing is taken over unasked.
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { Resource } from "../lib/resource.js";
import { stored } from "../lib/storage.js";
import { button } from "../ui/controls.js";
import { checkbox, form, submitButton } from "../ui/fields.js";

const NEW_FOR_TURNS = 5;

/** @param {import("./session.js").Session} session */
export function carryOverOffer(session) {
  const answered = stored(`${session.id}:carry-over-answered`, false);
  const offer = new Resource(() => call("GET /v1/conversations/{id}/carryOver", { id: session.id }));
  /** @param {Api.Constraint} limit */
  const nameOf = (limit) => `${limit.kind} ${limit.topic}`;
  return () => {
    if (answered.get() || session.trip.version > NEW_FOR_TURNS || session.outbox.waiting.length) return null;
    const limits = offer.follow(session.trip.version).value?.constraints;
    if (!limits?.length) return null;
    /** @param {Record<string, string>} ticked */
    async function take(ticked) {
      const taken = limits?.filter((limit) => ticked[nameOf(limit)]) ?? [];
      if (taken.length) await session.edit(...taken.map((constraint) => ({ constraint: { constraint } })));
      answered.set(true);
    }
    return form(
      "form.card.offer",
      take,
      h("strong", t("Do these still hold, from your earlier trips?", "之前行程里的这些限制，这次还适用吗？")),
      limits.map((limit) => checkbox(limit.text, { key: nameOf(limit), name: nameOf(limit), checked: true })),
      h(
        "div.row",
        submitButton(t("Carry over", "沿用")),
        button(t("Not this time", "这次不用"), () => answered.set(true), { look: "quiet" }),
      ),
    );
  };
}
