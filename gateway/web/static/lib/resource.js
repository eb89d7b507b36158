// Data that is fetched when a view first asks for it, and again when what it depends on changes.
import { redraw } from "./dom.js";

/** @template T */
export class Resource {
  /** The last value that came. It stays while the next one loads. @type {T | undefined} */
  value;
  /** @type {unknown} */
  error;
  loading = false;
  /** @type {string | undefined} */
  #inputs;
  #loads = 0;
  #load;

  /** @param {(isLatest: () => boolean) => Promise<T>} load */
  constructor(load) {
    this.#load = load;
  }

  /** Loads unless these inputs are the ones last seen. @param {unknown[]} inputs */
  follow(...inputs) {
    const seen = JSON.stringify(inputs);
    if (seen !== this.#inputs) this.reload();
    this.#inputs = seen;
    return this;
  }

  async reload() {
    const load = ++this.#loads;
    const isLatest = () => load === this.#loads;
    this.loading = true;
    const outcome = await this.#load(isLatest).then(
      (value) => ({ value, error: undefined }),
      (error) => ({ error }),
    );
    if (isLatest()) Object.assign(this, outcome, { loading: false });
    redraw();
  }
}

/** A paged list. A reload fetches as many pages as were open. @template T @extends {Resource<T[]>} */
export class Listing extends Resource {
  #paging;

  /** @param {(pageToken: string) => Promise<[T[], string]>} page Gives the items and the next page's token. */
  constructor(page) {
    const paging = { pages: 1, more: false };
    super(async (isLatest) => {
      let [items, token] = await page("");
      for (let read = 1; token && read < paging.pages; read++) {
        const [further, next] = await page(token);
        [items, token] = [[...items, ...further], next];
      }
      if (isLatest()) paging.more = Boolean(token);
      return items;
    });
    this.#paging = paging;
  }

  get hasMore() {
    return this.#paging.more;
  }

  more() {
    this.#paging.pages += 1;
    return this.reload();
  }
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));
