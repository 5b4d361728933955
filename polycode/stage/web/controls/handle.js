// @ts-check
// A button over a plot that moves one point, by pointer or by the arrow keys.

import { element, onDrag } from "../core/dom.js";
import { minus, plus } from "../core/model.js";

/** @import { Plot } from "../drawing/plot.js" */

/**
 * @typedef {object} Movable
 * @property {() => number[]} point
 * @property {(event: KeyboardEvent) => number} stride How far an arrow key moves it.
 * @property {(point: number[]) => void} move
 * @property {() => void} [release] After a drag, or a pause between key presses.
 * @property {() => void} [click] After a press that was no drag.
 */

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const KEYS_REST_MS = 400;
/** A move of any handle puts off its plot's release. @type {WeakMap<Plot, number>} */
const rests = new WeakMap();

/** @type {(plot: Plot, name: string, movable: Movable) => HTMLElement} */
export function pointHandle(plot, name, { point, stride, move, release = () => {}, click }) {
  const title = `${name}: drag it, or move it with the arrow keys`;
  const handle = element("button", { className: "pc-handle", ariaLabel: name, title });
  handle.dataset.part = "point";
  let [offset, isDragged] = [[0, 0], false];
  onDrag(handle, {
    slip: 2,
    start: (event) => ([offset, isDragged] = [minus(plot.pointOf(event), point()), false]),
    move: (event) => {
      clearTimeout(rests.get(plot));
      isDragged = true;
      move(minus(plot.pointOf(event), offset));
    },
    end: () => {
      if (!isDragged) return;
      // After a drag the arrows should do their usual work again.
      handle.blur();
      release();
    },
  });
  // A finger's click comes after it has lifted, and would land on whatever had opened by then.
  handle.onclick = () => isDragged || click?.();
  handle.onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key === "Escape") handle.blur();
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    move(plus(point(), ARROWS[event.key], stride(event)));
    clearTimeout(rests.get(plot));
    rests.set(plot, setTimeout(release, KEYS_REST_MS));
  };
  return handle;
}
