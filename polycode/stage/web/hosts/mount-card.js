// @ts-check
// Puts a slide's words in a Streamlit component. It sends back the student's choice.

import { Card } from "../course/card.js";

/** @import { SlideChoice, SlideState } from "../core/messages.js" */

/** @type {WeakMap<HTMLElement, { card: Card, send: (choice: SlideChoice) => void }>} */
const mounted = new WeakMap();

/**
 * @param {HTMLElement} parent
 * @param {(choice: SlideChoice) => void} send
 * @param {SlideState} state
 */
export function mount(parent, send, state) {
  let card = mounted.get(parent)?.card;
  if (!card || JSON.stringify(card.card) !== JSON.stringify(state.card)) {
    card?.root.remove();
    card = new Card(state.card, (prediction) =>
      mounted.get(parent)?.send({ id: String(Math.random()), prediction }),
    );
    parent.append(card.root);
  }
  mounted.set(parent, { card, send });
  card.show(state);
}
