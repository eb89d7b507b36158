// Views are functions that describe elements. After every event they run again, and the document is patched to match.
// Strings only ever become text nodes and attribute values, so no text can become markup.

/**
 * @typedef {VNode | string | false | null | undefined | Children} Child
 * @typedef {Array<Child>} Children
 * @typedef {() => Child} View
 * @typedef {{ [Name in keyof HTMLElementEventMap as `on${Name}`]?: (event: HTMLElementEventMap[Name]) => unknown }} Handlers
 * @typedef {object} Special
 * @property {string | number} [key] Tells siblings apart. An element whose key changes is made anew.
 * @property {Record<string, string | number>} [style] Set through the CSSOM, which the security policy allows.
 * @property {(element: any) => void} [created] Runs once the element is in the document.
 * @property {(element: any) => void} [drawn] Runs after every redraw.
 * @typedef {Handlers & Special & Record<string, unknown>} Props
 */

const SVG = "http://www.w3.org/2000/svg";
const TEXT = "#text";
const LIVE = ["value", "checked"];
const NOT_ATTRIBUTES = ["key", "created", "drawn"];

class VNode {
  /** @param {string} selector @param {Record<string, any>} props @param {VNode[]} children */
  constructor(selector, props, children) {
    this.selector = selector;
    this.props = props;
    this.children = children;
    /** @type {any} */
    this.node = null;
  }
}

/**
 * Describes an element, as in `h("p.quiet", { lang }, text)`.
 * @param {string} selector @param {Props | Child} [first] @param {Children} rest
 */
export function h(selector, first, ...rest) {
  const isChild = !first || typeof first === "string" || first instanceof VNode || Array.isArray(first);
  return isChild ? new VNode(selector, {}, flatten([first, rest])) : new VNode(selector, first, flatten(rest));
}

/** @param {Child} child @returns {VNode[]} */
function flatten(child) {
  if (Array.isArray(child)) return child.flatMap(flatten);
  if (!child) return [];
  return [child instanceof VNode ? child : new VNode(TEXT, { text: child }, [])];
}

let draw = () => {};
let scheduled = false;
/** @type {(error: unknown) => void} */
let report = reportError;
/** @type {Array<() => void>} */
let hooks = [];

/** @param {Element} root @param {View} view @param {(error: unknown) => void} onFailure */
export function mount(root, view, onFailure) {
  /** @type {VNode[]} */
  let shown = [];
  report = onFailure;
  draw = () => {
    scheduled = false;
    const next = flatten(view());
    patchChildren(root, shown, next);
    shown = next;
    const due = hooks;
    hooks = [];
    due.forEach((hook) => hook());
  };
  redraw();
}

export function redraw() {
  if (!scheduled) queueMicrotask(draw);
  scheduled = true;
}

/** @param {VNode[]} nodes */
function byIdentity(nodes) {
  const counts = new Map();
  return new Map(
    nodes.map((vnode) => {
      const kind = `${vnode.selector} ${vnode.props.key}`;
      counts.set(kind, (counts.get(kind) ?? 0) + 1);
      return [`${kind} ${counts.get(kind)}`, vnode];
    }),
  );
}

/** @param {Element} parent @param {VNode[]} before @param {VNode[]} after */
function patchChildren(parent, before, after) {
  const [old, next] = [byIdentity(before), byIdentity(after)];
  for (const [identity, vnode] of old) if (!next.has(identity)) vnode.node.remove();
  let place = parent.firstChild;
  for (const [identity, vnode] of next) {
    patch(parent, old.get(identity), vnode);
    if (vnode.node === place) place = vnode.node.nextSibling;
    else parent.insertBefore(vnode.node, place);
  }
}

/** @param {Element} parent @param {VNode | undefined} old @param {VNode} vnode */
function patch(parent, old, vnode) {
  const { selector, props } = vnode;
  if (selector === TEXT) {
    vnode.node = old?.node ?? document.createTextNode("");
    if (old?.props.text !== props.text) vnode.node.data = props.text;
    return;
  }
  const [tag, ...classes] = selector.split(".");
  const drawing = tag === "svg" || parent.namespaceURI === SVG;
  const element = old?.node ?? (drawing ? document.createElementNS(SVG, tag) : document.createElement(tag));
  if (!old && classes.length) element.classList.add(...classes);
  vnode.node = element;
  patchChildren(element, old?.children ?? [], vnode.children);
  for (const name in { ...old?.props, ...props }) {
    if (props[name] !== old?.props[name] && !NOT_ATTRIBUTES.includes(name)) setProp(element, name, props[name]);
  }
  if (!old && props.created) hooks.push(() => props.created(element));
  if (props.drawn) hooks.push(() => props.drawn(element));
}

/** @param {any} element @param {string} name @param {any} value */
function setProp(element, name, value) {
  if (name.startsWith("on")) element[name] = value && handle.bind(null, element, value);
  else if (name === "style") for (const property in value) element.style.setProperty(property, value[property]);
  else if (LIVE.includes(name) && element[name] !== value) element[name] = value ?? "";
  else if (value === undefined || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
  else if (!LIVE.includes(name) || element.tagName === "OPTION") element.setAttribute(name, value);
}

/**
 * Runs a handler. While its work is under way the element is busy, so that a double click acts once.
 * @param {Element} element @param {(event: Event) => unknown} handler @param {Event} event
 */
async function runHandler(element, handler, event) {
  try {
    const outcome = handler(event);
    redraw();
    if (!(outcome instanceof Promise)) return;
    element.setAttribute("aria-busy", "true");
    await outcome.finally(() => element.removeAttribute("aria-busy"));
  } catch (error) {
    report(error);
  }
  redraw();
}

/** @param {Element} element @param {(event: Event) => unknown} handler @param {Event} event */
function handle(element, handler, event) {
  if (event.type === "submit") event.preventDefault();
  const repeated = element.hasAttribute("aria-busy") && ["click", "submit"].includes(event.type);
  if (!repeated) runHandler(element, handler, event);
}

/** The input that an event came from. @param {Event} event */
export const inputOf = (event) => /** @type {HTMLInputElement} */ (event.target);

/** A media query that redraws the page when its answer changes. @param {string} query */
export function media(query) {
  const list = matchMedia(query);
  list.addEventListener("change", redraw);
  return list;
}
