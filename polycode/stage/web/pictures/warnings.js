// What is hopeless about a frame, in plain words.

import { listed } from "../core/dom.js";
import { flat, gapOf, size } from "../core/model.js";
import { inHull } from "../drawing/geometry.js";

// Words this close, as a share of the median length, overlap on screen.
const COINCIDE = 0.03;

export function warningsOf({ setup, node, code, edited }) {
  if (!setup.canLearn) return ["Paint points of at least two classes, and the solver will start."];
  const names = setup.classes.map(({ name }) => name);
  const near = COINCIDE * code.map(size).sort((a, b) => a - b)[Math.floor(code.length / 2)];
  const coincides = code.map((word, a) => code.some((other, b) => a !== b && gapOf(word, other) <= near));
  const isBuried = (c) => setup.distance === "dot" && !coincides[c] && inHull(code[c], code.toSpliced(c, 1));
  const [twins, buried] = [names.filter((_, c) => coincides[c]), names.filter((_, c) => isBuried(c))];
  const hasCollapsed = node.reason === "collapsed" && !edited;
  return flat(
    hasCollapsed && "The embedding has collapsed: f carries every point to the same spot.",
    twins.length && `The words of ${listed(twins)} coincide, so their classes can hardly be told apart.`,
    buried.length &&
      `${listed(buried)} can never win: with the dot product, a word must not lie between the others.`,
  );
}
