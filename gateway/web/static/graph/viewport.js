// Pan and zoom by drag, pinch, wheel and keys. Until the user moves it, the drawing is fitted to its frame.
import { redraw } from "../lib/dom.js";

/** @typedef {{ x: number, y: number }} Point */

const [SMALLEST, LARGEST] = [0.2, 2.5];
/** Fitting never enlarges past this, and never shrinks text below what can be read. */
const [LARGEST_FIT, SMALLEST_FIT] = [1.1, 0.7];
const DRAG_PIXELS = 4;
const KEY_PIXELS = 48;
const MARGIN = 8;
export const ZOOM_STEP = 1.25;

/** @param {number} value @param {number} low @param {number} high */
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

export class Viewport {
  x = 0;
  y = 0;
  scale = 1;
  /** True from a drag until the next press, so that the click which ends it picks nothing. */
  dragged = false;
  #moved = false;
  #smallestFit = SMALLEST_FIT;
  #frame = { width: 0, height: 0 };
  /** @type {Map<number, Point>} */
  #pointers = new Map();
  /** @type {Api.Box | undefined} */
  #watched;

  /**
   * @param {{ width: number, height: number }} drawing
   * @param {Api.Box[]} changed Are favoured where the drawing is too large to show whole.
   * @param {Api.Box | undefined} picked Is brought into view.
   */
  transform(drawing, changed, picked) {
    if (this.#frame.width) {
      if (!this.#moved) this.#place(drawing, changed);
      const elsewhere = picked?.x !== this.#watched?.x || picked?.y !== this.#watched?.y;
      if (picked && (!this.#moved || elsewhere)) this.#show(picked);
    }
    this.#watched = picked;
    return `translate(${this.x} ${this.y}) scale(${this.scale})`;
  }

  /** @param {{ width: number, height: number }} drawing @param {Api.Box[]} favoured */
  #place(drawing, favoured) {
    const { width, height } = this.#frame;
    const whole = Math.min(width / drawing.width, height / drawing.height);
    this.scale = clamp(whole, this.#smallestFit, LARGEST_FIT);
    this.x = Math.max(0, (width - drawing.width * this.scale) / 2);
    this.y = (height - drawing.height * this.scale) / 2;
    if (this.scale > whole) favoured.toReversed().forEach((box) => this.#show(box));
  }

  /** @param {Api.Box} box */
  #show({ x, y, width, height }) {
    const { scale } = this;
    this.x = clamp(this.x, MARGIN - x * scale, this.#frame.width - MARGIN - (x + width) * scale);
    this.y = clamp(this.y, MARGIN - y * scale, this.#frame.height - MARGIN - (y + height) * scale);
  }

  /** @param {Api.Box} box */
  reveal(box) {
    const { x, y } = this;
    this.#show(box);
    this.#moved ||= x !== this.x || y !== this.y;
  }

  fit() {
    this.#moved = false;
    this.#smallestFit = SMALLEST;
  }

  /** @param {number} factor @param {Point} around */
  zoom(factor, around = { x: this.#frame.width / 2, y: this.#frame.height / 2 }) {
    const scale = clamp(this.scale * factor, SMALLEST, LARGEST);
    const growth = scale / this.scale - 1;
    this.#pan((this.x - around.x) * growth, (this.y - around.y) * growth);
    this.scale = scale;
  }

  /** @param {number} across @param {number} down */
  #pan(across, down) {
    this.x += across;
    this.y += down;
    this.#moved = true;
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const [before, now] = [this.#pointers.get(event.pointerId), pointOf(event)];
    if (!before || (!this.dragged && distance(before, now) < DRAG_PIXELS)) return;
    this.dragged = true;
    /** @type {Element} */ (event.currentTarget).setPointerCapture(event.pointerId);
    const other = [...this.#pointers.values()].find((point) => point !== before);
    if (other) this.zoom(distance(now, other) / (distance(before, other) || 1), other);
    else this.#pan(now.x - before.x, now.y - before.y);
    this.#pointers.set(event.pointerId, now);
    redraw();
  }

  /** Until the drawing has the focus, the wheel scrolls the page. @param {WheelEvent} event */
  #wheel(event) {
    // A trackpad's pinch comes as a wheel with Ctrl held, in small steps.
    const pinch = event.ctrlKey;
    if (!pinch && !(/** @type {Element} */ (event.currentTarget).matches(":focus-within"))) return;
    event.preventDefault();
    this.zoom(Math.exp(-clamp(event.deltaY * (pinch ? 0.01 : 0.002), -0.25, 0.25)), pointOf(event));
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const action = {
      ArrowLeft: () => this.#pan(KEY_PIXELS, 0),
      ArrowRight: () => this.#pan(-KEY_PIXELS, 0),
      ArrowUp: () => this.#pan(0, KEY_PIXELS),
      ArrowDown: () => this.#pan(0, -KEY_PIXELS),
      "+": () => this.zoom(ZOOM_STEP),
      "=": () => this.zoom(ZOOM_STEP),
      "-": () => this.zoom(1 / ZOOM_STEP),
      0: () => this.fit(),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  /** @returns {import("../lib/dom.js").Props} */
  get handlers() {
    /** @param {PointerEvent} event */
    const release = (event) => this.#pointers.delete(event.pointerId);
    return {
      created: (/** @type {HTMLElement} */ frame) => {
        // Not a handler of the view, which would redraw whenever the pointer passes.
        frame.addEventListener("pointermove", (event) => this.#drag(event));
        new ResizeObserver(([{ contentRect }]) => {
          this.#frame = contentRect;
          this.#watched = undefined;
          redraw();
        }).observe(frame);
      },
      onpointerdown: (event) => {
        this.dragged = false;
        if (event.button === 0) this.#pointers.set(event.pointerId, pointOf(event));
      },
      onpointerup: release,
      onpointercancel: release,
      onpointerleave: release,
      onwheel: (event) => this.#wheel(event),
      onkeydown: (event) => this.#press(event),
    };
  }
}

/** @param {MouseEvent} event */
function pointOf(event) {
  const { left, top } = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}

/** @param {Point} one @param {Point} other */
const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
