// @ts-check
// A learned code that the reader turns, with the points or without them.

import { SettingControl } from "../controls/setting.js";
import { element, fixed, percent, setText } from "../core/dom.js";
import { affine, decide, margin, size, TIE } from "../core/model.js";
import { View } from "../core/view.js";
import { cell, closed } from "../drawing/geometry.js";
import { label, lines, points, polygon } from "../drawing/marks.js";
import { filled, NO_FEEDBACK } from "./scene.js";

/** @import { TurningScene } from "../core/messages.js" */
/** @import { Report } from "./scene.js" */

const MARKUP = `
<div class="pc-spaces">
  <section><h2>As learned</h2><div data-part="before" class="pc-plot"></div><p data-part="beforeCaption" class="pc-caption"></p></section>
  <section><h2 data-part="turned"></h2><div data-part="after" class="pc-plot"></div><p data-part="afterCaption" class="pc-caption"></p></section>
</div>`;

/** @type {(places: number[][], degrees: number) => number[][]} */
function turned(places, degrees) {
  const [cos, sin] = [Math.cos, Math.sin].map((of) => of((degrees * Math.PI) / 180));
  return places.map(([x, y]) => [cos * x - sin * y, sin * x + cos * y]);
}

export class Turning extends View {
  /**
   * @param {HTMLElement} parent
   * @param {TurningScene} scene
   * @param {Report} report
   */
  constructor(parent, scene, report) {
    const plots = { before: { aspects: [1, 1] }, after: { aspects: [1, 1] } };
    super(parent, "turning", { className: "pc-pair pc-lesson", markup: MARKUP, plots });
    this.scene = scene;
    this.report = report;
    this.angle = new SettingControl(scene.angle, () => this.changed());
    this.together = new SettingControl(scene.together, () => this.changed());
    this.control = element("div", { className: "pc-controls" }, this.angle.root, this.together.root);
  }

  demonstrate() {
    const { angle, together, demonstration } = this.scene;
    this.angle.show({ ...angle, chosen: angle.choices.findIndex(({ value }) => value === demonstration) });
    this.together.show(together);
    this.changed();
  }

  /**
   * @param {number} wordsBy
   * @param {number} pointsBy
   */
  #state(wordsBy, pointsBy) {
    const { labels, distance } = this.scene;
    const [words, places] = [turned(this.scene.words, wordsBy), turned(this.scene.points, pointsBy)];
    const scoring = affine(words, distance);
    const decided = decide(places.flat(), scoring);
    const margins = labels.map((c, i) => margin(decided, i, c));
    const wrong = percent(margins.filter((value) => value <= TIE).length / margins.length);
    return { words, places, scoring, margins, wrong };
  }

  /** @param {{ words: number[][], places: number[][], scoring: any, wrong: string }} state */
  #picture({ words, places, scoring, wrong }, more = "") {
    const { classes, labels } = this.scene;
    const { text } = this.theme;
    const reach = 1.15 * Math.max(...[...words, ...places].map(size));
    const box = { low: [-reach, -reach], high: [reach, reach] };
    const cells = classes.map((_, c) => cell(scoring, c, 0, box));
    const marks = [
      ...classes.map(({ colour }, c) => polygon(cells[c], colour, 0.16)),
      lines(cells.flatMap(closed), text, { alpha: 0.3 }),
      ...classes.map((style, c) => points(places.filter((_, i) => labels[i] === c).flat(), style, 7)),
      ...words.flatMap(([x, y], c) => [
        points([x, y], classes[c], 19, { outline: /** @type {any} */ (text) }),
        label([x, y + 0.11 * reach], classes[c].name, text, { size: 16, bold: true }),
      ]),
    ];
    return {
      axes: { ...box, titles: ["f₁", "f₂"] },
      marks,
      caption: `Of the points, ${wrong} are wrong. ${more}`,
    };
  }

  draw() {
    const { scene, ui } = this;
    const [degrees, isTogether] = [this.angle.value, this.together.value].map(Number);
    const [before, after] = [this.#state(0, 0), this.#state(degrees, isTogether ? degrees : 0)];
    const change = fixed(
      Math.max(...after.margins.map((value, i) => Math.abs(value - before.margins[i]))),
      3,
    );
    setText(
      ui.turned,
      `${isTogether ? "Words and points" : "Only the words"} turned by ${fixed(degrees, 0)}°`,
    );
    this.drawPlots((name) =>
      name === "before"
        ? this.#picture(before)
        : this.#picture(after, `The largest change of a margin is ${change}.`),
    );
    const values = { degrees: fixed(degrees, 0), change, before: before.wrong, after: after.wrong };
    const isFar = Math.abs(degrees) >= scene.least;
    const alone = this.#state(degrees, 0).wrong;
    if (isFar && isTogether)
      this.report({ finding: filled(scene.feedback.finding, { ...values, alone }), advice: "" });
    else this.report(isFar ? { finding: "", advice: filled(scene.feedback.advice, values) } : NO_FEEDBACK);
  }
}
