// @ts-check
// The way from one step's picture to the next. Every frame on the way is itself a true model.

import { prefersStillness } from "./dom.js";
import { decide, judge, towards } from "./model.js";

/** @import { Frame } from "./part.js" */

// Past this many classes times coordinates, scoring the grid would take longer than a frame.
const MOST_WORK = 150;
const LONG_MS = 1000;

/** How far along a movement is, from 0 to 1. It eases out, and a long one also eases in. */
export class Tween {
  /** @param {number} duration In milliseconds. */
  constructor(duration) {
    this.began = performance.now();
    this.duration = duration > 0 && !prefersStillness() ? duration : 0;
  }

  get share() {
    const elapsed = this.duration ? (performance.now() - this.began) / this.duration : 1;
    const time = Math.min(elapsed, 1);
    return this.duration > LONG_MS ? time * time * (3 - 2 * time) : 1 - (1 - time) ** 3;
  }
}

/**
 * `towards`, for the long arrays of a frame.
 * @param {Float64Array} from
 * @param {Float64Array} to
 * @param {number} share
 */
function mixed(from, to, share) {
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
  from.setup.length === to.setup.length &&
  to.code.length * to.setup.length <= MOST_WORK;

/**
 * @param {Frame} from
 * @param {Frame} to
 * @param {number} share
 * @returns {Frame}
 */
export function between(from, to, share) {
  const code = /** @type {number[][]} */ (to.code).map((word, c) => towards(from.code[c], word, share));
  const judged = judge(to.setup, mixed(from.rows, to.rows, share), code);
  const grid = mixed(from.grid, to.grid, share);
  return { ...to, ...judged, grid, regions: decide(grid, judged.classes) };
}
