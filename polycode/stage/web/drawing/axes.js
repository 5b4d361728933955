// @ts-check
// From data coordinates to pixels, and the ticks that say so. Ticks stand inside the picture.

import { label, lines } from "./marks.js";

/** @import { Size, Theme } from "../core/part.js" */

/**
 * @typedef {object} Axes
 * @property {number[]} low
 * @property {number[]} high
 * @property {string[]} [titles]
 * @property {number} [headroom] Pixels at the top that a key covers.
 * @property {Array<Array<[number, string]> | undefined>} [ticks] For each axis, in place of the usual.
 */

/** @typedef {Size & { x: (value: number) => number, y: (value: number) => number }} Scale */

const TYPE_SIZE = 11;

/** @type {(value: number) => string} */
export const tickText = (value) => String(value).replace("-", "−");

/**
 * @param {Axes} axes
 * @param {Size} size
 * @returns {Scale}
 */
export function scaleOf({ low, high }, { width, height }) {
  const [perX, perY] = [width / (high[0] - low[0]), height / (high[1] - low[1])];
  return { width, height, x: (value) => (value - low[0]) * perX, y: (value) => (high[1] - value) * perY };
}

/**
 * For marks that are placed in pixels.
 * @param {Size} size
 * @returns {Scale}
 */
export const pixelScale = ({ width, height }) => ({ width, height, x: (x) => x, y: (y) => y });

/**
 * Round values, about `count` of them.
 * @param {number} low
 * @param {number} high
 * @param {number} count
 * @returns {Array<[number, string]>}
 */
function roundTicks(low, high, count) {
  const wanted = (high - low) / Math.max(count, 1);
  const decade = 10 ** Math.floor(Math.log10(wanted));
  const step = decade * ([1, 2, 5].find((factor) => factor * decade >= wanted) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => {
    const value = Number(((first + i) * step).toPrecision(12));
    return [value, tickText(value)];
  });
}

/**
 * The ticks and titles, as marks in pixels.
 * @param {Axes} axes
 * @param {Size} size
 * @param {Theme} theme
 */
export function axisMarks(axes, size, theme) {
  const { low, high, titles = [], ticks = [], headroom = 0 } = axes;
  const { x, y, width, height } = scaleOf(axes, size);
  const text = (/** @type {number[]} */ at, /** @type {string} */ words, /** @type {string} */ align) =>
    label(at, words, theme.text, { size: TYPE_SIZE, align, alpha: 0.75 });
  const titleRoom = titles[0] ? 30 + 6 * titles[0].length : 16;
  const across = (ticks[0] ?? roundTicks(low[0], high[0], width / 90))
    .filter(([value]) => x(value) > 26 && x(value) < width - titleRoom)
    .flatMap(([value, words]) => [
      lines([x(value), height, x(value), height - 4], theme.faint),
      text([x(value), height - 12], words, "center"),
    ]);
  const up = (ticks[1] ?? roundTicks(low[1], high[1], height / 90))
    .filter(([value]) => ticks[1] || (y(value) > headroom + 34 && y(value) < height - 26))
    .flatMap(([value, words]) => [
      lines([0, y(value), 4, y(value)], theme.faint),
      text([7, y(value)], words, "left"),
    ]);
  return [
    ...across,
    ...up,
    text([width - 10, height - 12], titles[0] ?? "", "right"),
    text([8, headroom + 14], titles[1] ?? "", "left"),
  ];
}
