// A definition while it is being written, and the inputs that are tied to its fields.
import { inputOf } from "../lib/dom.js";

/** @import { Props } from "../lib/dom.js" */
/** @typedef {Api.Input<Api.Query> & { view: string }} DraftQuery */
/**
 * @typedef {Omit<Api.Input<Api.Definition>, "queries"> & {
 *   queries: DraftQuery[], combine: Api.Input<Api.Combine>, limits: Api.Input<Api.Limits>, price: Api.Input<Api.ModelPrice>
 * }} Draft
 */

/** @param {Api.Definition | undefined} stored @returns {Draft} */
export const draftOf = (stored) => ({
  queries: [{ view: "" }],
  combine: {},
  limits: {},
  price: {},
  ...structuredClone(stored),
});

/** @param {Draft} draft @returns {Api.Input<Api.Definition>} */
export function definitionOf({ price, ...rest }) {
  const priced = Boolean(price.inputPerMillion || price.outputPerMillion);
  return { ...rest, price: priced ? price : undefined };
}

/** An empty box leaves the field unset, which means its default. @param {any} owner @param {string} field @returns {Props} */
export const boundNumber = (owner, field) => ({
  type: "number",
  min: 0,
  step: "any",
  created: (box) => (box.value = owner[field] ?? ""),
  oninput: (event) => (owner[field] = inputOf(event).value ? inputOf(event).valueAsNumber : undefined),
});

/** A list, typed with commas. @param {any} owner @param {string} field @returns {Props} */
export const boundList = (owner, field) => ({
  created: (box) => (box.value = owner[field]?.join(", ") ?? ""),
  oninput: (event) =>
    (owner[field] = inputOf(event)
      .value.split(/[,，]/)
      .map((part) => part.trim())
      .filter(Boolean)),
});

const keys = new WeakMap();
let keysMade = 0;

/** A key that follows an object while its list changes. @param {object} item @returns {number} */
export function keyOf(item) {
  if (!keys.has(item)) keys.set(item, ++keysMade);
  return keys.get(item);
}
