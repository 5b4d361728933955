// What is hopeless about a frame, in plain words.

import { listed } from "../core/dom.js";
import { inHull } from "../drawing/geometry.js";
import { minus, size } from "../core/model.js";

// Words this close, as a share of the median length, overlap on screen.
const COINCIDE = 0.03;

export function warningsOf({ setup, node, code, edited }) {
  const names = setup.classes.map(({ name }) => name);
  if (!setup.canLearn) return ["Paint points of at least two classes, and the solver will start."];
  const warnings = [];
  if (node.reason === "collapsed" && !edited) {
    warnings.push("The embedding has collapsed: f carries every point to the same spot.");
  }
  const near = COINCIDE * code.map(size).sort((a, b) => a - b)[Math.floor(code.length / 2)];
  const coincides = code.map((word, a) =>
    code.some((other, b) => a !== b && size(minus(word, other)) <= near),
  );
  if (coincides.includes(true)) {
    warnings.push(
      `The words of ${listed(names.filter((_, c) => coincides[c]))} coincide, so their classes can hardly be told apart.`,
    );
  }
  if (setup.distance === "dot") {
    const buried = names.filter((_, c) => !coincides[c] && inHull(code[c], code.toSpliced(c, 1)));
    if (buried.length) {
      warnings.push(
        `${listed(buried)} can never win: with the dot product, a word must not lie between the others.`,
      );
    }
  }
  return warnings;
}
