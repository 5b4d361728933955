// Lemma 1 as two pictures: the plane of f, and the difference of distances along one chord.

import { fixed } from "../core/dom.js";
import { extent, flat, towards } from "../core/model.js";
import { contour } from "../drawing/geometry.js";
import { label, lines, points, raster } from "../drawing/marks.js";
import { FIRST_CLASSES, PROOF, SIGNS } from "../drawing/palette.js";
import { chordOutOfSet, chordUnderFunction, difference, HALF, lattice } from "./convexity.js";

const GRID = [161, 161];
const BOX = { low: [-HALF, -HALF], high: [HALF, HALF] };
const WORDS = [
  { name: "t", colour: FIRST_CLASSES[0], marker: "circle" },
  { name: "t′", colour: FIRST_CLASSES[1], marker: "square" },
];

function verdicts(distance, underFunction, outOfSet, isEmpty, tests) {
  const quadratic = ["dot", "squared", "mahalanobis"].includes(distance);
  let ofFunction = "No chord in view shows a failure. The words may coincide.";
  if (quadratic)
    ofFunction = "It is convex, because the terms in f alone cancel, and what is left is linear in f.";
  if (underFunction)
    ofFunction = `It is not convex. On one chord, g lies ${fixed(underFunction.excess)} above the straight line between its ends.`;
  let ofSet =
    "It is convex, as far as a search of chords in view can tell. Try other words, or a smaller margin.";
  if (quadratic) ofSet = "It is a half-plane, and so convex.";
  if (distance === "l2")
    ofSet = "It is one side of a hyperbola, and so convex. With the plain distance, only the function fails.";
  if (outOfSet)
    ofSet =
      "It is not convex. Both ends of the chord meet the margin, and the marked point between them does not.";
  if (outOfSet && tests !== "set") ofSet = "It is not convex. Draw a chord against the set to see why.";
  if (isEmpty) ofSet = "No f in view meets the margin. Move the words apart, or lower the margin.";
  return { ofFunction, ofSet };
}

export function lemmaPictures({ distance, words, margin, tests }, theme) {
  const g = difference(distance, words);
  const values = Float64Array.from(lattice(GRID[0], HALF), g);
  const [least, most] = extent(values);
  const reach = Math.max(-least, most, 1e-9);
  const [underFunction, outOfSet] = [chordUnderFunction(g), chordOutOfSet(g, margin)];
  const proof = tests === "set" ? outOfSet : underFunction;
  const { a, b, share } = proof ?? { a: [-2.5, -1.5], b: [2.5, 2] };
  const colour = proof ? PROOF : theme.text;
  const along = (share) => [share, g(towards(a, b, share))];
  const failure = (at) => points(at, { colour, marker: "diamond" }, 12);

  const plane = {
    axes: { ...BOX, titles: ["f₁", "f₂"] },
    caption:
      "A point that f carries into the blue area meets its margin. Elsewhere, darker means a larger g.",
    marks: flat(
      raster(
        GRID,
        BOX,
        [WORDS[0].colour, SIGNS[0]],
        (i) => (values[i] <= -margin ? 0 : 1),
        (i) => (values[i] <= -margin ? 0.35 : (0.3 * (values[i] + margin)) / (reach + margin)),
      ),
      [-3, -2, -1, 0, 1, 2, 3].map((n) =>
        lines(contour(values, (n * reach) / 3.7 + 1e-9, GRID, BOX), theme.text, { width: 0.6, alpha: 0.35 }),
      ),
      lines(contour(values, -margin, GRID, BOX), WORDS[0].colour, { width: 2 }),
      lines([...a, ...b], colour, { width: 2, dashed: !proof }),
      points([...a, ...b], { colour }, 8),
      label([a[0], a[1] + (a[1] > 0 ? -0.22 : 0.22)], "start", colour),
      proof && failure(towards(a, b, share)),
      words.map((word, c) => [
        points(word, WORDS[c], 19, { outline: theme.text }),
        label([word[0], word[1] - 0.32], WORDS[c].name, theme.text, { size: 16, bold: true }),
      ]),
    ),
  };

  const curve = Array.from({ length: 201 }, (_, i) => along(i / 200));
  const [low, high] = extent([...curve.map(([, value]) => value), -margin]);
  const room = 0.15 * (high - low) || 1;
  const profile = {
    axes: { low: [-0.1, low - 1.5 * room], high: [1.02, high + room], titles: ["along the chord", "g"] },
    caption: "The solid curve is g along the chord. If g is convex, it never rises above the dashed line.",
    marks: flat(
      lines([-0.1, -margin, 1.02, -margin], WORDS[0].colour, { width: 2 }),
      lines([...along(0), ...along(1)], theme.text, { dashed: true }),
      lines(curve.flat(), colour, { width: 2.5 }),
      points([...along(0), ...along(1)], { colour }, 8),
      proof && failure(along(share)),
    ),
  };
  const said = verdicts(distance, underFunction, outOfSet, least > -margin, tests);
  return { plane, profile, proof, underFunction, ...said };
}
