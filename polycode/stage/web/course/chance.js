// @ts-check
// How close random words come, beside the paper's bound and the best packing that we find.

import { SettingControl } from "../controls/setting.js";
import { element, fixed, setText } from "../core/dom.js";
import { View } from "../core/view.js";
import { label, lines, points } from "../drawing/marks.js";
import { PARTS_OF_J, PROOF, SIGNS } from "../drawing/palette.js";
import { NO_FEEDBACK } from "./scene.js";

/** @import { ChanceCase, ChanceScene } from "../core/messages.js" */
/** @import { Report } from "./scene.js" */

const MARKUP = `
<div class="pc-spaces">
  <section><h2>The nearest two words</h2><div data-part="chance" class="pc-plot"></div><p data-part="chanceCaption" class="pc-caption"></p></section>
  <section><h2 data-part="across"></h2><div data-part="trend" class="pc-plot"></div><p data-part="trendCaption" class="pc-caption"></p></section>
</div>
<div class="pc-story pc-verdict"><p data-part="summary" role="status"></p></div>`;
const CURVES = /** @type {const} */ ([
  { key: "typical", name: "random words", colour: PARTS_OF_J[0], marker: "circle", dashed: false },
  { key: "promised", name: "union bound", colour: PROOF, marker: "square", dashed: true },
  { key: "packed", name: "placed with care", colour: SIGNS[0], marker: "diamond", dashed: false },
]);

export class Chance extends View {
  #isAsking = false;
  #failure = "";

  /**
   * @param {HTMLElement} parent
   * @param {ChanceScene} scene
   * @param {Report} report
   * @param {(size: number[]) => Promise<ChanceCase>} [ask] For the cases that the scene lacks.
   */
  constructor(parent, scene, report, ask) {
    super(parent, "chance", {
      className: "pc-pair pc-lesson",
      markup: MARKUP,
      plots: { chance: {}, trend: {} },
    });
    this.scene = scene;
    this.report = report;
    this.ask = ask;
    this.settings = scene.controls.map((control) => new SettingControl(control, () => this.changed()));
    this.control = element("div", { className: "pc-controls" }, ...this.settings.map(({ root }) => root));
  }

  demonstrate() {
    const { controls, demonstration } = this.scene;
    controls.forEach((control, i) => this.settings[i].show({ ...control, chosen: demonstration[i] }));
    this.changed();
  }

  /**
   * One is worked out at a time, so that a slider's last position never waits for those that it passed.
   * @param {number[][]} sizes
   */
  #casesOf(sizes) {
    const { cases } = this.scene;
    const lacking = sizes.find((size) => !cases[size.join(" ")]);
    if (lacking && this.ask && !this.#isAsking && !this.#failure) {
      this.#isAsking = true;
      this.ask(lacking)
        .then((found) => (cases[lacking.join(" ")] = found))
        .catch((error) => (this.#failure = error.message))
        .finally(() => {
          this.#isAsking = false;
          this.changed();
        });
    }
    this.root.ariaBusy = String(Boolean(lacking));
    return sizes.map((size) => cases[size.join(" ")]);
  }

  /** @param {ChanceCase} [found] */
  #chancePicture(found) {
    const most = found?.degrees.at(-1) ?? 180;
    /** @type {Array<[number, string]>} */
    const shares = [0, 25, 50, 75, 100].map((share) => [share / 100, `${share}%`]);
    const axes = {
      low: [-0.13 * most, -0.1],
      high: [1.08 * most, 1.12],
      titles: ["degrees"],
      ticks: [undefined, shares],
    };
    const caption = "This is the chance that some two words are as close as each angle.";
    if (!found) return { axes, marks: [], caption };
    const curves = [found.simulated, found.bound].map((chances) =>
      chances.flatMap((one, i) => [found.degrees[i], one]),
    );
    curves.push([found.packed, 0, found.packed, 1]);
    return {
      axes,
      caption,
      marks: CURVES.map(({ colour, dashed }, i) => lines(curves[i], colour, { width: 2.5, dashed })),
    };
  }

  /**
   * @param {ChanceCase[]} cases
   * @param {SettingControl} varied
   */
  #trendPicture(cases, { control: { choices, chosen } }) {
    const most = Math.max(90, ...cases.map((one) => one?.packed ?? 0));
    /** @type {Array<[number, string]>} */
    const ticks = choices.map(({ title }, place) => [place, title]);
    const marks = CURVES.flatMap((curve, i) => {
      const xy = cases.flatMap((one, place) => (one ? [place, one[curve.key]] : []));
      const key = [0.45 * choices.length, (1.36 - 0.09 * i) * most];
      return [
        lines(xy, curve.colour, { width: 2.5, dashed: curve.dashed }),
        points([...xy, ...key], curve, 8),
        label([key[0] + 0.2, key[1]], curve.name, this.theme.text, { align: "left" }),
      ];
    });
    return {
      axes: {
        low: [-0.8, -0.13 * most],
        high: [choices.length - 0.5, 1.45 * most],
        titles: ["", "degrees"],
        ticks: [ticks],
      },
      marks: [lines([chosen, 0, chosen, 1.08 * most], this.theme.faint, { width: 6 }), ...marks],
      caption: "The nearest two are this far apart, or further, half of the time.",
    };
  }

  draw() {
    const { ui, settings } = this;
    const [count, length, axis] = settings.map(({ value }) => Number(value));
    const sizes = settings[axis].control.choices.map(({ value }) =>
      [count, length].with(axis, Number(value)),
    );
    const [found, ...trend] = this.#casesOf([[count, length], ...sizes]);
    setText(ui.across, axis ? "At each length" : "For each number of words");
    this.drawPlots((name) =>
      name === "chance" ? this.#chancePicture(found) : this.#trendPicture(trend, settings[axis]),
    );
    const summary =
      found &&
      `Among ${count} random words of length ${length}, the nearest two are typically ${fixed(found.typical, 1)}° apart. ` +
        `The bound promises ${fixed(found.promised, 1)}°. Placed with care, they can be ${fixed(found.packed, 1)}° apart.`;
    setText(ui.summary, summary ?? (this.#failure || "Searching for a packing…"));
    this.report(found?.feedback ?? NO_FEEDBACK);
  }
}
