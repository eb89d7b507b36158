// Messages wait here, in the browser's storage, until the server has confirmed them.
// Each keeps one request id, so sending it again after a dropped connection books nothing twice.
import { disconnected, isUncertain, stream, uniqueId } from "../lib/api.js";
import { redraw } from "../lib/dom.js";
import { stored } from "../lib/storage.js";

/** @typedef {{ text: string, requestId: string }} Waiting */

const LONGEST_WAIT_MILLISECONDS = 15_000;

/** @param {string} id */
const queueOf = (id) => stored(`${id}:outbox`, /** @type {Waiting[]} */ ([]));

/** @param {string} id The trip's. @param {string[]} messages */
export function enqueue(id, messages) {
  const queue = queueOf(id);
  queue.set([...queue.get(), ...messages.map((text) => ({ text, requestId: uniqueId() }))]);
}

export class Outbox {
  /** Why the first message is stuck. @type {unknown} */
  failure;
  /** The model's reply so far. @type {{ version: number, text: string } | undefined} */
  writing;
  #sending = false;
  #failures = 0;
  #timer = 0;

  /** @param {string} id @param {(turn: Api.Turn) => void} adopt @param {AbortSignal} left */
  constructor(id, adopt, left) {
    this.id = id;
    this.adopt = adopt;
    this.left = left;
    addEventListener("online", () => this.flush(), { signal: left });
  }

  get waiting() {
    return queueOf(this.id).get();
  }

  /** @param {string} text */
  send(text) {
    enqueue(this.id, [text]);
    this.flush();
  }

  /** Takes a message out for good. @param {Waiting} message */
  remove({ requestId }) {
    queueOf(this.id).set(this.waiting.filter((other) => other.requestId !== requestId));
    this.failure = undefined;
  }

  async flush() {
    if (this.#sending) return;
    this.#sending = true;
    clearTimeout(this.#timer);
    try {
      while (this.waiting.length && !this.left.aborted) await this.#deliver(this.waiting[0]);
      this.#failures = 0;
    } catch (error) {
      this.failure = error;
      const wait = Math.min(1000 * 2 ** this.#failures++, LONGEST_WAIT_MILLISECONDS);
      if (isUncertain(error)) this.#timer = setTimeout(() => this.flush(), wait);
    }
    this.#sending = false;
    this.writing = undefined;
    redraw();
  }

  /** @param {Waiting} message */
  async #deliver(message) {
    for await (const { turn, delta } of stream("POST /v1/conversations/{id}/turns:stream", {
      id: this.id,
      ...message,
    })) {
      if (delta && this.writing) this.writing.text += delta.text;
      if (turn) {
        this.writing = turn.replyPending ? { version: turn.version, text: "" } : undefined;
        this.failure = undefined;
        this.adopt(turn);
      }
      redraw();
      if (turn && !turn.replyPending) this.remove(message);
    }
    if (this.waiting[0]?.requestId === message.requestId) throw disconnected();
  }
}
