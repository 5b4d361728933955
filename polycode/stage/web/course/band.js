// @ts-check
// Measures a drag of the first two words, as lessons/margin.py does in the app.

import { gapOf, TIE } from "../core/model.js";
import { feedbackOf, NO_FEEDBACK } from "./scene.js";

/** @import { Feedback } from "../core/messages.js" */
/** @import { Frame } from "../core/part.js" */

/** @param {Frame} frame */
function measured({ code, margins, setup }) {
  const short = margins.filter((margin, i) => !setup.heldOut[i] && margin < 1 - TIE).length;
  return { gap: gapOf(code[0], code[1]), short };
}

/**
 * @param {Feedback} texts
 * @param {Frame} opening
 * @param {Frame} frame
 * @returns {Feedback}
 */
export function bandFeedback(texts, opening, frame) {
  if (!frame.edited) return NO_FEEDBACK;
  const [first, now] = [opening, frame].map(measured);
  const values = {
    goal: (first.gap / 2).toFixed(2),
    first_gap: first.gap.toFixed(2),
    first_width: (2 / first.gap).toFixed(2),
    first_short: first.short,
    gap: now.gap.toFixed(2),
    width: (2 / now.gap).toFixed(2),
    short: now.short,
  };
  return feedbackOf(texts, values, now.gap > 0 && now.gap <= first.gap / 2);
}
