// @ts-check
// The pieces that the map's panel and lists are written with.

import { element, joined } from "../core/dom.js";
import { swatch } from "./classes.js";

/** @import { Chart, Choice } from "../core/map-chart.js" */
/** @import { MapView } from "./map-view.js" */

/** @type {(tag: string, properties?: object) => (...children: unknown[]) => HTMLElement} */
function maker(tag, properties) {
  return (...children) => element(tag, properties, children);
}

export const title = maker("h2");
export const heading = maker("h3");
export const paragraph = maker("p");
export const span = maker("span");
export const tableRow = maker("tr");
export const note = maker("span", { className: "pc-note" });
export const bar = maker("div", { className: "pc-bar pc-wrap" });

/** @type {(items: unknown[]) => HTMLElement} */
export const bullets = (items) => maker("ul")(items.map((item) => element("li", {}, item)));

/** @type {(style: { name: string, colour: string, marker: string }) => HTMLElement} */
export const named = (style) => element("span", { className: "pc-named" }, swatch(style), style.name);

/** @type {(chart: Chart, own: number[]) => unknown[]} */
export const namedClasses = ({ classes }, own) => own.map((c, i) => [i && " and ", named(classes[c])]);

/** @type {(chart: Chart, own: number[]) => string} */
export const quotedClasses = ({ classes }, own) => joined(own.map((c) => `“${classes[c].name}”`));

/** @type {(map: MapView, choice: Choice, ...children: unknown[]) => HTMLElement} */
export const choiceButton = (map, choice, ...children) =>
  element("button", { className: "pc-line", onclick: () => map.reveal(choice) }, children);
