// @ts-check
// How close random words come, beside the paper's bound and the best packing that we find.

import { fixed, setText } from "../core/dom.js";
import { label, lines, points } from "../drawing/marks.js";
import { PARTS_OF_J, PROOF, SIGNS } from "../drawing/palette.js";
import { Pair } from "./pair.js";
import { NO_FEEDBACK } from "./scene.js";

/** @import { ChanceCase, ChanceScene, ControlMessage } from "../core/messages.js" */
/** @import { Report } from "./scene.js" */

const SUMMARY = `<div class="pc-story pc-verdict"><p data-part="summary" role="status"></p></div>`;
const CURVES = /** @type {const} */ ([
  { key: "typical", name: "random words", colour: PARTS_OF_J[0], marker: "circle", dashed: false },
  { key: "promised", name: "union bound", colour: PROOF, marker: "square", dashed: true },
  { key: "packed", name: "placed with care", colour: SIGNS[0], marker: "diamond", dashed: false },
]);

/** @extends {Pair<ChanceScene>} */
export class Chance extends Pair {
  #isAsking = false;
  #failure = "";

  /**
   * @param {HTMLElement} parent
   * @param {ChanceScene} scene
   * @param {Report} report
   * @param {(size: number[]) => Promise<ChanceCase>} [ask] For the cases that the scene lacks.
   */
  constructor(parent, scene, report, ask) {
    super(parent, scene, report, { plot: {}, below: SUMMARY });
    this.ask = ask;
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
    const ticks = [undefined, [0, 25, 50, 75, 100].map((share) => [share / 100, `${share}%`])];
    /** @type {(chances: number[]) => number[] | undefined} */
    const curve = (chances) => found?.degrees.flatMap((angle, i) => [angle, chances[i]]);
    const curves = found
      ? [curve(found.simulated), curve(found.bound), [found.packed, 0, found.packed, 1]]
      : [];
    return {
      axes: { low: [-0.13 * most, -0.1], high: [1.08 * most, 1.12], titles: ["degrees"], ticks },
      marks: curves.map((xy, i) => lines(xy, CURVES[i].colour, { width: 2.5, dashed: CURVES[i].dashed })),
      heading: "The nearest two words",
      caption: "This is the chance that some two words are as close as each angle.",
    };
  }

  /**
   * @param {ChanceCase[]} cases
   * @param {ControlMessage} varied
   * @param {string} heading
   */
  #trendPicture(cases, { choices, chosen }, heading) {
    const most = Math.max(90, ...cases.map((one) => one?.packed ?? 0));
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
    const box = { low: [-0.8, -0.13 * most], high: [choices.length - 0.5, 1.45 * most] };
    return {
      axes: { ...box, titles: ["", "degrees"], ticks: [ticks] },
      heading,
      marks: [lines([chosen, 0, chosen, 1.08 * most], this.theme.faint, { width: 6 }), ...marks],
      caption: "The nearest two are this far apart, or further, half of the time.",
    };
  }

  draw() {
    const [count, length, axis] = this.values;
    const varied = this.settings[axis].control;
    const sizes = varied.choices.map(({ value }) => [count, length].with(axis, Number(value)));
    const [found, ...trend] = this.#casesOf([[count, length], ...sizes]);
    const heading = axis ? "At each length" : "For each number of words";
    this.show(this.#chancePicture(found), this.#trendPicture(trend, varied, heading));
    const summary =
      found &&
      `Among ${count} random words of length ${length}, the nearest two are typically ${fixed(found.typical, 1)}° apart. ` +
        `The bound promises ${fixed(found.promised, 1)}°. Placed with care, they can be ${fixed(found.packed, 1)}° apart.`;
    setText(this.ui.summary, summary ?? (this.#failure || "Searching for a packing…"));
    this.report(found?.feedback ?? NO_FEEDBACK);
  }
}
