// @ts-check
// J over the steps, banded by the kind of step.

import { clamp } from "../core/model.js";
import { label, lines, points, rectangle } from "../drawing/marks.js";
import { STEP_COLOURS } from "../drawing/palette.js";

/** @import { Size, StageView } from "../core/part.js" */
/** @typedef {{ kind: string, edit: string, total: number, parent: Step | null, evidence?: unknown }} Step */

const GUTTER_PIXELS = 46;
// Each band takes the longest of its names that fits.
const NAMES = {
  embedding: ["embedding", "1"],
  code: ["words", "2"],
  joint: ["both at once", "1 + 2"],
};

/**
 * Which of the two alternating steps this belongs to, or both.
 * @param {Step} step
 * @returns {keyof typeof STEP_COLOURS | null}
 */
export function turnOf(step) {
  if (["code", "rescaled"].includes(step.kind)) return "code";
  if (step.kind === "start") return null;
  if (step.kind !== "joint" && step.kind !== "stopped") return "embedding";
  if (step.kind === "stopped") return step.parent && turnOf(step.parent);
  const { code, parent } = /** @type {any} */ (step);
  return String(code) === String(parent?.code) && turnOf(parent) !== "joint" ? "embedding" : "joint";
}

/**
 * Where each step ends. A code step is one among hundreds, so it is drawn wider than the others.
 * @param {Step[]} path
 * @param {number} wide
 */
function placesOf(path, wide) {
  const widths = { code: wide, rescaled: wide / 3, start: wide / 3 };
  let place = -widths.start;
  return path.map(({ kind }) => (place += Reflect.get(widths, kind) ?? 1));
}

/**
 * Heights from 0 to 1. Half of the room goes by the logarithm of how far J is above its least, which
 * shows the later rounds. Half is shared among all gains that matter, which shows the end of a turn.
 * @param {number[]} totals
 */
export function heightScale(totals) {
  const levels = [...new Set(totals)].sort((a, b) => a - b);
  const unit = 0.002 * levels[0] || 1e-9;
  let sum = 0;
  const gains = levels.map((level, i) => (sum += i ? Math.min(level - levels[i - 1], unit / 5) : 0));
  const excesses = levels.map((level) => Math.log1p((level - levels[0]) / unit));
  const shares = levels.map((_, i) => (gains[i] / sum + excesses[i] / excesses[levels.length - 1]) / 2);
  const isFlat = levels.length === 1;
  return {
    heightOf: (/** @type {number} */ total) => (isFlat ? 1 : interpolate(levels, shares, total)),
    totalAt: (/** @type {number} */ share) => (isFlat ? levels[0] : interpolate(shares, levels, share)),
    isFlat,
  };
}

/**
 * @param {number[]} from In rising order. A value beyond its ends counts as that end.
 * @param {number[]} to
 * @param {number} value
 */
function interpolate(from, to, value) {
  let [low, high] = [0, from.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (from[middle] <= value) low = middle;
    else high = middle;
  }
  const share = clamp((value - from[low]) / (from[high] - from[low] || 1), 0, 1);
  return to[low] + share * (to[high] - to[low]);
}

/**
 * @param {StageView} stage
 * @param {Size} size
 */
export function timelinePicture({ run, player, frame, theme }, { width, height }) {
  /** @type {Array<{ id: number, done: boolean, path: Step[] }>} */
  const branches = run.branches;
  const wide = Math.max(2, Math.max(...branches.map(({ path }) => path.length)) / 18);
  const { heightOf, totalAt, isFlat } = heightScale(
    branches.flatMap(({ path }) => path.map(({ total }) => total)),
  );
  const curves = branches.map((branch) => ({ branch, places: placesOf(branch.path, wide) }));
  const { branch, places } = curves.find((curve) => curve.branch.id === player.branch.id) ?? curves[0];
  const end = Math.max(
    ...curves.map((curve) => (curve.places.at(-1) ?? 0) * (curve.branch.done ? 1 : 1.1)),
    10,
  );
  const pixel = end / (width - GUTTER_PIXELS - 10);
  const [bottom, top] = [-9 / (height - 18), 1 + 9 / (height - 18)];

  /** @type {Array<{ turn: keyof typeof STEP_COLOURS, from: number, to: number }>} */
  const bands = [];
  branch.path.forEach((step, i) => {
    const [turn, last] = [turnOf(step), bands.at(-1)];
    if (turn && last?.turn === turn && last.to === places[i - 1]) last.to = places[i];
    else if (turn) bands.push({ turn, from: places[i - 1], to: places[i] });
  });
  const curveOf = (/** @type {(typeof curves)[0]} */ curve) =>
    curve.branch.path.flatMap(({ total }, i) => [curve.places[i], heightOf(total)]);
  const [own, here] = [curveOf({ branch, places }), places[player.index]];
  const write = (/** @type {number[]} */ at, /** @type {string} */ text, /** @type {string} */ align) =>
    label(at, text, theme.text, { size: 11, align, alpha: 0.75 });
  const marks = [
    ...bands.map(({ turn, from, to }) =>
      rectangle([from, bottom], [to, top], STEP_COLOURS[turn], turn === "code" ? 0.3 : 0.16),
    ),
    ...bands.flatMap(({ turn, from, to }) => {
      const name = NAMES[turn].find((text) => (to - from) / pixel > 6 * text.length + 12);
      return name ? write([to - 6 * pixel, 0.98], name, "right") : [];
    }),
    write([6 * pixel, 0.02], "Cost at each step", "left"),
    ...curves
      .filter((curve) => curve.branch !== branch)
      .map((curve) => lines(curveOf(curve), theme.text, { width: 1.3, alpha: 0.55, dashed: true })),
    lines(own, theme.text, { width: 1.5, alpha: 0.3 }),
    lines(own.slice(0, 2 * player.index + 2), theme.text, { width: 2 }),
    lines([here, bottom, here, top], theme.text, { width: 1.5 }),
    points([here, heightOf(frame.total)], { colour: theme.text }, 11),
  ];
  const ticks = (isFlat ? [1] : [0, 0.5, 1]).map((level) => [
    level,
    String(Number(totalAt(level).toPrecision(totalAt(level) < 1000 ? 3 : 4))),
  ]);
  const axes = { low: [-GUTTER_PIXELS * pixel, bottom], high: [end + 10 * pixel, top], ticks: [[], ticks] };
  const caption = "The cost J at each step, on a scale that is stretched where the gains are small.";
  return { axes, marks, caption, curves, heightOf };
}
