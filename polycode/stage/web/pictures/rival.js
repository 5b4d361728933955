// @ts-check
// A classic method's regions on the same points, and what is said about them.

import { listed, percent } from "../core/dom.js";
import { leastOf } from "../core/model.js";
import { boundariesByLead, contour, hatching } from "../drawing/geometry.js";
import { lines, regionRaster, rowMarks } from "../drawing/marks.js";
import { inputPicture } from "./input.js";

/** @import { RivalName } from "../core/messages.js" */
/** @import { Frame, Picturing, StageView } from "../core/part.js" */

/** @type {Record<RivalName, { title: string, short: string, method: (learner: string) => string }>} */
export const RIVALS = {
  "one-vs-rest": {
    title: "One-vs-rest",
    short: "One-vs-rest",
    method: (learner) => `For each class, ${learner} answers “Is it mine?”, and the surest answer wins.`,
  },
  "one-vs-one": {
    title: "One-vs-one",
    short: "One-vs-one",
    method: (learner) => `For each pair of classes, ${learner} casts a vote.`,
  },
  softmax: {
    title: "Softmax regression",
    short: "Softmax",
    method: () => "Each class has a linear score of its own, and all the scores are learned together.",
  },
};

/** @type {Record<string, { slants: number[], meaning: string }>} */
const DOUBTS = {
  none: { slants: [1], meaning: "In the hatching, all say no." },
  several: { slants: [1, -1], meaning: "In the mesh, several say yes." },
  tied: {
    slants: [1, -1],
    meaning: "Within the bold lines the votes tie, and the sums of the margins decide.",
  },
};

/** The fitted method on show, if it has arrived. @param {StageView} stage */
const rivalOf = ({ run, look }) => run.rivals.get(look.rival);

/**
 * They are the same from frame to frame, but for the colour of the lines.
 * @param {any} rival
 * @param {any} setup
 */
function shapesOf(rival, { grid, box, classes }) {
  /** @type {Array<{ kind: string, values: Float32Array }>} */
  const doubts = rival.doubts.filter((/** @type {any} */ { values }) =>
    values.some((/** @type {number} */ value) => value > 0),
  );
  return {
    regions: regionRaster(grid, box, classes, rival),
    borders: boundariesByLead(rival, grid, box),
    outlines: doubts.flatMap(({ values }) => contour(values, 0, grid, box)),
    hatches: doubts.flatMap(({ kind, values }) =>
      DOUBTS[kind].slants.flatMap((slant) => hatching(values, slant, grid, box)),
    ),
    meanings: doubts.map(({ kind }) => DOUBTS[kind].meaning),
  };
}

/** @type {Picturing} */
export function rivalPicture(stage, size, look) {
  const { shown, theme, run } = stage;
  const rival = rivalOf(stage);
  /** @param {Frame} frame */
  const view = (frame) => {
    const rows = rowMarks(frame, frame.setup.positions, { ...look, duals: false });
    const progress = Math.floor(100 * run.rivalProgress);
    if (!rival) return { marks: rows, caption: `It is being fitted, and is ${progress}% done.` };
    const { regions, borders, outlines, hatches, meanings } = (rival.shapes ??= shapesOf(rival, run.setup));
    return {
      marks: [
        regions,
        lines(hatches, theme.text, { alpha: 0.2 }),
        lines(outlines, theme.text, rival.name === "one-vs-one" ? { width: 2 } : { alpha: 0.3 }),
        lines(borders, theme.text, { alpha: 0.55 }),
        ...rows,
      ],
      caption: [RIVALS[/** @type {RivalName} */ (rival.name)].method(rival.learner), ...meanings].join(" "),
    };
  };
  const own = { ...look, show: "rival", bend: false, learner: undefined };
  const picture = inputPicture(shown, size, own, theme, { rival: view });
  // The picture beside it says what the slice leaves out.
  return { ...picture, caption: picture.caption.slice(run.setup.note.length).trim() };
}

/**
 * @param {any} rival
 * @param {any} setup
 * @param {(row: number) => boolean} isCounted
 */
function shareWrong({ predicted }, { labels }, isCounted) {
  const rows = [...labels.keys()].filter(isCounted);
  return rows.filter((i) => predicted[i] !== labels[i]).length / rows.length;
}

/**
 * Of the classes whose learners hardly ever say yes, and what the worst of them loses by it.
 * @param {any} rival
 * @param {any} setup
 */
function masking(rival, setup) {
  /** @type {Array<{ name: string, won: number }>} */
  const silent = rival.silent.map((/** @type {number} */ c) => ({
    name: setup.classes[c].name,
    won: 1 - shareWrong(rival, setup, (i) => setup.labels[i] === c),
  }));
  const worst = leastOf(silent, ({ won }) => won) ?? silent[0];
  if (!worst) return "";
  const names = listed(silent.map(({ name }) => name));
  const cause =
    silent.length > 1
      ? `The learners of ${names} fail to cut their classes off from the rest, and hardly ever say yes.`
      : `The learner of ${names} fails to cut its class off from the rest, and hardly ever says yes.`;
  return worst.won < 0.75
    ? `${cause} ${worst.name} is masked, and wins only ${percent(worst.won)} of its own points.`
    : cause;
}

/**
 * How the method on show does beside our model.
 * @param {StageView} stage
 * @returns {string | undefined}
 */
export function rivalSentence(stage) {
  const { setup, node, testError } = stage.frame;
  const rival = rivalOf(stage);
  if (!rival) return undefined;
  const { title } = RIVALS[/** @type {RivalName} */ (rival.name)];
  const error = shareWrong(rival, setup, (i) => setup.heldOut[i]);
  if (Number.isNaN(error)) return masking(rival, setup) || undefined;
  const ours = node.fields.length ? `, and our model now gets ${percent(testError)} wrong` : "";
  return `${title} gets ${percent(error)} of the test points wrong${ours}. ${masking(rival, setup)}`.trim();
}
