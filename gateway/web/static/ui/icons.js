// Line icons on a 20 × 20 grid.
import { h } from "../lib/dom.js";

/** @param {number} x @param {number} y @param {number} r */
const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const PATHS = {
  plus: "M10 4v12M4 10h12",
  minus: "M4 10h12",
  close: "M5 5l10 10M15 5L5 15",
  check: "M4 10.5l4 4 8-9",
  menu: "M3 5.5h14M3 10h14M3 14.5h14",
  search: `${ring(9, 9, 5.5)}M13 13l4 4`,
  up: "M10 16V4M5 9l5-5 5 5",
  right: "M4 10h12M11 5l5 5-5 5",
  undo: "M7 4L3.5 7.5 7 11M4 7.5h8a4.25 4.25 0 0 1 0 8.5H8",
  redo: "M13 4l3.5 3.5L13 11M16 7.5H8A4.25 4.25 0 0 0 8 16h4",
  download: "M10 3v10M6 9l4 4 4-4M4 16.5h12",
  upload: "M10 13V3M6 7l4-4 4 4M4 16.5h12",
  edit: "M4 16l.7-3.5 9-9 2.8 2.8-9 9zM12 5.2L14.8 8",
  trash: "M4 6h12M8 6V3.5h4V6M5.5 6l.7 10.5h7.6L14.5 6",
  lock: "M5 9h10v7.5H5zM7 9V6.5a3 3 0 0 1 6 0V9",
  pause: "M7.5 5v10M12.5 5v10",
  play: "M6.5 4.5v11l9-5.5z",
  pin: "M7 3h6M8 3v5l-2.5 4h9L12 8V3M10 12v5",
  link: `${ring(5, 14, 2)}${ring(15, 6, 2)}M6.6 12.7l6.8-5.4`,
  fit: "M3.5 7.5v-4h4M12.5 3.5h4v4M16.5 12.5v4h-4M7.5 16.5h-4v-4",
  chat: "M3.5 4h13v9.5H9l-3.5 3v-3h-2z",
  ticket: "M2.5 5h15v3a2 2 0 0 0 0 4v3h-15v-3a2 2 0 0 0 0-4zM12.5 7v1.5M12.5 11.5V13",
  graph: `${ring(4.5, 10, 2)}${ring(15.5, 5, 2)}${ring(15.5, 15, 2)}M6.4 9.1l7.2-3.2M6.4 10.9l7.2 3.2`,
  calendar: "M3.5 5h13v11.5h-13zM3.5 8.5h13M7 3v3M13 3v3",
  wallet: "M3 6.5h14V16H3zM3 6.5L13.5 3.5v3M13 11.25h1.5",
  code: "M7 6l-4 4 4 4M13 6l4 4-4 4",
  layers: "M10 3l7 4-7 4-7-4zM3 10.5l7 4 7-4M3 13.5l7 4 7-4",
  spark: "M10 3c.6 4.2 2.8 6.4 7 7-4.2.6-6.4 2.8-7 7-.6-4.2-2.8-6.4-7-7 4.2-.6 6.4-2.8 7-7z",
  alert: "M10 3.5l7.5 13h-15zM10 8.5v3.5M10 14.2v.1",
  theme: `${ring(10, 10, 6.5)}M10 3.5v13M10 7l4.5-1.5M10 10.5l6-2M10 14l6.3-2.2`,
  key: `${ring(6.5, 13.5, 3)}M8.7 11.3L16 4M13.5 6.5l2.5 2.5`,
  copy: "M7.5 7.5h9v9h-9zM12.5 4.5v-1h-9v9h1",
  retry: "M16 10a6 6 0 1 1-2-4.5M14.5 2.5V6H11",
  table: "M3 4.5h14v11H3zM3 8.5h14M8 4.5v11",
};

/** @typedef {keyof typeof PATHS} Icon */

/** @param {Icon} name */
export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 20 20", "aria-hidden": true, "data-icon": name }, h("path", { d: PATHS[name] }));

/** For drawing an icon inside another picture. @param {Icon} name */
export const iconPath = (name) => PATHS[name];
