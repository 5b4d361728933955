// The histogram of the training rows' margins, stacked by class.

import { clamp, TIE } from "../core/model.js";
import { tickText } from "../drawing/axes.js";
import { lines, rectangle } from "../drawing/marks.js";

const [LOW, HIGH, BINS] = [-2, 4, 24];

export function marginPicture({ setup, margins, training }, theme) {
  const width = (HIGH - LOW) / BINS;
  const counts = setup.classes.map(() => new Array(BINS).fill(0));
  margins.forEach((value, i) => {
    // A tie is an error, so it falls left of 0; a margin of exactly 1 is met, so it falls right of 1.
    const nudged = value + (value < 0.5 ? -TIE : TIE);
    const bin = clamp(Math.floor((nudged - LOW) / width), 0, BINS - 1);
    if (!setup.heldOut[i]) counts[setup.labels[i]][bin]++;
  });
  const tops = new Array(BINS).fill(0);
  const bars = counts.flatMap((ofClass, c) =>
    ofClass.flatMap((count, bin) => {
      if (!count) return [];
      const [left, right, bottom] = [LOW + (bin + 0.06) * width, LOW + (bin + 0.94) * width, tops[bin]];
      tops[bin] += (100 * count) / training.count;
      return rectangle([left, bottom], [right, tops[bin]], setup.classes[c].colour);
    }),
  );
  // Few heights to choose from, so that the axis seldom changes during playback.
  const top = [25, 50, 100].find((height) => height >= Math.max(...tops) - 1e-9);
  return {
    axes: {
      low: [LOW - 0.1, -0.3 * top],
      high: [HIGH + 0.1, top],
      titles: ["Margin"],
      ticks: [[-1, 0, 1, 2].map((value) => [value, tickText(value)]), []],
    },
    marks: [
      ...bars,
      lines([0, 0, 0, top], theme.text),
      ...[...new Set(setup.preferences?.margin ?? [1])].map((asked) =>
        lines([asked, 0, asked, top], theme.text, { dashed: true }),
      ),
    ],
    caption: setup.grades
      ? "A point's margin is the least lead of any of its classes over one with a lower grade. Left of 0, a pair is out of order. The dashes mark the leads that are asked for."
      : "A point's margin is its own class's score less the best other score. Left of 0 it is wrong, and left of 1 it adds to the cost.",
  };
}
