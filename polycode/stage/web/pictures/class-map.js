// @ts-check
// The map of the classes, as a pure function of its message, a view and what is chosen.

import { shortened } from "../core/dom.js";
import { affine, clamp, minus, size } from "../core/model.js";
import { scaleOf } from "../drawing/axes.js";
import { labelWidth } from "../drawing/canvas.js";
import { cell, closed } from "../drawing/geometry.js";
import { label, lines, points, polygon, ring } from "../drawing/marks.js";

/** @import { MapLink, MapMessage, MapRow } from "../core/messages.js" */
/** @import { Size, Theme } from "../core/part.js" */

/**
 * One class, two classes, one row, or the rows in a lasso. `rest` is the opacity of the other rows.
 * @typedef {{ classes?: number[], row?: MapRow, rows?: MapRow[], rest?: number }} Choice
 * @typedef {{ centre: number[], zoom: number }} View
 */

const FAR = { low: [-60, -60], high: [60, 60] };
// Up to this many classes, every name is shown at any zoom, unless the map is narrow.
const ALWAYS_NAMED = 30;

/**
 * What stays the same however the map is looked at.
 * @param {MapMessage} chart
 */
export function geometryOf({ classes, rows }) {
  const words = classes.map(({ word }) => word);
  const scores = affine(words, "euclidean");
  const nearest = words.map((a) => Math.min(...words.map((b) => (a === b ? Infinity : size(minus(a, b))))));
  const gap = nearest.sort((a, b) => a - b)[words.length >> 1];
  const spans = [0, 1].map((axis) => {
    const own = words.flatMap((word) => [word[axis] - 0.5 * gap, word[axis] + 0.5 * gap]);
    const all = [...own, ...rows.map(({ at }) => at[axis])];
    return [Math.min(...all), Math.max(...all)];
  });
  return {
    gap,
    cells: words.map((_, c) => cell(scores, c, 0, FAR)),
    centre: spans.map(([low, high]) => (low + high) / 2),
    extent: spans.map(([low, high]) => high - low),
  };
}

/** @type {(row: MapRow) => boolean} */
export const isWrong = ({ own, predicted }) => !own.includes(predicted);

/** @type {(row: MapRow, classes: number[]) => boolean} */
const isConfusedBetween = (row, [a, b]) =>
  isWrong(row) &&
  ((row.predicted === a && row.own.includes(b)) || (row.predicted === b && row.own.includes(a)));

/** @type {(link: MapLink) => number} */
export const mistakesOf = ({ counts }) => counts[0] + counts[1];

/**
 * The rows that a choice is about, or null for all.
 * @param {MapMessage} chart
 * @param {Choice} choice
 */
export function rowsOf(chart, { classes, rows }) {
  if (!classes) return rows ?? null;
  return chart.rows.filter((row) =>
    classes.length === 2 ? isConfusedBetween(row, classes) : row.drawn && row.own.includes(classes[0]),
  );
}

/**
 * The heaviest lines, since all of them would be a tangle, and every line of a chosen class.
 * @param {MapMessage} chart
 * @param {number[]} chosen
 */
function linksOf({ links, classes }, chosen) {
  const room = Math.min(Math.ceil(1.3 * classes.length), 120);
  const isChosen = (/** @type {MapLink} */ link) =>
    chosen.length > 0 && chosen.every((c) => link.classes.includes(c));
  return links
    .map((link, place) => ({ link, isChosen: isChosen(link), place }))
    .filter(({ isChosen, place }) => isChosen || place < room);
}

/**
 * @param {MapMessage} chart
 * @param {MapRow[]} rows
 * @param {number} diameter
 * @param {number} alpha
 */
function rowMarks({ classes }, rows, diameter, alpha) {
  /** @type {Map<string, MapRow[]>} */
  const groups = new Map();
  for (const row of rows) {
    const key = row.own.slice(0, 4).join();
    groups.get(key)?.push(row) ?? groups.set(key, [row]);
  }
  return [...groups.values()].map((group) => {
    const own = group[0].own.slice(0, 4).map((c) => classes[c]);
    const style = own.length > 1 ? { ...own[0], colours: own.map(({ colour }) => colour) } : own[0];
    return points(
      group.flatMap(({ at }) => at),
      /** @type {any} */ (style),
      diameter,
      { alpha },
    );
  });
}

/**
 * Names in pixels. Each takes the first side of its word that is free, in order of importance.
 * @param {MapMessage} chart
 * @param {number[][]} spots
 * @param {number[]} first
 * @param {Size & { wordSize: number }} area
 * @param {Theme} theme
 */
function names({ classes }, spots, first, { width, height, wordSize }, theme) {
  const isFew = classes.length <= Math.min(ALWAYS_NAMED, width / 30);
  const type = classes.length <= 12 ? 15 : isFew ? 13 : 11.5;
  const taken = spots.map(([x, y]) => [x, y, wordSize / 2, wordSize / 2]);
  const crowding = (/** @type {number[]} */ [x, y, across, up]) =>
    taken.reduce(
      (sum, [a, b, wide, tall]) =>
        sum + Math.max(across + wide - Math.abs(x - a), 0) * Math.max(up + tall - Math.abs(y - b), 0),
      0,
    );
  const order = [
    ...new Set([...first, ...[...classes.keys()].sort((a, b) => classes[b].count - classes[a].count)]),
  ];
  return order.flatMap((c) => {
    const [x, y] = spots[c];
    if (x < 0 || y < 0 || x > width || y > height) return [];
    const mark = label([x, y], shortened(classes[c].name, 28), theme.text, { size: type, bold: true });
    const [across, up] = [labelWidth(mark, theme) / 2, 0.6 * type];
    const boxes = [
      [0, -1],
      [0, 1],
      [1, 0],
      [-1, 0],
      [0.6, -1],
      [-0.6, 1],
      [-0.6, -1],
      [0.6, 1],
    ].map(([dx, dy]) => [
      clamp(x + dx * (across + wordSize / 2 + 2), across + 3, width - across - 3),
      clamp(y + dy * (up + wordSize / 2 + 2), up + 2, height - up - 2),
      across,
      up,
    ]);
    const best = boxes.reduce((least, box) => (crowding(box) < crowding(least) ? box : least));
    if (crowding(best) > 0 && !isFew && !first.includes(c)) return [];
    taken.push(best);
    return [{ ...mark, at: best.slice(0, 2) }];
  });
}

/**
 * @param {MapMessage} chart
 * @param {ReturnType<typeof geometryOf>} geometry
 * @param {View} view
 * @param {Choice} choice
 * @param {Size} area
 * @param {Theme} theme
 */
export function mapPicture(chart, { gap, cells, extent }, { centre, zoom }, choice, area, theme) {
  const { classes } = chart;
  const pixel = Math.max(extent[0] / (area.width - 50), extent[1] / (area.height - 30)) / zoom;
  const [low, high] = [-1, 1].map((sign) =>
    [area.width, area.height].map((side, axis) => centre[axis] + (sign * side * pixel) / 2),
  );
  const axes = { low, high, ticks: [[], []] };
  const { x, y } = scaleOf(axes, area);
  const chosen = choice.classes ?? (choice.row ? [choice.row.predicted, choice.row.rival] : []);
  const [drawn, lit] = [chart.rows.filter((row) => row.drawn), rowsOf(chart, choice)];
  const wordSize = clamp((0.2 * gap) / pixel, 8, 19);
  const rowSize = clamp((0.6 * gap) / pixel / Math.sqrt(drawn.length / classes.length + 8), 3.5, 7.5);

  const links = linksOf(chart, chosen);
  const most = Math.max(...chart.links.map(mistakesOf), 4);
  const marks = [
    ...cells.map((own, c) => polygon(own, classes[c].colour, chosen.includes(c) ? 0.22 : 0.08)),
    lines(cells.flatMap(closed), theme.background, { width: 2 }),
    ...links.map(({ link, isChosen }) =>
      lines(
        link.classes.flatMap((c) => classes[c].word),
        theme.text,
        {
          width: 0.6 + (classes.length > 60 ? 3 : 6) * (mistakesOf(link) / most) ** 0.8,
          alpha: isChosen ? 0.6 : chosen.length ? 0.1 : 0.28,
          dashed: link.torn,
        },
      ),
    ),
    ...rowMarks(chart, drawn, rowSize, lit ? (choice.rest ?? 0.2) : 0.85),
    ...rowMarks(chart, lit ?? [], rowSize + (choice.classes?.length === 2 ? 3 : 0), 1),
    ...classes.map((style) =>
      points(style.word, style, wordSize, /** @type {any} */ ({ outline: theme.text })),
    ),
    ...(choice.row ? [...rowMarks(chart, [choice.row], 10, 1), ring(choice.row.at, theme.text, 22)] : []),
  ];
  const spots = classes.map(({ word }) => [x(word[0]), y(word[1])]);
  const rivals = links.filter(({ isChosen }) => isChosen).flatMap(({ link }) => link.classes);
  const overlay = names(chart, spots, [...chosen, ...rivals.slice(0, 10)], { ...area, wordSize }, theme);
  const shownLinks = links.map(({ link }) => link);
  return {
    axes,
    marks,
    overlay,
    caption: chart.caption,
    spots,
    pixel,
    wordSize,
    links: shownLinks,
    rows: [...drawn, ...(lit ?? [])],
  };
}
