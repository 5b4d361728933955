// @ts-check
// Showing a classic method in place of code space.

import { hasRivals } from "../core/run.js";
import { RIVALS } from "../pictures/rival.js";

/** @import { RivalName } from "../core/messages.js" */
/** @import { Frame, StageActions, StageView } from "../core/part.js" */

const choices = Object.entries(RIVALS);

export const RIVAL_FIELD = `<label class="pc-field" title="Fit a classic method to the same points, and show it in place of code space">Compare with
  <select data-part="rivalList"><option value="">nothing</option>${choices.map(([name, { title }]) => `<option value="${name}">${title.toLowerCase()}</option>`).join("")}</select></label>`;

export const RIVAL_TABS = `<span data-part="rivalTabs" class="pc-segments pc-rival-tabs" role="group" aria-label="Beside the data" hidden>
  <button value="" title="Go back to our model's code space">Code space</button>${choices.map(([name, { title, short }]) => `<button value="${name}" title="${title} on the same points">${short}</button>`).join("")}</span>`;

export const RIVAL_BUTTON = `<button data-part="compare" class="pc-quiet" title="See one-vs-rest, one-vs-one and softmax regression on the same points" hidden>Compare with classic methods</button>`;

export class Rivals {
  /** Once the user has compared, the tabs stay until they choose to compare with nothing. */
  #isInUse = false;

  /** @param {StageView & StageActions} stage */
  constructor(stage) {
    this.stage = stage;
    const { ui } = stage;
    /** @type {HTMLButtonElement[]} */
    this.tabs = [...ui.rivalTabs.children];
    for (const tab of this.tabs) tab.onclick = () => this.#show(tab.value);
    ui.rivalList.onchange = () => {
      this.#isInUse = false;
      this.#show(ui.rivalList.value);
    };
    ui.compare.onclick = () => this.#show("one-vs-rest");
    ui.fly.addEventListener("click", () => this.#show(""));
  }

  /** @param {string} name */
  #show(name) {
    this.stage.setLook({ rival: /** @type {RivalName} */ (name) || undefined });
    // At once, so that the plot has a size before it is drawn.
    this.draw(this.stage.frame);
    for (const plot of Object.values(this.stage.plots)) plot.measure();
  }

  /** @param {any} setup */
  adopt(setup) {
    if (!hasRivals(setup)) this.stage.setLook({ rival: undefined });
  }

  /** @param {Frame} frame */
  draw({ node }) {
    const { ui, look, run, hasServer, mode, root } = this.stage;
    const isOffered = (/** @type {string} */ name) =>
      !name || (hasServer && hasRivals(run.setup)) || run.rivals.has(name);
    const first = choices.find(([name]) => isOffered(name));
    const shown = look.rival ?? "";
    this.#isInUse = Boolean(first) && (this.#isInUse || Boolean(shown));
    for (const tab of this.tabs)
      [tab.hidden, tab.ariaPressed] = [!isOffered(tab.value), String(tab.value === shown)];
    for (const option of ui.rivalList.options) option.disabled = !isOffered(option.value);
    ui.rivalList.value = shown;
    ui.rivalList.parentElement.hidden = !first;
    ui.rivalTabs.hidden = !this.#isInUse;
    ui.compare.hidden =
      this.#isInUse || !isOffered("one-vs-rest") || mode.isLesson || node.kind !== "stopped";
    root.classList.toggle("pc-comparing", this.#isInUse);
    ui.rival.hidden = ui.rivalCaption.parentElement.hidden = !shown;
    ui.code.hidden = ui.codeCaption.parentElement.hidden = Boolean(shown);
  }
}
