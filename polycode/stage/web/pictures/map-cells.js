// @ts-check
// What stays the same however the map is looked at: each class's cell, and each family's land.

import { extent } from "../core/model.js";
import { clipped, corners } from "../drawing/geometry.js";

/** @import { Chart, Row } from "../core/map-chart.js" */

const FAR = { low: [-60, -60], high: [60, 60] };
const ROUND = Array.from({ length: 14 }, (_, i) => [Math.cos, Math.sin].map((of) => of((Math.PI * i) / 7)));

/** @type {(a: number[], b: number[]) => number} */
const between = (a, b) => Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2);

/**
 * The part of a polygon that is nearer to the word than to any of the others.
 * @param {number[]} word
 * @param {number[][]} others The nearest first, so that the far ones need not be tried.
 * @param {number[][]} polygon
 */
function cellOf(word, others, polygon) {
  for (const other of others) {
    const way = [word[0] - other[0], word[1] - other[1]];
    if (polygon.every((corner) => 2 * between(corner, word) < between(word, other))) break;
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
    words.reduce((least, b) => (a === b ? least : Math.min(least, between(a, b))), Infinity),
  );
  const gap = nearest.sort((a, b) => a - b)[words.length >> 1];
  // In an atlas a cell ends here, so that families have coasts. No row lies farther from its word.
  const [wide, tall] = [0, 1]
    .map((axis) => extent(words.map((word) => word[axis])))
    .map(([low, high]) => high - low);
  const reach = families.length
    ? Math.max(1.75 * gap, 0.7 * Math.sqrt((wide * tall) / words.length))
    : Infinity;
  const around = words.map((word, c) =>
    [...words.keys()]
      .filter((other) => other !== c && between(word, words[other]) < 2 * reach)
      .sort((a, b) => between(word, words[a]) - between(word, words[b])),
  );
  const cells = words.map((word, c) =>
    cellOf(
      word,
      around[c].map((other) => words[other]),
      families.length ? ROUND.map(([x, y]) => [word[0] + reach * x, word[1] + reach * y]) : corners(FAR),
    ),
  );

  const familyOf = words.map(() => -1);
  families.forEach(({ members }, family) => members.forEach((c) => (familyOf[c] = family)));
  /** The edges of a cell that it shares with another family's, as lines. @param {number} c */
  const borderOf = (c) =>
    cells[c].flatMap((from, i) => {
      const to = cells[c][(i + 1) % cells[c].length];
      const middle = [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2];
      const beyond = around[c].find(
        (other) => between(middle, words[other]) < between(middle, words[c]) + 1e-6 * gap,
      );
      return beyond !== undefined && familyOf[beyond] > familyOf[c] ? [...from, ...to, NaN, NaN] : [];
    });

  const margin = families.length ? reach : 0.5 * gap;
  const spans = [0, 1].map((axis) => {
    const own = words.flatMap((word) => [word[axis] - margin, word[axis] + margin]);
    return extent([...own, ...rows.map(({ at }) => at[axis])]);
  });
  /** @type {Row[][]} */
  const rowsIn = words.map(() => []);
  for (const row of rows) rowsIn[row.predicted].push(row);
  return {
    gap,
    reach,
    cells,
    bounds: cells.map((own) => [0, 1].flatMap((axis) => extent(own.map((corner) => corner[axis])))),
    familyOf,
    rowsIn,
    borders: families.length ? [...words.keys()].map(borderOf) : [],
    middles: families.map(({ members }) => middleOf(members.map((c) => words[c]))),
    centre: spans.map(([low, high]) => (low + high) / 2),
    extent: spans.map(([low, high]) => high - low),
  };
}

/**
 * The point with the least sum of distances, by Weiszfeld's steps. A stray member does not move it.
 * @param {number[][]} points
 */
export function middleOf(points) {
  let middle = points[0].map(
    (_, axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length,
  );
  for (let step = 0; step < 6; step++) {
    const weights = points.map((point) => 1 / (between(point, middle) + 1e-3));
    const total = weights.reduce((sum, weight) => sum + weight);
    middle = middle.map(
      (_, axis) => points.reduce((sum, point, i) => sum + weights[i] * point[axis], 0) / total,
    );
  }
  return middle;
}
