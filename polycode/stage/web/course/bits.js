// @ts-check
// A received code word whose bits can be flipped, over the words that it is compared with.

import { element, setText } from "../core/dom.js";

/** @import { BitsScene } from "../core/messages.js" */
/** @import { Report } from "./scene.js" */

const signed = (/** @type {number} */ sign) => (sign > 0 ? "+1" : "−1");

export class BitBoard {
  /** A binary 1 for each flipped bit. */ flipped = 0;

  /**
   * @param {HTMLElement} parent
   * @param {BitsScene} scene
   * @param {Report} report
   */
  constructor(parent, scene, report) {
    this.scene = scene;
    this.report = report;
    this.decoded = element("p", { role: "status" });
    this.buttons = scene.words[0].map((_, bit) =>
      element("button", {
        title: `Flip bit ${bit + 1}`,
        onclick: () => this.#show(this.flipped ^ (1 << bit)),
      }),
    );
    this.body = element("tbody");
    const bits = this.buttons.map((button) => element("td", {}, button));
    const received = element("tr", {}, element("th", { scope: "row" }, "Received"), ...bits, element("td"));
    const table = element(
      "table",
      { ariaLabel: "The code words" },
      element("thead", {}, received),
      this.body,
    );
    const caption = element("p", { className: "pc-note" }, scene.caption);
    parent.append(element("div", { className: "pc-stage pc-bits" }, this.decoded, caption, table));
    this.#show(0);
  }

  demonstrate() {
    this.#show(this.scene.demonstration);
  }

  /** @param {number} flipped */
  #show(flipped) {
    const { words, states } = this.scene;
    const { tone, decoded, verdict } = states[(this.flipped = flipped)];
    const received = words[0].map((sign, bit) => ((flipped >> bit) & 1 ? -sign : sign));
    this.buttons.forEach((button, bit) => {
      setText(button, signed(received[bit]));
      button.ariaPressed = String(received[bit] !== words[0][bit]);
    });
    setText(this.decoded, decoded);
    this.decoded.className = `pc-box pc-${tone}`;
    const counts = words.map((word) => word.filter((sign, bit) => sign !== received[bit]).length);
    this.body.replaceChildren(
      ...counts.map((count, c) => this.#line(c, received, count, count === Math.min(...counts))),
    );
    this.report(verdict);
  }

  /**
   * @param {number} c
   * @param {number[]} received
   * @param {number} count How many of its bits differ.
   * @param {boolean} isNearest
   */
  #line(c, received, count, isNearest) {
    const { name, colour } = this.scene.classes[c];
    const long = (/** @type {string} */ text) => element("span", { className: "pc-long" }, text);
    const cells = this.scene.words[c].map((sign, bit) =>
      element("td", { className: sign === received[bit] ? "" : "pc-differs" }, signed(sign)),
    );
    const bar = element("i", { style: `width: ${(6 * count) / received.length}em; background: ${colour}` });
    const total = element(
      isNearest ? "b" : "span",
      {},
      `${count}`,
      long(count === 1 ? " differs" : " differ"),
    );
    if (isNearest) total.append(" ◀", long(" nearest"));
    const head = element("th", { scope: "row" }, c === 0 ? `${name} (true)` : name);
    return element("tr", {}, head, ...cells, element("td", {}, bar, total));
  }
}
