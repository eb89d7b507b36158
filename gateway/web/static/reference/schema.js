// The OpenAPI document's schemas as lists of fields. A nested one is drawn when it is opened, since some hold themselves.
import { h } from "../lib/dom.js";

/**
 * @typedef {object} Schema
 * @property {string} [$ref]
 * @property {string} [type]
 * @property {string} [format]
 * @property {string} [description]
 * @property {string[]} [enum]
 * @property {Schema} [items]
 * @property {Schema} [additionalProperties]
 * @property {Record<string, Schema>} [properties]
 */

/** A contract's comment, whose backticks mark code. @param {string | undefined} text */
export const prose = (text = "") => text.split("`").map((part, index) => (index % 2 ? h("code", part) : part));

/** @param {Schema} schema @returns {string} */
export function typeName({ $ref, items, additionalProperties, format, type = "" }) {
  if (items) return `${typeName(items)}[]`;
  if (additionalProperties) return `map of ${typeName(additionalProperties)}`;
  return $ref?.split("/").at(-1) ?? (format === "date-time" ? "timestamp" : type);
}

export class Outline {
  /** @type {Set<string>} */
  #open = new Set();

  /** @param {Record<string, Schema>} schemas */
  constructor(schemas) {
    this.schemas = schemas;
  }

  /** @param {Schema} schema @returns {Schema} */
  resolve(schema) {
    const inner = schema.items ?? schema.additionalProperties ?? schema;
    return inner.$ref ? this.schemas[typeName(inner)] : inner;
  }

  /** @param {string} selector @param {string} path @param {import("../lib/dom.js").Child} summary @param {import("../lib/dom.js").View} content */
  folded(selector, path, summary, content) {
    /** @param {Event} event */
    const ontoggle = (event) =>
      /** @type {HTMLDetailsElement} */ (event.target).open ? this.#open.add(path) : this.#open.delete(path);
    return h(
      selector,
      { key: path, open: this.#open.has(path), ontoggle },
      h("summary", summary),
      this.#open.has(path) && content(),
    );
  }

  /** @param {Record<string, Schema>} properties @param {string} path @returns {import("../lib/dom.js").Child} */
  fields(properties, path) {
    const rows = Object.entries(properties).map(([name, schema]) => {
      const line = [
        h("code.name", name),
        " ",
        h("span.type", typeName(schema)),
        h("span.about", prose(schema.description)),
      ];
      const inner = this.resolve(schema);
      const nested = inner.enum ?? Object.keys(inner.properties ?? {});
      const here = `${path}.${name}`;
      return h(
        "li",
        nested.length
          ? this.folded("details", here, line, () =>
              inner.enum ? values(inner) : this.fields(inner.properties ?? {}, here),
            )
          : line,
      );
    });
    return h("ul.schema", rows);
  }
}

/** An enum's description has a line for each value that has a comment. @param {Schema} schema */
function values({ enum: names = [], description = "" }) {
  const notes = description.split("\n");
  const rows = names.map((name) => {
    const note = notes.find((line) => line.startsWith(`${name}: `))?.slice(name.length + 2);
    return h("li", h("code", name), h("span.about", prose(note)));
  });
  return h("ul.schema", rows);
}
