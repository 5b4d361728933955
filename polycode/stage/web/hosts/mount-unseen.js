// @ts-check
// Puts the map with a class that has no rows in a Streamlit component.

import { UnseenMap } from "../controls/unseen-view.js";

/** @import { UnseenMessage, WordDrop } from "../core/messages.js" */

/**
 * @param {HTMLElement} parent
 * @param {(drop: WordDrop) => void} send
 * @param {UnseenMessage} reply
 */
export function mount(parent, send, reply) {
  const view = /** @type {any} */ (parent.querySelector(".pc-unseen"))?.unseenMap ?? new UnseenMap(parent);
  view.send = send;
  view.show(reply);
}
