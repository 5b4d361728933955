// @ts-check
// The map of the classes, as a pure function of its message, a view and what is chosen. With
// families it is an atlas, which shows more as one zooms: first names, and then rows.

import { changeOf, isWrong, mistakesOf, modelOf, rowsOf } from "../core/map-chart.js";
import { clamp, grouped } from "../core/model.js";
import { scaleOf } from "../drawing/axes.js";
import { closed } from "../drawing/geometry.js";
import { boxes, lines, points, polygons, ring } from "../drawing/marks.js";
import { MENDED, PROOF } from "../drawing/palette.js";
import { middleOf } from "./map-cells.js";
import { className, familyName, overlap, Room } from "./map-names.js";

/** @import { Chart, Choice, Row } from "../core/map-chart.js" */
/** @import { MapLink } from "../core/messages.js" */
/** @import { Size, Theme } from "../core/part.js" */

/**
 * @typedef {{ centre: number[], zoom: number }} View
 * @typedef {ReturnType<typeof import("./map-cells.js").geometryOf>} Geometry
 */

// Up to this many classes, every name is shown at any zoom, unless the map is narrow.
const ALWAYS_NAMED = 30;
// What an atlas shows depends on the usual gap between words, in pixels.
const NAMES_FROM = 17;
const ROWS_FROM = 55;
// Below this size a marker's shape cannot be seen.
const LEAST_MARKER = 5;
const MOST_ROWS = 2500;
const MOST_ROWS_IN_ATLAS = 1100;
const MOST_LINES = 120;
const MOST_CROSSING = 12;

/**
 * The lines that matter, since all of them would be a tangle, and the heaviest of a chosen class.
 * @param {Chart} chart
 * @param {Geometry} geometry
 * @param {number[]} chosen
 * @param {boolean[]} isNear For each class, whether its cell reaches into the view.
 */
function linksOf({ links, classes, families, holds, shows, source }, { familyOf }, chosen, isNear) {
  let room = shows === "changes" ? Infinity : Math.min(Math.ceil(1.3 * classes.length), MOST_LINES);
  let [crossing, own] = [MOST_CROSSING, families ? 6 : Infinity];
  /** @param {MapLink} link */
  const matters = ({ classes: [a, b], support, change }) => {
    if (shows === "changes") return Boolean(change?.clear);
    if ((families || source === "code") && support < holds) return false;
    if (!families) return true;
    return isNear[a] && isNear[b] && (familyOf[a] === familyOf[b] || crossing-- > 0);
  };
  const found = [];
  for (const link of links) {
    const isChosen = chosen.length > 0 && chosen.every((c) => link.classes.includes(c)) && own-- > 0;
    if (room <= 0 && !chosen.length) break;
    if (isChosen || (room > 0 && matters(link) && room--)) found.push({ link, isChosen });
  }
  return found;
}

/**
 * @param {Chart} chart
 * @param {ReturnType<typeof linksOf>} links
 * @param {boolean} hasChoice
 * @param {number} pixel
 * @param {Theme} theme
 */
function linkMarks({ classes, links: all, shows }, links, hasChoice, pixel, theme) {
  /** @type {(link: MapLink) => number} */
  const weightOf = (link) =>
    shows === "changes"
      ? Math.abs(changeOf(link))
      : link.angle === undefined
        ? mistakesOf(link)
        : Math.max(90 - link.angle, 0) / 4;
  const most = Math.max(all.length && weightOf(all[0]), 4);
  return links.flatMap(({ link, isChosen }) => {
    const isChange = shows === "changes" && link.change?.clear;
    const isStrong = isChange || (shows !== "changes" && link.inseparable);
    const colour = isChange && changeOf(link) < 0 ? MENDED : isStrong ? PROOF : theme.text;
    const width = 0.6 + (classes.length > 60 ? 3 : 6) * (weightOf(link) / most) ** 0.8;
    const alpha = (isChosen ? 0.6 : hasChoice ? 0.1 : 0.28) * (isStrong ? (isChosen ? 1.6 : 3.2) : 1);
    const [from, to] = link.classes.map((c) => classes[c].word);
    // Colour alone must not tell what is mended from what is made.
    const isMade = Boolean(isChange) && changeOf(link) > 0;
    const look = { width: isStrong ? width + 1.2 : width, alpha, dashed: isChange ? isMade : link.torn };
    const line = lines([...from, ...to], colour, look);
    // Confused words lie close, so the line that matters most may be too short to see.
    const length = Math.hypot(to[0] - from[0], to[1] - from[1]) / pixel;
    if (!isStrong || length > (isMade ? 30 : 12)) return [line];
    const middle = from.map((value, axis) => (value + to[axis]) / 2);
    const outline = { colour, marker: isMade ? "square" : "circle" };
    return [line, points(middle, outline, Math.round(length) + 11, { hollow: true, alpha })];
  });
}

/**
 * @param {Chart} chart
 * @param {Array<{ own: number[], at: number[] }>} rows
 * @param {number} diameter
 * @param {{ alpha?: number, outline?: any }} look
 */
function markers({ classes }, rows, diameter, look) {
  /** @type {Map<string, ReturnType<typeof points>>} */
  const groups = new Map();
  for (const { own, at } of rows) {
    const first = classes[own[0]];
    const colours = own.length > 1 ? own.slice(0, 4).map((c) => classes[c].colour) : undefined;
    const key = first.marker + (colours ?? first.colour);
    if (!groups.has(key))
      groups.set(key, points([], /** @type {any} */ ({ ...first, colours }), diameter, look));
    groups.get(key)?.xy.push(at[0], at[1]);
  }
  return [...groups.values()];
}

/** @type {(chart: Chart, near: number[], half: number) => any[]} */
const dots = ({ classes }, near, half) =>
  grouped(
    near.map((c) => classes[c]),
    ({ colour }) => colour,
  ).map((own) =>
    boxes(
      own.flatMap(({ word: [x, y] }) => [x - half, y + half, x + half, y - half]),
      own[0].colour,
      0.8,
    ),
  );

/**
 * A fair share of them. A row that is in one share is in every larger one.
 * @param {Row[]} rows
 * @param {number} share
 */
const thinned = (rows, share) => (share >= 1 ? rows : rows.filter((_, i) => (i * 0.618034) % 1 < share));

/**
 * @param {Chart} chart
 * @param {Geometry} geometry
 * @param {number[]} near
 * @param {Choice} choice
 * @param {number} apart The usual gap between words, in pixels.
 */
function rowLayer(chart, { rowsIn }, near, choice, apart) {
  const all = rowsOf(chart, choice);
  const isSampled = !chart.families && choice.classes?.length === 1;
  const lit = isSampled ? all?.filter((row) => row.drawn) : all && thinned(all, MOST_ROWS / all.length);
  const count = near.reduce((sum, c) => sum + rowsIn[c].length, 0);
  const share = apart < ROWS_FROM ? 0 : MOST_ROWS_IN_ATLAS / count;
  const drawn = !chart.families
    ? chart.rows.filter((row) => row.drawn)
    : share
      ? near.flatMap((c) => thinned(rowsIn[c], share))
      : [];
  const size = clamp(
    (0.6 * apart) / Math.sqrt(drawn.length / (chart.families ? near.length || 1 : chart.classes.length) + 8),
    3.5,
    7.5,
  );
  const alpha = lit ? (choice.rest ?? 0.2) : 0.85;
  // In an atlas a family's rows share a colour, so the wrong ones are set off by strength.
  const faint = chart.families ? drawn.filter((row) => !isWrong(row)) : [];
  const marks = [
    ...markers(chart, faint, size, { alpha: 0.4 * alpha }),
    ...markers(chart, chart.families ? drawn.filter(isWrong) : drawn, size, { alpha }),
    ...markers(chart, lit ?? [], size + (choice.classes?.length === 2 ? 3 : 0), {}),
  ];
  return { marks, rows: [...drawn, ...(lit ?? [])], share };
}

/**
 * @param {Chart} chart
 * @param {Geometry} geometry
 * @param {number[]} near
 * @param {number[]} chosen
 * @param {number} apart
 * @param {Theme} theme
 */
function landMarks({ classes, families }, { cells, borders, familyOf }, near, chosen, apart, theme) {
  const lands = grouped(near, (c) => (families ? familyOf[c] : c));
  /** @type {(own: number[], alpha: number) => any} */
  const land = (own, alpha) =>
    polygons(
      own.map((c) => cells[c]),
      classes[own[0]].colour,
      alpha,
    );
  const edges = () => near.flatMap((c) => closed(cells[c]));
  return [
    ...lands.map((own) => land(own, families ? 0.2 : 0.08)),
    ...grouped(chosen, (c) => classes[c].colour).map((own) => land(own, families ? 0.25 : 0.15)),
    ...(!families || apart >= NAMES_FROM
      ? [lines(edges(), theme.background, { width: families ? 0.7 : 2 })]
      : []),
    ...(families
      ? [
          lines(
            near.flatMap((c) => borders[c]),
            theme.background,
            { width: apart < NAMES_FROM ? 2 : 3 },
          ),
        ]
      : []),
  ];
}

/** @type {(at: number[], classes: number[], spots: number[][]) => number} */
function nearestOf([x, y], classes, spots) {
  let [nearest, least] = [-1, Infinity];
  for (const c of classes) {
    const distance = (spots[c][0] - x) ** 2 + (spots[c][1] - y) ** 2;
    if (distance < least) [nearest, least] = [c, distance];
  }
  return nearest;
}

/**
 * @param {Chart} chart
 * @param {Geometry} geometry
 * @param {{ spots: number[][], middles: number[][], apart: number, wordSize: number }} seen
 * @param {{ first: number[], next: number[] }} wanted The first are named whatever they cover.
 * @param {Size} area
 * @param {Theme} theme
 */
function nameLayer(
  { classes, families = [] },
  { rowsIn, familyOf, reach, gap },
  { spots, middles, apart, wordSize },
  { first, next },
  area,
  theme,
) {
  const [words, names] = [new Room(area), new Room(area)];
  const inView = [...classes.keys()].filter((c) => words.holds(spots[c]));
  const hasNames = !families.length || apart >= NAMES_FROM;
  if (hasNames) for (const c of inView) words.take([...spots[c], wordSize / 2, wordSize / 2]);
  const isFew = classes.length <= Math.min(ALWAYS_NAMED, area.width / 30);
  const size = classes.length <= 12 ? 15 : isFew || apart >= ROWS_FROM ? 13 : 11.5;
  /** @type {(c: number, isFirst: boolean) => any[]} */
  const named = (c, isFirst) => {
    const look = { size, wordSize, bold: isFirst || !families.length, isNeeded: isFew || isFirst };
    return className(classes[c].name, spots[c], look, words, theme);
  };

  const marks = [...new Set(first)].filter((c) => words.holds(spots[c])).flatMap((c) => named(c, true));
  const keepClear = (/** @type {{ box: number[] }} */ { box }) => names.take(box);
  marks.forEach(keepClear);
  /** @type {(a: number, b: number) => number} */
  const byWeight = (a, b) => classes[b].count - classes[a].count || rowsIn[b].length - rowsIn[a].length;
  for (const c of new Set([...next, ...(hasNames ? inView.toSorted(byWeight) : [])])) {
    if (first.includes(c) || !words.holds(spots[c])) continue;
    const [mark] = named(c, false);
    if (mark) marks.push(mark);
    if (mark && !hasNames) keepClear(mark);
  }
  const titles = (apart < ROWS_FROM ? families : []).flatMap((family, number) => {
    const own = family.members.map((c) => spots[c]).filter(words.holds);
    const isWhole = words.holds(middles[number]);
    if (own.length < (isWhole ? 1 : Math.max(4, family.members.length / 3))) return [];
    const width = ((apart * reach) / gap) * Math.sqrt(family.members.length);
    /** @type {(at: number[]) => boolean} */
    const isHome = (at) => familyOf[nearestOf(at, inView, spots)] === number;
    const look = {
      size: clamp(Math.round(9.5 + width / 36), 11, 16),
      most: width < 24 ? 1 : width < 90 || hasNames ? 2 : 3,
      // Among the classes' names it must look for a free spot, such as the coast.
      roam: hasNames ? Math.min(0.9 * width, 150) : 0.4 * width + 8,
      isHome,
    };
    const title = familyName(
      family,
      isWhole ? middles[number] : middleOf(own),
      look,
      { names, words },
      theme,
    );
    return title ? [{ family: number, ...title }] : [];
  });
  // A class's name that a title had to cover gives way.
  const clear = marks.filter((mark) => !titles.some(({ box }) => overlap(box, mark.box) > 0));
  return { marks: [...clear, ...titles.flatMap((title) => title.marks)], titles };
}

/**
 * @param {Chart} chart
 * @param {number} share Of the rows in view, if it is an atlas.
 */
function captionOf(chart, share) {
  const { caption, families, shows, links, rows, models } = chart;
  const told = [];
  if (families)
    told.push("Each colour is a family of classes that are alike, named after some of its members.");
  if (!families || !rows.length) told.push(caption);
  else if (!share) told.push("As you zoom, more names appear, and then the rows.");
  else
    told.push(
      `The small markers are ${share < 1 || !chart.rest ? "a sample of the rows" : "the rows"}, with the wrong ones stronger.`,
      caption,
    );
  if (models && (share || !families)) told.push(`That model is ${modelOf(chart)}.`);
  if (shows === "changes")
    told.push(
      chart.links.some(({ change }) => change?.clear)
        ? `Blue marks are confusions that ${models?.[1]} mends, and orange ones, dashed or square, those that it makes, beyond chance.`
        : "No confusion changes beyond chance, so none is marked.",
    );
  else if (rows.length && (families || models))
    told.push(
      families
        ? "Lines are the heaviest confusions that chance does not explain."
        : "Lines join classes that were confused.",
    );
  if (shows !== "changes" && links.some((link) => link.inseparable))
    told.push("An orange line or ring marks two that can hardly be told apart.");
  return told.join(" ");
}

/**
 * The length of a pixel when the whole map is in view.
 * @param {Geometry} geometry
 * @param {Size} area
 */
export const widestPixel = ({ extent, borders }, { width, height }) =>
  Math.max(
    extent[0] / (width - (borders.length ? 16 : 50)),
    extent[1] / (height - (borders.length ? 12 : 30)),
  );

/**
 * @param {Chart} chart
 * @param {Geometry} geometry
 * @param {View} view
 * @param {Choice} choice
 * @param {Size} area
 * @param {Theme} theme
 */
export function mapPicture(chart, geometry, { centre, zoom }, choice, area, theme) {
  const { classes, families } = chart;
  const pixel = widestPixel(geometry, area) / zoom;
  const [low, high] = [-1, 1].map((sign) =>
    [area.width, area.height].map((side, axis) => centre[axis] + (sign * side * pixel) / 2),
  );
  const axes = { low, high, ticks: [[], []] };
  const { x, y } = scaleOf(axes, area);
  /** @type {(point: number[]) => number[]} */
  const spotOf = (point) => [x(point[0]), y(point[1])];
  const apart = geometry.gap / pixel;
  const isNear = geometry.bounds.map(
    ([left, right, bottom, top]) => right > low[0] && left < high[0] && top > low[1] && bottom < high[1],
  );
  const near = [...classes.keys()].filter((c) => isNear[c]);

  const { row } = choice;
  const chosen =
    choice.classes ?? (row ? [...new Set([row.predicted, row.nearest.length ? row.rival : row.own[0]])] : []);
  const kin = families?.[choice.family ?? -1]?.members ?? [];
  const wordSize = families ? clamp(0.35 * apart, 3.5, 15) : clamp(0.2 * apart, 8, 19);
  const links = linksOf(chart, geometry, chosen, isNear);
  const rows = rowLayer(chart, geometry, near, choice, apart);
  /** @type {(own: number[], size: number) => any[]} */
  const words = (own, size) =>
    markers(
      chart,
      own.map((c) => ({ own: [c], at: classes[c].word })),
      size,
      { outline: size >= (families ? 10 : 8) ? theme.text : null },
    );
  const marks = [
    ...landMarks(chart, geometry, near, [...chosen, ...kin], apart, theme),
    ...linkMarks(chart, links, chosen.length > 0, pixel, theme),
    ...rows.marks,
    ...(wordSize < LEAST_MARKER ? dots(chart, near, 1.5 * pixel) : words(near, wordSize)),
    ...(families && wordSize < 10 ? words(chosen, 11) : []),
    ...(row ? [...markers(chart, [row], 10, {}), ring(row.at, theme.text, 22)] : []),
  ];

  const spots = classes.map(({ word }) => spotOf(word));
  const rivals = links.filter(({ isChosen }) => isChosen).flatMap(({ link }) => link.classes);
  const changed = chart.shows === "changes" ? links.flatMap(({ link }) => link.classes) : [];
  const wanted = families
    ? { first: chosen, next: [...rivals, ...kin, ...changed.slice(0, 40)] }
    : { first: [...chosen, ...rivals.slice(0, 10)], next: changed };
  const seen = { spots, middles: geometry.middles.map(spotOf), apart, wordSize };
  const names = nameLayer(chart, geometry, seen, wanted, area, theme);
  return {
    axes,
    marks,
    overlay: /** @type {Array<{ at: number[], text: string }>} */ (names.marks),
    caption: captionOf(chart, rows.share),
    spots,
    pixel,
    wordSize,
    titles: names.titles,
    links: links.map(({ link }) => link),
    rows: rows.rows,
  };
}
