// @ts-check
// Tabs that choose which panel stands beside the main picture.

/** @import { Part, StageActions, StageView } from "../core/part.js" */

export class Panels {
  /** @param {StageView & StageActions} stage */
  constructor(stage) {
    this.stage = stage;
    /** @type {HTMLButtonElement[]} */
    this.tabs = [...stage.ui.tabs.children];
    for (const tab of this.tabs) tab.onclick = () => this.#open(tab.value);
  }

  /** @type {NonNullable<Part["setMode"]>} */
  setMode({ isLesson, look }, isFirst) {
    const asked = this.tabs.find(({ value }) => value === look?.panel)?.value;
    if (isLesson && isFirst) this.#open(asked ?? "codeSpace");
  }

  /** @param {string} panel */
  #open(panel) {
    this.stage.setLook({ panel });
    // At once, so that its plot has a size before it is drawn.
    this.draw();
  }

  draw() {
    const { ui, look } = this.stage;
    for (const tab of this.tabs) {
      tab.ariaPressed = String(tab.value === look.panel);
      ui[tab.value].hidden = tab.value !== look.panel;
    }
  }
}
