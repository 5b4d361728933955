// @ts-check
// A network's embedding with its last layer's words, beside a few bars. Python has made every frame.

import { extent, flat, scaled, size } from "../core/model.js";
import { widened } from "../drawing/geometry.js";
import { arrow, cellMarks, label, points, rectangle } from "../drawing/marks.js";
import { Pair } from "./pair.js";

/** @import { NetworkFrame, NetworkScene } from "../core/messages.js" */

/** @param {NetworkFrame[]} frames One box holds them all, so that the axes hold still. */
function boxAround(frames) {
  const [low, high] = extent(frames.flatMap(({ groups }) => groups.flatMap(({ xy }) => xy)));
  const [from, to] = frames[0].drawsWords ? [Math.min(low, -high), Math.max(high, -low)] : [low, high];
  return widened({ low: [from, from], high: [to, to] }, 0.08 * (high - low));
}

/** @extends {Pair<NetworkScene>} */
export class NetworkView extends Pair {
  #box = boxAround(this.scene.frames);

  /** @param {NetworkFrame} frame */
  #plane({ groups, regions, words, bias, drawsWords, axes, captions }) {
    const [box, { theme }] = [this.#box, this];
    const width = box.high[0] - box.low[0];
    const scoring = words.map((slope, c) => ({ slope, offset: bias[c] }));
    const arrows = (drawsWords ? words : []).flatMap((word, c) => {
      // A name stands clear of the other words, and within the picture.
      const out = Math.min(Math.max(size(word) + 0.04 * width, 0.1 * width), 0.45 * width) / size(word);
      return [
        ...arrow([0, 0], word, theme.text, width / 400, 2.5),
        label(scaled(word, out), regions[c].name, theme.text, { size: 18, bold: true }),
      ];
    });
    const rows = groups.map(({ xy, style }) => points(xy, style, 6.5, { alpha: 0.8 }));
    const marks = flat(cellMarks(scoring, regions, box, 0.14, theme.text), rows, arrows);
    return { axes: { ...box, titles: axes }, marks, heading: this.scene.headings[0], caption: captions[0] };
  }

  /** @param {NetworkFrame} frame */
  #bars({ bars, captions }) {
    const { top, headings } = this.scene;
    const ticks = bars.map(({ name }, place) => [place, name]);
    const marks = bars.flatMap(({ value, text, colour }, place) => [
      rectangle([place - 0.35, 0], [place + 0.35, value], colour),
      label([place, value + 0.04 * top], text, this.theme.text, { bold: true }),
    ]);
    const axes = { low: [-0.7, -0.09 * top], high: [bars.length - 0.3, 1.12 * top], ticks: [ticks, []] };
    return { axes, marks, heading: headings[1], caption: captions[1] };
  }

  draw() {
    const frame = this.scene.frames[this.settings[0].control.chosen];
    this.show(this.#plane(frame), this.#bars(frame));
    this.report(frame.feedback);
  }
}
