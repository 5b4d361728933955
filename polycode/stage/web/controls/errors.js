// @ts-check
// The error on the test points, beside what it was while the code was held fixed.

import { percent, setText } from "../core/dom.js";
import { fixedCodeError } from "../core/model.js";

/** @import { StageActions, StageView } from "../core/part.js" */

/** @type {(name: string, number: string, part: string) => string} */
const line = (name, number, part) =>
  `<span data-part="${part}" class="pc-error"><span>${name}</span><i></i><b data-part="${number}"></b></span>`;

export const ERRORS = `<span data-part="errors" class="pc-errors"><span data-part="errorName"></span>
  ${line("code held fixed", "fixedError", "fixedCode")}${line("now", "heldError", "presentCode")}</span>`;

export class Errors {
  /** @type {unknown} */ #drawn;

  /** @param {StageView & StageActions} stage */
  constructor(stage) {
    this.stage = stage;
  }

  draw() {
    const { ui, shown, draft } = this.stage;
    if (shown === this.#drawn) return;
    this.#drawn = shown;
    const { held, setup, node, testError } = shown;
    setText(ui.errorName, setup.grades ? "Test pairs out of order" : "Test error");
    // Before anything is learned every score ties, and 100% would say nothing about a model.
    const present = node.fields.length || node.reason ? testError : NaN;
    const fixed = fixedCodeError(setup, draft?.node ?? node) ?? NaN;
    for (const [part, share] of Object.entries({ heldError: present, fixedError: fixed })) {
      setText(ui[part], percent(share));
      ui[part].previousSibling.style.setProperty("--share", share || 0);
    }
    ui.fixedCode.hidden = !setup.learnCode;
    ui.errors.title =
      `This is measured on the ${held.count} hollow points, which the model never learns from. The fixed ` +
      "code is the words as they started, or as you last placed them, with f learned for them.";
  }
}
