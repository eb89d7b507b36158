// Open conflicts as cards, each with its ways out.
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { button } from "../ui/controls.js";
import { icon } from "../ui/icons.js";

/** @param {import("./session.js").Session} session */
export const conflicts = (session) =>
  session.state.conflicts.map(({ id, text, waysOut }) => {
    /** @param {string} choiceId */
    const resolve = (choiceId) => () => session.edit({ conflict: { conflictId: id, choiceId } });
    return h(
      "div.conflict",
      { key: id, role: "group", "aria-label": t("Conflict", "冲突") },
      h("p", { lang: session.lang }, icon("alert"), text),
      h(
        "div.row",
        waysOut.map((way) => button(way.text, resolve(way.id), { small: true, lang: session.lang })),
        button(t("Keep as is", "保持不变"), resolve(""), { small: true }),
      ),
    );
  });
