// @ts-check
// What the scenes of a lesson have in common.

/** @import { Feedback } from "../core/messages.js" */
/** @import { View } from "../core/view.js" */

/** @typedef {(feedback: Feedback) => void} Report A scene calls it whenever its state may have changed. */

/**
 * @typedef {object} Scene
 * @property {Promise<unknown>} [opened] Settles once its picture has arrived.
 * @property {() => void} [demonstrate] Do the task for the student.
 * @property {boolean} [isResumed] Whether it opens as the reader left it.
 * @property {HTMLElement} [control] It stands in the card.
 * @property {string} [limit] Says what the full app could do here, and this page cannot.
 * @property {{ name: string, open: () => void }} [fullPage] The page of the app that takes it further.
 * @property {() => number} [state] What that page must be told, if the server does not hold it.
 * @property {View} [view] It is retired when the slide goes.
 */

/** @typedef {(parent: HTMLElement, report: Report, presenting: boolean) => Scene} Opener */

/** @type {Feedback} */
export const NO_FEEDBACK = { finding: "", advice: "" };

/**
 * Fill in a text's `{names}`, as Python's `format` does in the app.
 * @param {string} text
 * @param {Record<string, string | number>} values
 */
const filled = (text, values) => text.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));

/** @type {(texts: Feedback, values: Record<string, string | number>, isDone: boolean) => Feedback} */
export const feedbackOf = ({ finding, advice }, values, isDone) =>
  isDone ? { finding: filled(finding, values), advice: "" } : { finding: "", advice: filled(advice, values) };
