// @ts-check
// The confusion matrix, in the order that the map suggests. Its marks are in pixels.

import { modelOf } from "../core/map-chart.js";
import { clamp, extent, flat, grouped } from "../core/model.js";
import { labelWidth } from "../drawing/canvas.js";
import { boxes, label, outline, rectangle } from "../drawing/marks.js";
import { MENDED, NEUTRAL, PROOF } from "../drawing/palette.js";

/** @import { Chart } from "../core/map-chart.js" */
/** @import { Size, Theme } from "../core/part.js" */

/** @typedef {{ corner: number[], span: number }} Window Its first column and row, and how many it has. */

// A cell of this many pixels has room for its name.
const NAMED_FROM = 11;
const [KEY, BAND, LEAST_MARK] = [26, 6, 2];
const PERCENTS = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50];
const MOST_STEPS = 5;

/** @type {(passed: number, steps: number[]) => number} */
const strengthOf = (passed, { length }) => (length ? 0.24 + (0.62 * passed) / length : 0.6);

/**
 * The cells that are not empty. Their shades go by the share of the true class's rows, in steps
 * that about double up to the worst mistake, so that the diagonal does not drown them.
 * @param {Chart} chart
 */
export function matrixOf(chart) {
  const { classes, links, order, shows, families = [] } = chart;
  const placeOf = order.map(() => 0);
  order.forEach((c, place) => (placeOf[c] = place));
  const isChange = shows === "changes";
  const entries = [
    ...classes.map(({ right, secondRight = 0 }, c) => [c, c, isChange ? secondRight - right : right]),
    ...links.flatMap(({ classes: pair, counts, change }) =>
      counts.map((count, way) => [
        pair[way],
        pair[1 - way],
        isChange ? (change?.counts[way] ?? 0) - count : count,
      ]),
    ),
  ]
    .filter(([, , count]) => count)
    .map(([truth, answer, count]) => ({
      row: placeOf[truth],
      column: placeOf[answer],
      count,
      share: Math.abs(count) / Math.max(classes[truth].count, 1),
    }));
  const [least, worst] = extent(
    entries.filter(({ row, column }) => row !== column).map(({ share }) => 100 * share),
  );
  const steps = PERCENTS.filter((step) => step > least + 1e-9 && step < worst + 1e-9).slice(-MOST_STEPS);
  const blocks = families.map(({ name, colour, members }) => {
    const from = Math.min(...members.map((c) => placeOf[c]));
    return { name, colour, from, to: from + members.length };
  });
  const cells = entries.map((one) => {
    const step = steps.filter((from) => 100 * one.share > from - 1e-9).length;
    const shade =
      one.row === one.column
        ? { colour: NEUTRAL, alpha: 0.1 + Math.round(7 * one.share) / 20 }
        : { colour: one.count < 0 ? MENDED : PROOF, alpha: strengthOf(step, steps) };
    return { ...one, ...shade, shade: shade.colour + shade.alpha };
  });
  return { chart, placeOf, steps, blocks, cells: cells.sort((a, b) => a.alpha - b.alpha) };
}

/**
 * Where the cells are. The margins do not change with the zoom, so what is under the pointer stays.
 * @param {Chart} chart
 * @param {number} span
 * @param {Size} area
 */
export function matrixFrame({ classes, families }, span, { width, height }) {
  const longest = Math.max(...[...classes, ...(families ?? [])].map(({ name }) => name.length));
  const [letters, band] = [Math.min(longest, Math.floor(width / 22), 26), families ? BAND + 2 : 0];
  const left = 12 + 6.8 * letters + band;
  const isTurned = 6.5 * letters > Math.min((width - left - 4) / classes.length, 64);
  const top = isTurned ? 12 + 6.5 * Math.min(letters, 16) + band : 24;
  const [wide, tall] = [width - left - 4, height - top - KEY];
  const side = Math.min(wide, tall) / span;
  // Many classes get square cells. A few get wide ones, for their numbers.
  const [across, down] =
    classes.length > 30 ? [side, side] : [Math.min(wide / span, 64), Math.min(tall / span, 44)];
  return { letters, band, left, top, isTurned, across, down, isNamed: Math.min(across, down) >= NAMED_FROM };
}

/**
 * @param {number[]} steps
 * @param {number[]} at
 * @param {number} width
 * @param {Theme} theme
 */
function keyMarks(steps, [left, y], width, theme) {
  const texts = steps.length ? [`<${steps[0]}%`, ...steps.map((step) => `≥${step}%`)] : [];
  const pitch = Math.min(62, width / (MOST_STEPS + 1));
  const first = Math.min(left, width - pitch * texts.length);
  return texts.flatMap((text, i) => [
    rectangle([first + pitch * i, y - 6], [first + pitch * i + 12, y + 6], PROOF, strengthOf(i, steps)),
    label([first + pitch * i + 16, y], text, theme.text, { size: 11, align: "left" }),
  ]);
}

/**
 * A label cut to a width. Long names most often differ at their ends, so it is the middle that goes.
 * @param {ReturnType<typeof label>} mark
 * @param {number} room
 * @param {Theme} theme
 */
function fitted(mark, room, theme) {
  const letters = [...mark.text];
  let cut = mark;
  for (let kept = Math.min(letters.length - 2, 40); kept > 1 && labelWidth(cut, theme) > room; kept--)
    cut = { ...mark, text: letters.toSpliced(kept >> 1, letters.length - kept, "…").join("") };
  return cut;
}

/** @param {Chart} chart */
function captionOf(chart) {
  const order = chart.families ? "family by family" : "with similar classes side by side";
  return chart.shows === "changes"
    ? `True classes run down, and answers run across, ${order}. In blue cells ${chart.models?.[1]} makes fewer mistakes than ${chart.models?.[0]}, and in orange cells more. The shade is the change as a share of the true class's rows. A small one may be chance.`
    : `True classes run down, and the answers of ${modelOf(chart)} run across, ${order}. A mistake's shade is its share of the true class's rows.`;
}

/**
 * @param {ReturnType<typeof matrixOf>} matrix
 * @param {Window} window
 * @param {number[]} chosen
 * @param {Size} area
 * @param {Theme} theme
 */
export function confusionPicture(matrix, { corner, span }, chosen, area, theme) {
  const { chart, placeOf, steps, blocks, cells } = matrix;
  const { classes, order } = chart;
  const frame = matrixFrame(chart, span, area);
  const { letters, band, left, top, isTurned, across, down, isNamed } = frame;
  /** @type {(column: number, row: number) => number[]} What lies outside is moved to the edge. */
  const spot = (column, row) => [
    left + clamp(column - corner[0], 0, span) * across,
    top + clamp(row - corner[1], 0, span) * down,
  ];
  /** @type {(place: number, axis: number, room?: number) => boolean} */
  const isIn = (place, axis, room = 0) =>
    place + 1 - room > corner[axis] && place + room < corner[axis] + span;
  const type = Math.min(12, Math.floor(Math.min(across, down)) - 1);

  const shown = cells.filter(({ row, column }) => isIn(column, 0) && isIn(row, 1));
  // However far out one is, a mistake keeps a mark that can be seen.
  const [gap, extra] = [Number(across > 8), Math.max(LEAST_MARK - across, 0) / 2];
  const shades = grouped(shown, ({ shade }) => shade).map((own) => {
    const xy = [];
    for (const { row, column } of own) {
      const [[x, y], [right, bottom]] = [spot(column, row), spot(column + 1, row + 1)];
      xy.push(x - extra, y - extra, Math.max(right + extra - gap, x), Math.max(bottom + extra - gap, y));
    }
    return boxes(xy, own[0].colour, own[0].alpha);
  });
  const counts = (down >= 12 ? shown : []).flatMap(({ row, column, count }) => {
    const sign = chart.shows === "changes" ? (count > 0 ? "+" : "−") : "";
    const text = sign + (Math.round(Math.abs(count)) || "<1");
    if (across <= 6 * text.length || !isIn(column, 0, 0.9) || !isIn(row, 1, 0.9)) return [];
    const mark = label(spot(column + 0.5, row + 0.5), text, theme.text, { size: Math.min(type, 11) });
    return { ...mark, bare: true };
  });

  /** @type {(name: string, place: number, axis: number, look: { size: number, bold?: boolean }) => any} */
  const named = (name, place, axis, look) => {
    const [x, y] = spot(place, place);
    if (!axis && !isTurned) return fitted(label([x, 13], name, theme.text, look), across + 6, theme);
    const edge = (axis ? left : top) - band - 5;
    const [at, align] = axis ? [[edge, y], "right"] : [[x, edge], "left"];
    return { ...fitted(label(at, name, theme.text, { ...look, align }), edge + 4, theme), turned: !axis };
  };
  const names = [0, 1].flatMap((axis) => {
    if (isNamed)
      return order.flatMap((c, place) =>
        isIn(place, axis, 0.5)
          ? [named(classes[c].name, place + 0.5, axis, { size: type, bold: chosen.includes(c) })]
          : [],
      );
    // The chosen classes come first, and then the largest families.
    const wanted = [
      ...chosen.map((c) => ({ name: classes[c].name, from: placeOf[c], to: placeOf[c] + 1 })),
      ...blocks,
    ];
    /** @type {number[]} */ const taken = [];
    return wanted.flatMap(({ name, from, to }, i) => {
      const [first, last] = [Math.max(from, corner[axis]), Math.min(to, corner[axis] + span)];
      const middle = (first + last) / 2;
      if (last <= first || taken.some((other) => Math.abs(other - middle) * down < 11.5)) return [];
      taken.push(middle);
      const parts = i < chosen.length ? [name] : name.split(", ");
      while (parts.length > 1 && parts.join(", ").length > (axis ? letters : Math.min(letters, 16)))
        parts.pop();
      return [named(parts.join(", "), middle, axis, { size: 11, bold: i < chosen.length })];
    });
  });
  const bands = blocks.flatMap(({ colour, from, to }) => {
    const [[x, y], [right, bottom]] = [spot(from, from), spot(to, to)];
    return [
      rectangle([x, top - band], [right, top - 2], colour),
      rectangle([left - band, y], [left - 2, bottom], colour),
      rectangle([x, y], [right, bottom], colour, isNamed ? 0.05 : 0.13),
    ];
  });

  const [a, b] = chosen.map((c) => placeOf[c]);
  /** @type {(row: number, from: number, to?: number) => any} */
  const outlined = (row, from, to = from + 1) =>
    isIn(row, 1) &&
    to > corner[0] &&
    from < corner[0] + span &&
    outline(spot(from, row), spot(to, row + 1), theme.text, isNamed ? 2 : 1);
  const end = [left + span * across, top + span * down];
  const key = keyMarks(steps, [left, end[1] + KEY / 2 + 2], area.width, theme);
  const ofChosen =
    chosen.length === 2 ? [outlined(a, b), outlined(b, a)] : chosen.length && outlined(a, 0, order.length);
  return {
    axes: { low: [0, 0], high: [1, 1], ticks: [[], []] },
    marks: [],
    overlay: flat(bands, shades, counts, names, key, outline([left, top], end, theme.faint), ofChosen),
    caption: captionOf(chart),
    frame,
    isNamed,
    /** @type {(pixel: number[]) => Array<number | undefined>} The column and the row there, unless it is outside. */
    placeAt: ([x, y]) =>
      [(x - left) / across, (y - top) / down].map((at, axis) =>
        at >= 0 && at < span ? corner[axis] + at : undefined,
      ),
  };
}
