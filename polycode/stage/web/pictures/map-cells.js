// @ts-check
// What stays the same however the map is looked at: each class's cell, and each family's land.

import { middleOf, plus, spansOf, sumOf } from "../core/model.js";
import { circle, clipped, corners } from "../drawing/geometry.js";

/** @import { Chart, Row } from "../core/map-chart.js" */

const FAR = { low: [-60, -60], high: [60, 60] };
const ROUND = circle([0, 0], 1, 14).slice(0, -1);

/** @type {(a: number[], b: number[]) => number} `gapOf` in the plane, quick enough for all pairs of words. */
export const apartOf = (a, b) => Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2);

/**
 * The part of a polygon that is nearer to the word than to any of the others.
 * @param {number[]} word
 * @param {number[][]} others The nearest first, so that the far ones need not be tried.
 * @param {number[][]} polygon
 */
function cellOf(word, others, polygon) {
  for (const other of others) {
    const way = [word[0] - other[0], word[1] - other[1]];
    if (polygon.every((corner) => 2 * apartOf(corner, word) < apartOf(word, other))) break;
    const half = (way[0] ** 2 + way[1] ** 2) / 2;
    polygon = clipped(
      polygon,
      (/** @type {number[]} */ [x, y]) => way[0] * (x - other[0]) + way[1] * (y - other[1]) - half,
    );
  }
  return polygon;
}

/** @param {Chart} chart */
export function geometryOf({ classes, rows, families = [] }) {
  const words = classes.map(({ word }) => word);
  const nearest = words.map((a) =>
    words.reduce((least, b) => (a === b ? least : Math.min(least, apartOf(a, b))), Infinity),
  );
  const gap = nearest.sort((a, b) => a - b)[words.length >> 1];
  // In an atlas a cell ends here, so that families have coasts. No row lies farther from its word.
  const [wide, tall] = spansOf(words).map(([low, high]) => high - low);
  const reach = families.length
    ? Math.max(1.75 * gap, 0.7 * Math.sqrt((wide * tall) / words.length))
    : Infinity;
  const around = words.map((word, c) =>
    [...words.keys()]
      .filter((other) => other !== c && apartOf(word, words[other]) < 2 * reach)
      .sort((a, b) => apartOf(word, words[a]) - apartOf(word, words[b])),
  );
  const cells = words.map((word, c) => {
    const others = around[c].map((other) => words[other]);
    return cellOf(word, others, families.length ? ROUND.map((way) => plus(word, way, reach)) : corners(FAR));
  });

  const familyOf = words.map(() => -1);
  families.forEach(({ members }, family) => members.forEach((c) => (familyOf[c] = family)));
  /** The edges of a cell that it shares with another family's, as lines. @param {number} c */
  const borderOf = (c) =>
    cells[c].flatMap((from, i) => {
      const to = cells[c][(i + 1) % cells[c].length];
      const middle = [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2];
      const own = apartOf(middle, words[c]) + 1e-6 * gap;
      const beyond = around[c].find((other) => apartOf(middle, words[other]) < own);
      return beyond !== undefined && familyOf[beyond] > familyOf[c] ? [...from, ...to, NaN, NaN] : [];
    });

  const margin = families.length ? reach : 0.5 * gap;
  const shores = [-margin, margin].flatMap((by) => words.map((word) => plus(word, [by, by])));
  const spans = spansOf([...shores, ...rows.map(({ at }) => at)]);
  /** @type {Row[][]} */
  const rowsIn = words.map(() => []);
  for (const row of rows) rowsIn[row.predicted].push(row);
  return {
    gap,
    reach,
    cells,
    bounds: cells.map(spansOf),
    familyOf,
    rowsIn,
    borders: families.length ? [...words.keys()].map(borderOf) : [],
    middles: families.map(({ members }) => medianOf(members.map((c) => words[c]))),
    centre: spans.map(([low, high]) => (low + high) / 2),
    extent: spans.map(([low, high]) => high - low),
  };
}

/**
 * The point with the least sum of distances, by Weiszfeld's steps. A stray member does not move it.
 * @param {number[][]} points
 */
export function medianOf(points) {
  let middle = middleOf(points);
  for (let step = 0; step < 6; step++) {
    const weights = points.map((point) => 1 / (apartOf(point, middle) + 1e-3));
    middle = [0, 1].map((axis) => sumOf(points.map((point, i) => weights[i] * point[axis])) / sumOf(weights));
  }
  return middle;
}
