// Records come as JSON text so that their numbers stay exact, and a long id must not be rounded on its way to the screen.

const { rawJSON } = /** @type {{ rawJSON?: (text: string) => unknown }} */ (JSON);

/** @param {string} text @returns {any} */
export function parseExactly(text) {
  /** @param {string} _ @param {unknown} value @param {{ source: string }} [context] */
  const exact = (_, value, context) =>
    typeof value === "number" && rawJSON && context ? rawJSON(context.source) : value;
  return JSON.parse(text, exact);
}

/** @param {unknown} value */
export const display = (value) => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));
