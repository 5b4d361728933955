// @ts-check
// A scene of two pictures side by side, which follow a few controls.

import { SettingControl } from "../controls/setting.js";
import { element } from "../core/dom.js";
import { View } from "../core/view.js";

/** @import { PairScene } from "../core/messages.js" */
/** @import { Report } from "./scene.js" */

const half = (/** @type {string} */ part) =>
  `<section><h2 data-part="${part}Heading"></h2><div data-part="${part}" class="pc-plot"></div><p data-part="${part}Caption" class="pc-caption"></p></section>`;

/** @template {PairScene} Given */
export class Pair extends View {
  /**
   * @param {HTMLElement} parent
   * @param {Given} scene
   * @param {Report} report
   * @param {{ plot?: { aspects?: number[] }, below?: string }} layout The plots are usually square.
   */
  constructor(parent, scene, report, { plot = { aspects: [1, 1] }, below = "" } = {}) {
    const markup = `<div class="pc-spaces">${half("left")}${half("right")}</div>${below}`;
    super(parent, "pair", { className: "pc-pair pc-lesson", markup, plots: { left: plot, right: plot } });
    this.scene = scene;
    this.report = report;
    this.settings = scene.controls.map((control) => new SettingControl(control, () => this.changed()));
    this.control = element("div", { className: "pc-controls" }, ...this.settings.map(({ root }) => root));
  }

  get values() {
    return this.settings.map(({ value }) => Number(value));
  }

  demonstrate() {
    const { controls, demonstration } = this.scene;
    controls.forEach((control, i) => this.settings[i].show({ ...control, chosen: demonstration[i] }));
    this.changed();
  }

  /** @type {(left: object, right: object) => void} Each picture has a heading and a caption. */
  show(left, right) {
    this.drawPlots((name) => (name === "left" ? left : right));
  }
}
