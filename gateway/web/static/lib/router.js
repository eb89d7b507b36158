// Addresses of the form #/section/name, so that the server needs to know only the root.

export const currentPath = () => location.hash.slice(2).split("/").map(decoded);

/** @param {string} part */
function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** @param {string[]} path */
export const href = (...path) => `#/${path.map(encodeURIComponent).join("/")}`;

/** @param {string[]} path */
export function go(...path) {
  location.hash = href(...path);
}

/** @param {(path: string[], left: AbortSignal) => void} visit Is told through `left` when the user goes elsewhere. */
export function watchAddress(visit) {
  let leaving = new AbortController();
  addEventListener("hashchange", () => {
    leaving.abort();
    leaving = new AbortController();
    visit(currentPath(), leaving.signal);
  });
  visit(currentPath(), leaving.signal);
}
