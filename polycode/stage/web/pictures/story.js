// @ts-check
// What the run has come to for the code, and what to try next. Each sentence rests on its own numbers.

import { fixed, percent } from "../core/dom.js";
import { fixedCodeError } from "../core/model.js";
import { turnOf } from "./timeline.js";

/** @import { Frame, StageView } from "../core/part.js" */

// From this test error on, a fixed code has plainly failed. Up to the second, it leaves little to gain.
const [POOR, GOOD] = [0.25, 0.05];
// Learning the code has helped if at most this share of the error is left.
const HELPED = 0.85;

/** @type {(frame: Frame) => boolean} */
const wordsCanMove = ({ setup, node }) =>
  setup.canLearn && setup.learnCode && node.pins.length < node.code.length;

/**
 * Whether f has just been learned for words that do not suit it, and that the solver could move.
 * @param {Frame} frame
 */
export const isPoorStart = (frame) =>
  frame.node.kind === "embedding" &&
  !frame.edited &&
  !frame.setup.grades &&
  wordsCanMove(frame) &&
  frame.testError >= POOR &&
  frame.testError === fixedCodeError(frame.setup, frame.node);

/**
 * Whether taking turns has come to an end, or a turn of the words has gained nothing.
 * @param {Frame} frame
 */
export function isStalled(frame) {
  const { node, setup } = frame;
  if (!wordsCanMove(frame) || frame.edited) return false;
  if (node.kind === "stopped") return turnOf(node) !== "joint" && node.reason !== "collapsed";
  return node.kind === "code" && node.parent.total - node.total < setup.tolerance * node.total;
}

/**
 * Why these words serve f about as well as any others, if there is a plain reason.
 * @param {Frame} frame
 * @param {number} fixedError
 */
function whyWordsMatterLittle({ setup: { learner, length, classes } }, fixedError) {
  if (learner === "linear" && length >= classes.length - 1)
    return `With only ${classes.length} classes and a code of length ${length}, a linear f can aim at almost any words.`;
  if (learner !== "linear")
    return "This f can bend to almost any words, so the code matters less than with a linear f.";
  return fixedError <= GOOD ? "These words already suited the data, as scrambled ones would not." : undefined;
}

/**
 * What a finished run did for the error, and why if that is little.
 * @param {Frame} frame
 */
function outcome(frame) {
  const [before, now] = [fixedCodeError(frame.setup, frame.node), frame.testError];
  if (before === undefined || !wordsCanMove(frame) || Number.isNaN(now)) return undefined;
  const measure = frame.setup.grades ? "the share of test pairs out of order" : "the test error";
  const change =
    before === now
      ? `left ${measure} at ${percent(now)}`
      : `took ${measure} from ${percent(before)} to ${percent(now)}`;
  const why =
    whyWordsMatterLittle(frame, before) ??
    "The words were already about as good as any that the solver could find nearby.";
  return { text: `Learning the code ${change}.`, whyNoGain: now < HELPED * before ? "" : why };
}

/** @param {StageView} stage */
function whileHeld({ frame: { total }, draft, hasServer, handBusy, follows }) {
  if (follows) return "While you hold the word, f is learned again and again for the words as they are.";
  const held =
    !hasServer && !handBusy ? "Learning f again needs the full app, so here" : "While you hold the word,";
  const before = draft?.node.total;
  return `${held} f stays as it is, and the cost ${total > before ? "rises" : "falls"} from ${fixed(before)} to ${fixed(total)}.`;
}

/**
 * The sentence at the end of a run or at a stall, and the way on.
 * @param {StageView} stage
 * @returns {string[] | undefined}
 */
function ending({ frame, hasServer, canRefine }) {
  const { node, setup } = frame;
  const result = node.kind === "stopped" ? outcome(frame) : undefined;
  if (isStalled(frame) && canRefine && setup.norm === "2") {
    const why = result?.whyNoGain ?? "";
    return [node.sentence, `${why} Press “Move both at once” to go on.`.trim()];
  }
  if (!result || node.reason !== "settled") return undefined;
  const next = hasServer
    ? "Drag a word to see f follow it, or press Scramble to start from other words."
    : "";
  return [result.text, result.whyNoGain || next];
}

/**
 * The sentence once f is learned for words that the solver may move next.
 * @param {StageView} stage
 * @returns {string[] | undefined}
 */
function beginning({ frame, hasServer }) {
  const { node, setup, testError } = frame;
  if (isPoorStart(frame))
    return [
      `With the code words held where they are, f gets ${percent(testError)} of the test points wrong.`,
      "Press Play to let the words find better places, or drag them there yourself.",
    ];
  if (node.kind !== "embedding" || node.reason === "collapsed" || !setup.learnCode || !hasServer) return;
  const isFirst = setup.learner === "linear" && node.round === 1;
  const why = isFirst && whyWordsMatterLittle(frame, testError);
  return [
    node.sentence,
    why || "Drag a word to see f learned again, or press Play to let the words move too.",
  ];
}

/**
 * @param {StageView} stage
 * @returns {string[]} The sentence, and an invitation to go with it.
 */
export function storyOf(stage) {
  const { frame, layout, mode, player } = stage;
  const { node, setup } = frame;
  if (frame.edited) return [whileHeld(stage), ""];
  const own = layout.sentence?.(stage);
  if (own || mode.isLesson || !setup.canLearn) return [own ?? node.sentence, ""];
  const isEmpty = !node.parent && !node.fields.length;
  const [sentence, invitation] = isEmpty
    ? [node.sentence, `${setup.caption} Press Play to begin.`]
    : (ending(stage) ?? beginning(stage) ?? [node.sentence, ""]);
  return [sentence, mode.presenting || player.busy ? "" : invitation];
}
