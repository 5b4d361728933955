// The error on the test points.

import { percent, setText } from "../core/dom.js";
import { pairsOutOfOrder } from "../core/model.js";

export class Errors {
  constructor(stage) {
    this.stage = stage;
  }

  draw(frame) {
    if (frame === this.frame) return;
    this.frame = frame;
    const { ui } = this.stage;
    const { held, setup, node } = frame;
    const share = setup.grades ? pairsOutOfOrder(frame) : held.wrong / held.count;
    setText(ui.errorName, setup.grades ? "Test pairs out of order" : "Test error");
    // Before anything is learned every score ties, and 100% would say nothing about a model.
    setText(ui.heldError, node.fields.length || node.reason ? percent(share) : "–");
    ui.errors.title = `This is measured on the ${held.count} hollow points, which the model never learns from.`;
  }
}
