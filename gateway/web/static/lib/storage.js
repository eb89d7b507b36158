// Values that outlive a reload.

const PREFIX = "tripgraph:";

/** @template T @param {string} name @param {T} initial @param {Storage} storage */
export function stored(name, initial, storage = localStorage) {
  return {
    /** @returns {T} */
    get: () => JSON.parse(storage.getItem(PREFIX + name) ?? "null") ?? initial,
    /** @param {T} value */
    set(value) {
      const text = JSON.stringify(value);
      if (text === JSON.stringify(initial)) storage.removeItem(PREFIX + name);
      else storage.setItem(PREFIX + name, text);
    },
  };
}

/** Removes every value whose name starts so. @param {string} start */
export function forget(start) {
  for (const name of Object.keys(localStorage)) if (name.startsWith(PREFIX + start)) localStorage.removeItem(name);
}
