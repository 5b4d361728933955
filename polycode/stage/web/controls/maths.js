// @ts-check
// “Show the maths”: the parts of J, and the formula behind the step on show.

import { element, fixed, percent, setText } from "../core/dom.js";
import { clamp } from "../core/model.js";
import { PARTS_OF_J } from "../drawing/palette.js";
import { costFormula, stepFormula } from "../pictures/formulas.js";

/** @import { Frame, Part, StageActions, StageView } from "../core/part.js" */

const PARTS = ["size of f", "size of the words", "errors"];

export class Maths {
  /** @type {Frame | undefined} */ #drawn;

  /** @param {StageView & StageActions} stage */
  constructor(stage) {
    this.stage = stage;
    const { ui } = stage;
    ui.showMaths.onclick = () => this.#show(ui.maths.hidden);
    PARTS.forEach((name, i) => {
      const style = `--colour: ${PARTS_OF_J[i]}`;
      ui.shares.append(element("i", { style }));
      ui.parts.append(element("span", { style }, name));
    });
  }

  /** @type {NonNullable<Part["setMode"]>} */
  setMode({ showsMaths }, isFirst) {
    if (isFirst) this.#show(showsMaths);
  }

  /** @param {boolean} isOpen */
  #show(isOpen) {
    const { ui, root } = this.stage;
    ui.maths.hidden = !isOpen;
    ui.showMaths.ariaExpanded = isOpen;
    root.classList.toggle("pc-with-maths", isOpen);
    setText(ui.showMaths, isOpen ? "Hide the maths" : "Show the maths");
    this.stage.changed();
  }

  /** @param {Frame} frame */
  draw(frame) {
    const { ui } = this.stage;
    if (ui.maths.hidden || frame === this.#drawn) return;
    this.#drawn = frame;
    ui.cost.innerHTML = costFormula(frame);
    PARTS.forEach((_, i) => (ui.shares.children[i].style.flexGrow = frame.objective[i] / frame.total));
    const { title, formula, text, edge } = stepFormula(frame);
    setText(ui.stepTitle, title);
    ui.formula.innerHTML = formula;
    setText(ui.reason, text);
    ui.gauge.hidden = edge === undefined;
    ui.gauge.ariaLabel = `An edge of ${fixed(edge ?? 0, 3)}, against 1`;
    ui.gauge.firstElementChild.style.width = `${clamp(25 + 37.5 * Math.log10(edge ?? 1), 0, 100)}%`;
    setText(ui.trainingError, percent(frame.training.wrong / frame.training.count));
    setText(ui.errorKind, frame.setup.grades ? "misordered" : "wrong");
    ui.histogram.title = `${this.stage.pictures.margins?.caption ?? ""} The bars at both ends also hold all that lie beyond.`;
  }
}
