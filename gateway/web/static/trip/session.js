// One open trip: its state and history, and the ways to change it.
import { ApiError, call, RequestIds } from "../lib/api.js";
import { redraw } from "../lib/dom.js";
import { languageTag, t } from "../lib/language.js";
import { stored } from "../lib/storage.js";
import { trips } from "../shell/library.js";
import { Outbox } from "./outbox.js";

/** @typedef {Api.Conversation & { state: Api.TripState & { budget: Api.Budget }, graph: Api.Graph }} Trip */
/** @typedef {{ id: string, version: number, requestId: string }} Stamp */

/** @param {string} id @param {number} [version] */
export const fetchTrip = async (id, version) =>
  /** @type {Trip} */ (await call("GET /v1/conversations/{id}", { id, version }));

/** @param {string} id @param {string} [pageToken] */
const fetchTurns = (id, pageToken) => call("GET /v1/conversations/{id}/turns", { id, pageToken, pageSize: 30 });

export class Session {
  /** The node that is open in the graph. */
  pickedId = "";
  /** The turn that the graph is wound back to. @type {number | undefined} */
  pastVersion;
  /** Is told of each turn that a form or a button made. @type {(turn: Api.Turn) => void} */
  onEdited = () => {};
  /** Brings the graph into view. */
  onPicked = () => {};
  #requests = new RequestIds();
  /** @type {Promise<unknown>} */
  #lastEdit = Promise.resolve();

  /** @param {string} id @param {AbortSignal} left */
  static async open(id, left) {
    const [trip, history] = await Promise.all([fetchTrip(id), fetchTurns(id)]);
    return new Session(trip, history, left);
  }

  /** @param {Trip} trip @param {Api.ListTurnsResponse} history @param {AbortSignal} left */
  constructor(trip, history, left) {
    this.trip = trip;
    /** The turns that are loaded, oldest first. */
    this.turns = history.turns.toReversed();
    this.earlierToken = history.nextPageToken;
    this.draft = stored(`${trip.id}:draft`, "");
    this.outbox = new Outbox(trip.id, (turn) => this.#adopt(turn), left);
    this.outbox.flush();
    addEventListener("focus", () => this.#catchUp(), { signal: left });
  }

  get id() {
    return this.trip.id;
  }

  get state() {
    return this.trip.state;
  }

  get lang() {
    return languageTag(this.state.languageCode);
  }

  /** @param {string} key */
  nodeOf(key) {
    return this.trip.graph.nodes.find((node) => node.key === key && node.box);
  }

  /** Opens a node of the current graph. @param {string} nodeId */
  pick(nodeId) {
    this.pickedId = nodeId;
    this.pastVersion = undefined;
    this.onPicked();
  }

  async loadEarlier() {
    const page = await fetchTurns(this.id, this.earlierToken);
    this.turns.unshift(...page.turns.toReversed());
    this.earlierToken = page.nextPageToken;
  }

  /** @param {Api.Input<Api.Signal>[]} signals */
  edit(...signals) {
    return this.#submit(signals, (stamp) => call("POST /v1/conversations/{id}:edit", { ...stamp, signals }));
  }

  /** @param {Api.Input<Api.GraphOperation>[]} operations */
  editGraph(...operations) {
    return this.#submit(operations, (stamp) =>
      call("POST /v1/conversations/{id}/graph:edit", { ...stamp, operations }),
    );
  }

  undo() {
    return this.#submit("undo", (stamp) => call("POST /v1/conversations/{id}:undo", stamp));
  }

  redo() {
    return this.#submit("redo", (stamp) => call("POST /v1/conversations/{id}:redo", stamp));
  }

  /** Edits go one after another, each with the version before it. @param {unknown} content @param {(stamp: Stamp) => Promise<Api.Turn>} request */
  async #submit(content, request) {
    const send = async () => {
      const stamp = { id: this.id, version: this.trip.version };
      const turn = await this.#requests.once(content, (requestId) => request({ ...stamp, requestId }));
      this.#adopt(turn);
      this.onEdited(turn);
      return turn;
    };
    const edit = this.#lastEdit.then(send, send);
    this.#lastEdit = edit;
    try {
      return await edit;
    } catch (error) {
      if (!(error instanceof ApiError && error.status === "ABORTED")) throw error;
      await this.#catchUp();
      const advice = t(
        "The trip was changed elsewhere. It is up to date now: check it, and try again.",
        "行程已在别处被修改，现已刷新。请确认后再试一次。",
      );
      throw new ApiError(error.status, advice);
    }
  }

  /** @param {Api.Turn} turn */
  #adopt(turn) {
    const { version, state, graph, summary, canUndo, canRedo } = turn;
    this.turns = [...this.turns.filter((other) => other.version !== version), turn].sort(
      (a, b) => a.version - b.version,
    );
    if (version <= this.trip.version) return;
    Object.assign(this.trip, { version, state, graph, summary, canUndo, canRedo });
    this.pastVersion = undefined;
    this.#catchUp();
    trips.reload();
  }

  /** Takes up the title, and any turns from another tab. It is tried again after the next turn if it fails. */
  async #catchUp() {
    try {
      const trip = await fetchTrip(this.id);
      if (trip.version < this.trip.version) return;
      this.trip = trip;
      if (trip.version - (this.turns[0]?.version ?? 1) >= this.turns.length) {
        const history = await fetchTurns(this.id);
        const newer = this.turns.filter((turn) => turn.version > history.turns[0].version);
        this.turns = [...history.turns.toReversed(), ...newer];
        this.earlierToken = history.nextPageToken;
      }
      redraw();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
    }
  }
}
