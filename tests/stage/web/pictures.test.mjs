import assert from "node:assert/strict";
import { test } from "node:test";

import { csvOf } from "../../../polycode/stage/web/core/csv.js";
import { claimsOf, ratesOf } from "../../../polycode/stage/web/core/map-chart.js";
import { plus } from "../../../polycode/stage/web/core/model.js";
import { distanceToSegment, isInside, overlap } from "../../../polycode/stage/web/drawing/geometry.js";
import { mapPicture } from "../../../polycode/stage/web/pictures/class-map.js";
import { lattice } from "../../../polycode/stage/web/pictures/convexity.js";
import { classAlong } from "../../../polycode/stage/web/pictures/learners.js";
import { geometryOf } from "../../../polycode/stage/web/pictures/map-cells.js";
import { heightScale, turnOf } from "../../../polycode/stage/web/pictures/timeline.js";

test("the timeline keeps the order of costs, and gives room to a long, slow descent", () => {
  const totals = [400, 200, 90, 40, ...Array.from({ length: 60 }, (_, i) => 26 - i / 100)];
  const { heightOf, totalAt } = heightScale(totals);
  const heights = totals.map(heightOf);
  assert.deepEqual([heights[0], heights.at(-1)], [1, 0]);
  assert.ok(heights.every((height, i) => i === 0 || height < heights[i - 1]));
  assert.ok(heights[4] > 0.25);
  for (const total of [400, 123, 25.5]) assert.ok(Math.abs(totalAt(heightOf(total)) - total) < 1e-9);
});

test("a run with one cost has a flat timeline", () => {
  const { heightOf, totalAt, isFlat } = heightScale([7, 7]);
  assert.deepEqual([heightOf(7), totalAt(1), isFlat], [1, 7, true]);
});

test("joint descent counts as both turns only once it moves the words", () => {
  const start = { kind: "start", code: [[1], [-1]], parent: null };
  const held = { kind: "joint", code: start.code, parent: start };
  const moved = { kind: "joint", code: [[2], [-1]], parent: held };
  const steps = [start, held, moved, { kind: "stopped", parent: moved }, { kind: "rescaled" }];
  assert.deepEqual(steps.map(turnOf), [null, "embedding", "joint", "joint", "code"]);
});

test("a push takes the colour of the word that lies its way from the middle", () => {
  const words = [
    [11, 10],
    [10, 14],
    [9, 9],
  ];
  assert.deepEqual([classAlong(words, [1, -1]), classAlong(words, [0, 1])], [0, 1]);
  assert.equal(classAlong([[0], [5], [1]], [1]), 1);
});

test("a lasso may be concave, and a line ends at its words", () => {
  const hook = [
    [0, 0],
    [4, 0],
    [4, 4],
    [3, 4],
    [3, 1],
    [0, 1],
  ];
  assert.deepEqual(
    [
      [1, 0.5],
      [3.5, 3],
      [1, 3],
    ].map((at) => isInside(at, hook)),
    [true, true, false],
  );
  assert.deepEqual(
    [
      [1, 2],
      [7, 4],
    ].map((at) => distanceToSegment(at, [0, 0], [4, 0])),
    [2, 5],
  );
});

test("downloaded text stays text in a spreadsheet", () => {
  assert.equal(csvOf([["=1+1", 'a,"b"', "-3", -3, null, "@x"]]), `\ufeff'=1+1,"a,""b""",-3,-3,,'@x\n`);
});

test("a class's claims are its column of the confusion matrix", () => {
  // The matrix is [[7, 2, 0], [1, 5, 4], [0, 3, 0]].
  const classes = [{ right: 7 }, { right: 5 }, { right: 0 }];
  const links = [
    { classes: [0, 1], counts: [2, 1] },
    { classes: [1, 2], counts: [4, 3] },
  ];
  assert.deepEqual(
    classes.map((_, c) => claimsOf({ classes, links }, c)),
    [8, 10, 4],
  );
});

test("with several labels a row, a class's figures are not called recall and precision", () => {
  const classes = [
    { right: 6, count: 8 },
    { right: 0, count: 4 },
  ];
  const links = [{ classes: [0, 1], counts: [2, 4] }];
  const [plain, graded] = [false, true].map((graded) => ratesOf({ classes, links, graded }));
  assert.deepEqual([plain.name, plain.of(0)], ["recall and precision", [0.75, 0.6]]);
  assert.doesNotMatch(graded.name, /recall|precision/);
  assert.deepEqual(graded.of(0), [0.75]);
});

test("wherever a row lies, no name on the map covers the number of its question", () => {
  const ruler = { measureText: (text) => ({ width: 8 * text.length }) };
  globalThis.document = { fonts: {}, createElement: () => ({ append() {}, getContext: () => ruler }) };
  const classes = [-1, 1].map((x) => ({
    name: `at ${x}`,
    word: [x, 0],
    colour: "#000000",
    marker: "circle",
  }));
  const chart = { classes, rows: [], links: [] };
  const subject = { chart, geometry: geometryOf(chart), view: { centre: [0, 0], zoom: 1 }, choice: {} };
  for (const at of lattice(9, 0.3)) {
    const questions = [{ asked: 3, at: plus(at, classes[0].word) }];
    const { overlay } = mapPicture({ ...subject, questions }, { width: 600, height: 400 }, {});
    const number = overlay.at(-1);
    assert.equal(number.text, "3");
    assert.deepEqual(
      overlay.slice(0, 2).map(({ box }) => overlap(box, number.box)),
      [0, 0],
    );
  }
});
