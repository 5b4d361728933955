// Cells, contours and hulls. Lines are flat lists x, y, x, y, ... with NaN between strokes.

import { clamp, dot, leastOf, minus, plus, size, unitAt } from "../core/model.js";

const HATCH_GAP = 3;

export const corners = ({ low, high }) => [low, [high[0], low[1]], high, [low[0], high[1]]];
/** @type {(box: { low: number[], high: number[] }, by: number) => { low: number[], high: number[] }} */
export const widened = ({ low, high }, by) => ({ low: plus(low, [by, by], -1), high: plus(high, [by, by]) });

/** @type {(centre: number[], radius: number, sides: number) => number[][]} Its last corner is its first. */
export const circle = (centre, radius, sides) =>
  Array.from({ length: sides + 1 }, (_, i) => plus(centre, unitAt((2 * Math.PI * i) / sides), radius));

/** @type {(a: number[], b: number[]) => number} Of two boxes, each a centre and half a width and height. */
export const overlap = (a, b) =>
  Math.max(a[2] + b[2] - Math.abs(a[0] - b[0]), 0) * Math.max(a[3] + b[3] - Math.abs(a[1] - b[1]), 0);

/** @type {(point: number[], polygon: number[][]) => boolean} The polygon may have any shape. */
export function isInside([x, y], polygon) {
  const crossings = polygon.filter(([ax, ay], i) => {
    const [bx, by] = polygon[(i + 1) % polygon.length];
    return ay > y !== by > y && x < ax + ((y - ay) / (by - ay)) * (bx - ax);
  });
  return crossings.length % 2 === 1;
}

export function distanceToSegment(point, from, to) {
  const [way, offset] = [minus(to, from), minus(point, from)];
  const share = clamp(dot(offset, way) / (dot(way, way) || 1), 0, 1);
  return size(plus(offset, way, -share));
}

export const closed = (polygon) => (polygon.length ? [...polygon.flat(), ...polygon[0], NaN, NaN] : []);

/** The part of a convex polygon where a linear function is 0 or more. */
export const clipped = (polygon, excess) =>
  polygon.flatMap((point, i, all) => {
    const next = all[(i + 1) % all.length];
    const [here, there] = [excess(point), excess(next)];
    const crossing = point.map((value, axis) => value + ((next[axis] - value) * here) / (here - there));
    return [...(here >= 0 ? [point] : []), ...(here >= 0 !== there >= 0 ? [crossing] : [])];
  });

/** The part of a box where class c leads all others by `lead`. Slopes are two-dimensional. */
export function cell(classes, c, lead, box) {
  let polygon = corners(box);
  classes.forEach((other, b) => {
    if (b === c) return;
    const normal = minus(classes[c].slope, other.slope);
    // The small extra leaves two equal words with no cell, not with the same one.
    const excess = (point) => dot(normal, point) + classes[c].offset - other.offset - lead - 1e-9;
    polygon = clipped(polygon, excess);
  });
  return polygon;
}

/** Lines between grid points with different labels. `share(p, q)` says how far from p to q. */
function borders(labels, share, [width, height], { low, high }, isFaint = () => false) {
  const [dx, dy] = [(high[0] - low[0]) / (width - 1), (high[1] - low[1]) / (height - 1)];
  const lines = [];
  for (let j = 0; j < height - 1; j++) {
    for (let i = 0; i < width - 1; i++) {
      const a = j * width + i;
      const b = a + 1;
      const c = a + width;
      const d = c + 1;
      if (labels[a] === labels[b] && labels[a] === labels[c] && labels[a] === labels[d]) continue;
      if ([a, b, c, d].every(isFaint)) continue;
      const cuts = [];
      if (labels[a] !== labels[b]) cuts.push([i + share(a, b), j]);
      if (labels[c] !== labels[d]) cuts.push([i + share(c, d), j + 1]);
      if (labels[a] !== labels[c]) cuts.push([i, j + share(a, c)]);
      if (labels[b] !== labels[d]) cuts.push([i + 1, j + share(b, d)]);
      const hub = cuts.length === 2 ? cuts.pop() : [i + 0.5, j + 0.5];
      for (const [x, y] of cuts) {
        lines.push(low[0] + x * dx, low[1] + y * dy, low[0] + hub[0] * dx, low[1] + hub[1] * dy, NaN, NaN);
      }
    }
  }
  return lines;
}

export function boundaries({ scores, winners, leads, k }, grid, box) {
  const share = (p, q) => {
    if (winners[p] < 0 || winners[q] < 0) return 0.5;
    const gap = (at) => scores[at * k + winners[p]] - scores[at * k + winners[q]];
    return gap(p) / (gap(p) - gap(q));
  };
  // Where all scores are nearly equal, the rounding of the samples would draw a scribble.
  return borders(winners, share, grid, box, (at) => leads[at] < 2e-4);
}

/** Likewise, where only the winners' leads are known. */
export const boundariesByLead = ({ winners, leads }, grid, box) =>
  borders(winners, (p, q) => leads[p] / (leads[p] + leads[q]) || 0.5, grid, box);

/** Diagonal strokes over where the values are above 0. `slant` is 1 for rising strokes, or else -1. */
export function hatching(values, slant, [width, height], { low, high }) {
  const [dx, dy] = [(high[0] - low[0]) / (width - 1), (high[1] - low[1]) / (height - 1)];
  const strokes = [];
  for (let first = -height; first < width + height; first += HATCH_GAP) {
    const isIn = (j, i = first + slant * j) => j < height && i >= 0 && i < width && values[j * width + i] > 0;
    const at = (j) => [low[0] + (first + slant * j) * dx, low[1] + j * dy];
    for (let j = 0; j < height; j++) {
      if (!isIn(j)) continue;
      const from = j;
      while (isIn(j + 1)) j++;
      strokes.push(...at(from - 0.5), ...at(j + 0.5), NaN, NaN);
    }
  }
  return strokes;
}

export function contour(values, level, grid, box) {
  const above = new Uint8Array(values.length);
  for (let i = 0; i < above.length; i++) above[i] = values[i] > level;
  return borders(above, (p, q) => (level - values[p]) / (values[q] - values[p]), grid, box);
}

/** Whether a point lies in the convex hull of others, by moving weight between them to reach it. */
export function inHull(point, others) {
  const spokes = others.map((other) => minus(other, point));
  const tolerance = 1e-6 * Math.max(...spokes.map(size));
  const weights = spokes.map((_, i) => (i === 0 ? 1 : 0));
  let nearest = spokes[0];
  for (let pass = 0; pass < 500 && size(nearest) > tolerance; pass++) {
    const along = spokes.map((spoke) => dot(spoke, nearest));
    const to = along.indexOf(Math.min(...along));
    if (along[to] > 0) return false;
    const from = leastOf(along.keys(), (i) => (weights[i] > 0 ? -along[i] : Infinity));
    const way = minus(spokes[to], spokes[from]);
    const moved = Math.min(weights[from], (along[from] - along[to]) / dot(way, way));
    weights[from] -= moved;
    weights[to] += moved;
    nearest = plus(nearest, way, moved);
  }
  return size(nearest) <= 1e3 * tolerance;
}
