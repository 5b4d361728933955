// @ts-check
// A network's embedding with its last layer's words, beside a few bars. Python has made every frame.

import { SettingControl } from "../controls/setting.js";
import { setText } from "../core/dom.js";
import { size } from "../core/model.js";
import { View } from "../core/view.js";
import { cell, closed } from "../drawing/geometry.js";
import { arrow, label, lines, points, polygon, rectangle } from "../drawing/marks.js";

/** @import { NetworkFrame, NetworkScene } from "../core/messages.js" */
/** @import { Report } from "./scene.js" */

const MARKUP = `
<div class="pc-spaces">
  <section><h2 data-part="planeHeading"></h2><div data-part="plane" class="pc-plot"></div><p data-part="planeCaption" class="pc-caption"></p></section>
  <section><h2 data-part="barsHeading"></h2><div data-part="bars" class="pc-plot"></div><p data-part="barsCaption" class="pc-caption"></p></section>
</div>`;

export class NetworkView extends View {
  /**
   * @param {HTMLElement} parent
   * @param {NetworkScene} scene
   * @param {Report} report
   */
  constructor(parent, scene, report) {
    const plots = { plane: { aspects: [1, 1] }, bars: { aspects: [1, 1] } };
    super(parent, "network", { className: "pc-pair pc-lesson", markup: MARKUP, plots });
    this.scene = scene;
    this.report = report;
    this.setting = new SettingControl(scene.control, () => this.changed());
    this.control = this.setting.root;
    setText(this.ui.planeHeading, scene.headings[0]);
    setText(this.ui.barsHeading, scene.headings[1]);
    // The axes hold still from one frame to the next.
    const values = scene.frames.flatMap(({ groups }) => groups.flatMap(({ xy }) => xy));
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const ends = scene.frames[0].drawsWords ? [Math.min(low, -high), Math.max(high, -low)] : [low, high];
    const [from, to] = ends.map((end, side) => end + (side ? 0.08 : -0.08) * (high - low));
    this.box = { low: [from, from], high: [to, to] };
  }

  demonstrate() {
    const { control, frames } = this.scene;
    this.setting.show({ ...control, chosen: frames.findIndex(({ feedback }) => feedback.finding) });
    this.changed();
  }

  /** @param {NetworkFrame} frame */
  #plane({ groups, regions, words, bias, drawsWords, axes, captions }) {
    const { box, theme } = this;
    const width = box.high[0] - box.low[0];
    const scoring = words.map((slope, c) => ({ slope, offset: bias[c] }));
    const cells = regions.map((_, c) => cell(scoring, c, 0, box));
    const arrows = (drawsWords ? words : []).flatMap((word, c) => {
      // A name stands clear of the other words, and within the picture.
      const out = Math.min(Math.max(size(word) + 0.04 * width, 0.1 * width), 0.45 * width) / size(word);
      return [
        ...arrow([0, 0], word, theme.text, width / 400, 2.5),
        label([out * word[0], out * word[1]], regions[c].name, theme.text, { size: 18, bold: true }),
      ];
    });
    const marks = [
      ...regions.map(({ colour }, c) => polygon(cells[c], colour, 0.14)),
      lines(cells.flatMap(closed), theme.text, { alpha: 0.3 }),
      ...groups.map(({ xy, style }) => points(xy, style, 6.5, { alpha: 0.8 })),
      ...arrows,
    ];
    return { axes: { ...box, titles: axes }, marks, caption: captions[0] };
  }

  /** @param {NetworkFrame} frame */
  #bars({ bars, captions }) {
    const { top } = this.scene;
    /** @type {Array<[number, string]>} */
    const ticks = bars.map(({ name }, place) => [place, name]);
    const marks = bars.flatMap(({ value, text, colour }, place) => [
      rectangle([place - 0.35, 0], [place + 0.35, value], colour),
      label([place, value + 0.04 * top], text, this.theme.text, { bold: true }),
    ]);
    const axes = { low: [-0.7, -0.09 * top], high: [bars.length - 0.3, 1.12 * top], ticks: [ticks, []] };
    return { axes, marks, caption: captions[1] };
  }

  draw() {
    const frame = this.scene.frames[this.setting.control.chosen];
    this.drawPlots((name) => (name === "plane" ? this.#plane(frame) : this.#bars(frame)));
    this.report(frame.feedback);
  }
}
