// Follows a run's stream, and takes it up again when it drops or the run is set going.
import { isUncertain, stream } from "../lib/api.js";
import { redraw } from "../lib/dom.js";
import { pause } from "../lib/resource.js";
import { isGoing } from "./runs.js";

const RECONNECT_MILLISECONDS = 2000;

export class Watch {
  /** @type {Api.Run | undefined} */
  run;
  /** @type {unknown} */
  error;
  #replaced = new AbortController();

  /** @param {string} id @param {AbortSignal} left */
  constructor(id, left) {
    this.id = id;
    this.left = left;
    this.restart();
  }

  /** @param {Promise<Api.Run>} steering */
  async steer(steering) {
    this.run = await steering;
    this.restart();
  }

  async restart() {
    this.#replaced.abort();
    this.#replaced = new AbortController();
    const stopped = AbortSignal.any([this.left, this.#replaced.signal]);
    do {
      try {
        for await (const run of stream("GET /v1/runs/{id}/progress", { id: this.id }, stopped)) {
          Object.assign(this, { run, error: undefined });
          redraw();
        }
        if (!this.run || !isGoing(this.run)) return;
      } catch (error) {
        if (stopped.aborted) return;
        this.error = error;
        redraw();
        if (!isUncertain(error)) return;
      }
      await pause(RECONNECT_MILLISECONDS);
    } while (!stopped.aborted);
  }
}
