// A button over a plot that moves one point, by pointer or by the arrow keys.

import { element, onDrag } from "../core/dom.js";
import { minus } from "../core/model.js";

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
export const KEYS_REST_MS = 400;

/** `release` follows a drag, or a pause between key presses. */
export function pointHandle(plot, name, { stride, point, move, release = () => {} }) {
  const handle = element("button", {
    className: "pc-handle",
    ariaLabel: name,
    title: `${name}: drag it, or move it with the arrow keys`,
  });
  handle.dataset.part = "point";
  let offset, moved, timer;
  onDrag(handle, {
    start: (event) => {
      [offset, moved] = [minus(plot.pointOf(event), point()), false];
    },
    move: (event) => {
      clearTimeout(timer);
      moved = true;
      move(minus(plot.pointOf(event), offset));
    },
    end: () => {
      if (!moved) return;
      // After a drag the arrows should do their usual work again.
      handle.blur();
      release();
    },
  });
  handle.onkeydown = (event) => {
    if (event.key === "Escape") handle.blur();
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    move(point().map((value, axis) => value + stride * ARROWS[event.key][axis]));
    clearTimeout(timer);
    timer = setTimeout(release, KEYS_REST_MS);
  };
  return handle;
}
