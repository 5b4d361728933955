// @ts-check
// What the scenes of an exported course have in common.

/** @import { Feedback } from "../core/messages.js" */

/** @typedef {(verdict: Feedback) => void} Report A scene calls it whenever its state may have changed. */

/**
 * @typedef {object} Scene
 * @property {() => void} [demonstrate] Do the task for the student.
 * @property {HTMLElement} [control] It stands in the card.
 * @property {string} [limit] Says what the full app could do here, and this page cannot.
 * @property {(presenting: boolean) => void} [present]
 * @property {() => void} [retire]
 */

/** @type {Feedback} */
export const NO_VERDICT = { finding: "", advice: "" };

/**
 * Fill in a text's `{names}`, as Python's `format` does in the app.
 * @param {string} text
 * @param {Record<string, string | number>} values
 */
export const filled = (text, values) => text.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
