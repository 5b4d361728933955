// @ts-check
// A received code word whose bits can be flipped, over the words that it is compared with.

import { element, partsOf, setChildren, setText } from "../core/dom.js";

/** @import { BoardMessage, BoardRow } from "../core/messages.js" */

const MARKUP = `
<p data-part="decoding" role="status"></p>
<p data-part="about" class="pc-note">Each bit is one learner's answer. Click one to make it wrong, or right again.
  <span data-part="aboutWords">A word is yellow where it differs from the answers.</span></p>
<div data-part="board"><table aria-label="The code words">
  <thead><tr data-part="received"><th scope="row">Received</th></tr></thead><tbody data-part="words"></tbody>
</table></div>`;

const signed = (/** @type {number} */ sign) => (sign > 0 ? "+1" : "−1");

export class BitBoard {
  /** @type {HTMLButtonElement[]} */ #buttons = [];

  /**
   * @param {HTMLElement} parent
   * @param {(bit: number) => void} flip
   */
  constructor(parent, flip) {
    this.flip = flip;
    this.root = element("div", { className: "pc-stage pc-bits", innerHTML: MARKUP, hidden: true });
    this.ui = partsOf(this.root);
    parent.append(this.root);
  }

  /** @param {BoardMessage} board */
  show({ sent, flipped, decoding, rows }) {
    const { ui } = this;
    const received = sent.map((sign, bit) => (flipped.includes(bit) ? -sign : sign));
    if (this.#buttons.length !== sent.length) {
      this.#buttons = sent.map((_, bit) =>
        element("button", { title: `Flip bit ${bit + 1}`, onclick: () => this.flip(bit) }),
      );
      const cells = this.#buttons.map((button) => element("td", {}, button));
      setChildren(ui.received, ui.received.firstChild, cells, element("td"));
    }
    this.#buttons.forEach((button, bit) => {
      setText(button, signed(received[bit]));
      button.ariaPressed = String(flipped.includes(bit));
    });
    setText(ui.decoding, decoding.text);
    ui.decoding.className = `pc-box pc-${decoding.tone}`;
    this.root.hidden = false;
    ui.about.hidden = ui.board.hidden = !sent.length;
    ui.aboutWords.hidden = !rows.length;
    const counts = rows.map(({ word }) => word.filter((sign, bit) => sign !== received[bit]).length);
    const least = Math.min(...counts);
    ui.words.replaceChildren(...rows.map((row, c) => line(row, received, counts[c], counts[c] === least)));
  }
}

/**
 * @param {BoardRow} row
 * @param {number[]} received
 * @param {number} count How many of its bits differ.
 * @param {boolean} isNearest
 */
function line({ name, colour, word }, received, count, isNearest) {
  const long = (/** @type {string} */ text) => element("span", { className: "pc-long" }, text);
  const cells = word.map((sign, bit) =>
    element("td", { className: sign === received[bit] ? "" : "pc-differs" }, signed(sign)),
  );
  const bar = element("i", { style: `width: ${(6 * count) / received.length}em; background: ${colour}` });
  const total = element(isNearest ? "b" : "span", {}, `${count}`, long(count === 1 ? " differs" : " differ"));
  if (isNearest) total.append(" ◀", long(" nearest"));
  return element("tr", {}, element("th", { scope: "row" }, name), ...cells, element("td", {}, bar, total));
}
