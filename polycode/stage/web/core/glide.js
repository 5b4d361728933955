// @ts-check
// The way from one step's picture to the next. Every frame on the way is itself a true model.

import { prefersStillness } from "./dom.js";
import { affine, decide } from "./model.js";

/** @import { Frame } from "./part.js" */

// Past this many classes times coordinates, scoring the grid would take longer than a frame.
const MOST_WORK = 150;

/** How far along a movement is, from 0 to 1. It starts at full speed and eases out. */
export class Tween {
  /** @param {number} duration In milliseconds. */
  constructor(duration) {
    this.began = performance.now();
    this.duration = duration > 0 && !prefersStillness() ? duration : 0;
  }

  get share() {
    const elapsed = this.duration ? (performance.now() - this.began) / this.duration : 1;
    return 1 - (1 - Math.min(elapsed, 1)) ** 3;
  }
}

/**
 * @param {ArrayLike<number>} from
 * @param {ArrayLike<number>} to
 * @param {number} share
 */
export function mixed(from, to, share) {
  const values = new Float64Array(to.length);
  for (let i = 0; i < values.length; i++) values[i] = from[i] + share * (to[i] - from[i]);
  return values;
}

/**
 * @param {Frame | undefined} from
 * @param {Frame} to
 */
export const canGlide = (from, to) =>
  from !== undefined &&
  from.rows.length === to.rows.length &&
  from.grid.length === to.grid.length &&
  from.code.length === to.code.length &&
  to.code.length * to.setup.length <= MOST_WORK;

/**
 * @param {Frame} from
 * @param {Frame} to
 * @param {number} share
 * @returns {Frame}
 */
export function between(from, to, share) {
  const code = /** @type {number[][]} */ (to.code).map((word, c) => [...mixed(from.code[c], word, share)]);
  const [classes, grid] = [affine(code, to.setup.distance), mixed(from.grid, to.grid, share)];
  return {
    ...to,
    code,
    classes,
    grid,
    rows: mixed(from.rows, to.rows, share),
    regions: decide(grid, classes),
  };
}
