import assert from "node:assert/strict";
import { test } from "node:test";

import { affine, decide, frameOf, judge, landing, margin } from "../../../polycode/stage/web/core/model.js";
import { boundaries, cell, contour, inHull } from "../../../polycode/stage/web/drawing/geometry.js";
import {
  chordOutOfSet,
  chordUnderFunction,
  difference,
} from "../../../polycode/stage/web/pictures/convexity.js";

const near = (found, expected, within = 1e-9) =>
  [...found].forEach((value, i) =>
    assert.ok(Math.abs(value - expected[i]) < within, `${found} ≠ ${expected}`),
  );
const BOX = { low: [-1, -1], high: [1, 1] };
const WORDS = [
  [1, 0],
  [-1, 0],
  [0, 2],
];

test("Euclidean scores choose the nearest word, and equal scores tie", () => {
  const found = decide([0.9, 0, 0, 1.5, 0, -1], affine(WORDS, "euclidean"));
  assert.deepEqual([...found.winners], [0, 2, -1]);
  near([margin(found, 0, 0), margin(found, 0, 1)], [1.9 ** 2 - 0.1 ** 2, 0.1 ** 2 - 1.9 ** 2]);
});

test("a frame sums f from its fields, and prices a moved code as J does", () => {
  const field = (rows, grid) => ({ rows, grid, unit: 0.5 });
  const node = {
    fields: [field([1, -1, 0.25], [-2, 2, -2, 2]), field([0, 0, 1], [-2, -2, 2, 2])],
    weights: [1, 0, 0, 1],
    objective: [2, 0, 0],
  };
  const setup = {
    labels: [0, 1, 0],
    heldOut: [0, 0, 1],
    costs: [3, 3, 0],
    length: 2,
    grid: [2, 2],
    box: BOX,
    distance: "dot",
  };
  const frame = frameOf(setup, node, [
    [0.25, 0],
    [-0.5, 0],
  ]);
  near(frame.margins, [0.75, 0.75, 0.1875]);
  near(frame.objective, [2, 0.3125, 1.5]);
  assert.deepEqual(frame.held, { wrong: 0, count: 1 });
  near(landing(frame, [0.3, -0.6]), [0.3, -0.6]);
});

test("with grades, a margin is that of the point's worst pair, and an unknown grade asks nothing", () => {
  const grades = [
    [1, 1, 0],
    [2, 0, 1],
    [1, null, 0],
  ];
  const setup = { labels: [0, 0, 0], heldOut: [0, 0, 0], costs: [0, 0, 0], distance: "dot", grades };
  // The scores of each point are 2, −2 and 1.
  const { margins, training } = judge(setup, [2, 0.5, 2, 0.5, 2, 0.5], WORDS);
  near(margins, [-3, 1, 1]);
  assert.equal(training.wrong, 1);
});

test("a cell with margin 1 starts at 1 over the words' distance", () => {
  const corners = cell(affine(WORDS.slice(0, 2), "dot"), 0, 1, BOX);
  near([Math.min(...corners.map(([x]) => x))], [0.5], 1e-6);
  assert.deepEqual(cell(affine([WORDS[0], WORDS[0]], "dot"), 0, 0, BOX), []);
});

test("contours and boundaries are placed between grid points", () => {
  near(contour([0, 4, 0, 4], 1, [2, 2], BOX).slice(0, 4), [-0.5, -1, -0.5, 1]);
  const regions = decide([-3, 0, 1, 0, -3, 0, 1, 0], affine(WORDS.slice(0, 2), "dot"));
  near(boundaries(regions, [2, 2], BOX).slice(0, 4), [0.5, -1, 0.5, 1]);
});

test("the hull holds its inside and its edges", () => {
  assert.deepEqual(
    [
      [0, 1],
      [0, 0],
      [0, -0.01],
      [0.6, 1],
    ].map((point) => inHull(point, WORDS)),
    [true, true, false, false],
  );
});

test("only quadratic distances have no chord against them", () => {
  const g = (distance) =>
    difference(distance, [
      [-1, -0.6],
      [1, 0.7],
    ]);
  for (const name of ["dot", "squared", "mahalanobis"]) assert.equal(chordUnderFunction(g(name)), null);
  for (const name of ["l1", "l2", "linf"]) assert.ok(chordUnderFunction(g(name)).excess > 0.1);
  assert.equal(chordOutOfSet(g("l2"), 0.5), null);
});
