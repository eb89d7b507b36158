// The conversation, with the messages that are still on their way and the answers on offer.
import { isUncertain } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { messageOf } from "../lib/format.js";
import { t } from "../lib/language.js";
import { button } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { empty } from "../ui/states.js";
import { carryOverOffer } from "./carry-over.js";
import { composer } from "./composer.js";
import { turnView, typing } from "./turn.js";

/** @import { Session } from "./session.js" */
/** @import { Waiting } from "./outbox.js" */

/** @param {Session} session @param {Waiting} message */
function stuck({ outbox, draft }, message) {
  const uncertain = isUncertain(outbox.failure);
  function takeBack() {
    draft.set([message.text, draft.get()].filter(Boolean).join("\n"));
    outbox.remove(message);
    outbox.flush();
  }
  const waiting = t(
    "No connection. This is kept, and goes out when it is back.",
    "连接已断开。消息已保存，恢复后会自动发送。",
  );
  return h(
    "div.stuck",
    { role: "alert" },
    h("p", icon("alert"), uncertain ? waiting : messageOf(outbox.failure)),
    button(t("Try again", "重试"), () => outbox.flush(), { small: true }),
    // A message that may have arrived can't be taken back: sent anew, it would count twice.
    !uncertain && button(t("Edit", "修改"), takeBack, { small: true }),
  );
}

/** @param {Session} session */
function unsent(session) {
  const { outbox, turns } = session;
  const waiting = outbox.waiting.filter(({ requestId }) => !turns.some((turn) => turn.requestId === requestId));
  return waiting.map((message, index) =>
    h(
      "article.turn.unsent",
      { key: message.requestId },
      h("p.said", message.text),
      index === 0 && (outbox.failure ? stuck(session, message) : h("p.reply", typing())),
    ),
  );
}

/** @param {Session} session */
function answers(session) {
  const choices = session.outbox.waiting.length ? [] : (session.state.asked?.choices ?? []);
  // A yes-or-no question has the one choice "yes", and no choice declines it.
  const offered =
    choices.length === 1 ? [...choices, { id: "", text: session.lang === "en" ? "no" : "不用" }] : choices;
  const buttons = offered.map(({ id, text }) =>
    button(text, () => session.edit({ answer: { choiceId: id } }), { key: id, small: true }),
  );
  return buttons.length > 0 && h("div.answers", { role: "group", "aria-label": t("Answers", "可选回答") }, buttons);
}

const opening = () =>
  empty(
    "chat",
    t("Nothing said yet", "还没开始聊"),
    t("Start with where, when or how much.", "先说说去哪、什么时候去，或者预算多少。"),
  );

/** @param {Session} session */
export function chatPanel(session) {
  const offer = carryOverOffer(session);
  /** @type {HTMLElement | undefined} */
  let scroller;
  /** @param {string} text */
  function send(text) {
    session.outbox.send(text);
    session.draft.set("");
    // The log is laid out from the bottom, so 0 is its end.
    scroller?.scrollTo({ top: 0 });
  }
  return () => {
    const picked = session.trip.graph.nodes.find((node) => node.id === session.pickedId)?.evidence;
    const earlier = button(t("Earlier turns", "更早的对话"), () => session.loadEarlier(), {
      look: "quiet",
      small: true,
    });
    const said = [...session.turns.map((turn) => turnView(session, turn, picked)), ...unsent(session)];
    return h(
      "section.chat",
      { "aria-label": t("Chat", "对话") },
      h(
        "div.chat-scroll",
        { tabindex: 0, created: (element) => (scroller = element) },
        h(
          "div.chat-content",
          session.earlierToken && h("div.more", earlier),
          h("div.log", { role: "log", lang: session.lang }, said.length ? said : opening()),
          answers(session),
          offer(),
        ),
      ),
      composer(session.draft, send, t("Change or add anything…", "改主意、记笔账，直接说……")),
    );
  };
}
