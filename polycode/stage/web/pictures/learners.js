// @ts-check
// One weak learner as a picture: where it is large, in the colour of the class that it pushes towards.

import { dot, middleOf, minus, scaled, size, termsOf } from "../core/model.js";
import { raster } from "../drawing/marks.js";

/** @import { Frame, Look } from "../core/part.js" */
/** @typedef {{ field: any, push: number[], alpha: number }} Term */

/**
 * The class whose word lies most nearly the way of a vector, seen from the middle of the words.
 * @param {number[][]} code
 * @param {number[]} vector
 */
export function classAlong(code, vector) {
  const middle = middleOf(code);
  const spokes = code.map((word) => minus(word, middle));
  // On a line every word lies exactly one way or the other, so the farthest is meant.
  const along = spokes.map((spoke) => dot(spoke, vector) / (vector.length > 1 ? size(spoke) || 1 : 1));
  return along.indexOf(Math.max(...along));
}

/**
 * The classes that it pushes towards where it is negative, and where it is positive.
 * @param {Frame} frame
 * @param {Term} term
 */
export const classesOf = ({ code }, { push }) => [-1, 1].map((sign) => classAlong(code, scaled(push, sign)));

/**
 * @param {Frame} frame
 * @param {Term} term
 * @param {number} stride Every so many grid points are used.
 */
export function learnerRaster(frame, term, stride = 1, strength = 0.6) {
  const { grid, box, classes } = frame.setup;
  const [width, height] = /** @type {number[]} */ (grid).map((count) => (count - 1) / stride + 1);
  const at = (/** @type {number} */ i) =>
    term.field.grid[stride * (Math.floor(i / width) * grid[0] + (i % width))];
  const colours = classesOf(frame, term).map((c) => classes[c].colour);
  const side = (/** @type {number} */ i) => Number(at(i) > 0);
  const alpha = (/** @type {number} */ i) => (strength * Math.abs(at(i))) / 32767;
  return raster([width, height], box, colours, side, alpha);
}

/** @type {(frame: Frame, look: Look) => Term | false | undefined} The one whose thumbnail is pointed at. */
export const pointedTerm = (frame, { learner }) =>
  learner !== undefined && termsOf(frame).terms.find((/** @type {Term} */ { field }) => field.id === learner);

/**
 * The heaviest `room` of them, and always one that this step added, in the order in which they joined.
 * @param {Frame} frame
 * @param {number} room
 * @returns {{ terms: Term[], count: number, added: any }}
 */
export function termsToShow(frame, room) {
  const { terms, count } = termsOf(frame);
  const added = frame.node.kind === "column" ? frame.node.evidence.field : null;
  const rank = (/** @type {Term} */ term) => (term.field === added ? Number.MAX_VALUE : term.alpha);
  const chosen = /** @type {Term[]} */ (terms).sort((a, b) => rank(b) - rank(a)).slice(0, room);
  return { terms: chosen.sort((a, b) => a.field.id - b.field.id), count, added };
}
