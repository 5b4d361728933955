// @ts-check
// The map of the classes, as a pure function of its message, a view and what is chosen. With
// families it is an atlas, which shows more as one zooms: first names, and then rows.

import { sentences } from "../core/dom.js";
import { changeOf, isWrong, mistakesOf, modelOf, rowsOf } from "../core/map-chart.js";
import { cached, clamp, flat, gapOf, grouped, leastOf, middleOf, plus, sumOf } from "../core/model.js";
import { scaleOf } from "../drawing/axes.js";
import { closed, overlap } from "../drawing/geometry.js";
import { boxes, lines, points, polygons, ring } from "../drawing/marks.js";
import { MENDED, PROOF } from "../drawing/palette.js";
import { apartOf, medianOf } from "./map-cells.js";
import { className, familyName, questionMarks, Room } from "./map-names.js";

/** @import { Chart, Choice, Row } from "../core/map-chart.js" */
/** @import { MapLink, UnseenRow } from "../core/messages.js" */
/** @import { Size, Theme } from "../core/part.js" */

/**
 * What is to be shown. `rest` is the opacity of the rows that a choice is not about. A chosen class's
 * name leaves room for a `ring`. `questions` are the rows that the user is asked about.
 * @typedef {object} Subject
 * @property {Chart} chart
 * @property {ReturnType<typeof import("./map-cells.js").geometryOf>} geometry
 * @property {{ centre: number[], zoom: number }} view
 * @property {Choice} choice
 * @property {number} [rest]
 * @property {number} [ring]
 * @property {UnseenRow[]} [questions]
 */

/** @typedef {ReturnType<typeof sightOf>} Sight */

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

/** @type {(geometry: Subject["geometry"], area: Size) => number} The length of a pixel when all is in view. */
export function widestPixel({ extent, borders }, { width, height }) {
  const [across, up] = borders.length ? [16, 12] : [50, 30];
  return Math.max(extent[0] / (width - across), extent[1] / (height - up));
}

/**
 * The subject as it falls on the screen, which is what every layer is drawn from.
 * @param {Subject} subject
 * @param {Size} area
 * @param {Theme} theme
 */
function sightOf(subject, area, theme) {
  const { chart, geometry, view, choice } = subject;
  const { classes, families } = chart;
  const pixel = widestPixel(geometry, area) / view.zoom;
  const [low, high] = [-1, 1].map((sign) => plus(view.centre, [area.width, area.height], (sign * pixel) / 2));
  const axes = { low, high, ticks: [[], []] };
  const { x, y } = scaleOf(axes, area);
  const spotOf = (/** @type {number[]} */ point) => [x(point[0]), y(point[1])];
  const spots = classes.map(({ word }) => spotOf(word));
  // The usual gap between words, in pixels.
  const apart = geometry.gap / pixel;
  const wordSize = families ? clamp(0.35 * apart, 3.5, 15) : clamp(0.2 * apart, 8, 19);
  // Whether each class's cell reaches into the view.
  const isNear = geometry.bounds.map(
    ([[left, right], [bottom, top]]) => right > low[0] && left < high[0] && top > low[1] && bottom < high[1],
  );
  const near = [...classes.keys()].filter((c) => isNear[c]);
  const { row } = choice;
  const ofRow = row ? new Set([row.predicted, row.nearest.length ? row.rival : row.own[0]]) : [];
  const [chosen, kin] = [choice.classes ?? [...ofRow], families?.[choice.family ?? -1]?.members ?? []];
  return { ...subject, area, theme, axes, pixel, spotOf, spots, apart, wordSize, isNear, near, chosen, kin };
}

/**
 * The lines that matter, since all of them would be a tangle, and the heaviest of a chosen class.
 * @param {Sight} sight
 */
function linksOf({ chart, geometry: { familyOf }, chosen, isNear }) {
  const { links, classes, families, holds, shows, source } = chart;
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
 * @param {Sight} sight
 * @param {ReturnType<typeof linksOf>} links
 */
function linkMarks({ chart: { classes, links: all, shows }, chosen, pixel, theme }, links) {
  /** @param {MapLink} link */
  const weightOf = (link) => {
    if (shows === "changes") return Math.abs(changeOf(link));
    return link.angle === undefined ? mistakesOf(link) : Math.max(90 - link.angle, 0) / 4;
  };
  const most = Math.max(all.length && weightOf(all[0]), 4);
  return links.flatMap(({ link, isChosen }) => {
    const isChange = shows === "changes" && link.change?.clear;
    const isStrong = isChange || (shows !== "changes" && link.inseparable);
    const colour = isChange && changeOf(link) < 0 ? MENDED : isStrong ? PROOF : theme.text;
    const width = 0.6 + (classes.length > 60 ? 3 : 6) * (weightOf(link) / most) ** 0.8;
    const alpha = (isChosen ? 0.6 : chosen.length ? 0.1 : 0.28) * (isStrong ? (isChosen ? 1.6 : 3.2) : 1);
    const [from, to] = link.classes.map((c) => classes[c].word);
    // Colour alone must not tell what is mended from what is made.
    const isMade = Boolean(isChange) && changeOf(link) > 0;
    const look = { width: isStrong ? width + 1.2 : width, alpha, dashed: isChange ? isMade : link.torn };
    const line = lines([...from, ...to], colour, look);
    // Confused words lie close, so the line that matters most may be too short to see.
    const length = gapOf(to, from) / pixel;
    if (!isStrong || length > (isMade ? 30 : 12)) return [line];
    const outline = { colour, marker: isMade ? "square" : "circle" };
    return [line, points(middleOf([from, to]), outline, Math.round(length) + 11, { hollow: true, alpha })];
  });
}

/**
 * @param {Chart} chart
 * @param {Array<{ own: number[], at: number[] }>} rows
 * @param {number} diameter
 * @param {{ alpha?: number, outline?: any }} look
 */
function markers({ classes }, rows, diameter, look) {
  const groups = new Map();
  for (const { own, at } of rows) {
    const first = classes[own[0]];
    const colours = own.length > 1 ? own.slice(0, 4).map((c) => classes[c].colour) : undefined;
    const key = first.marker + (colours ?? first.colour);
    cached(groups, key, () => points([], { ...first, colours }, diameter, look)).xy.push(at[0], at[1]);
  }
  return [...groups.values()];
}

/** @param {Sight} sight */
function wordMarks({ chart, near, chosen, wordSize, pixel, theme }) {
  const { classes, families } = chart;
  /** @type {(own: number[], size: number) => any[]} */
  const marked = (own, size) => {
    const words = own.map((c) => ({ own: [c], at: classes[c].word }));
    return markers(chart, words, size, { outline: size >= (families ? 10 : 8) ? theme.text : null });
  };
  /** @param {number[]} own Of one colour. */
  const dots = (own) => {
    const [half, words] = [1.5 * pixel, own.map((c) => classes[c].word)];
    const xy = words.flatMap(([x, y]) => [x - half, y + half, x + half, y - half]);
    return boxes(xy, classes[own[0]].colour, 0.8);
  };
  return [
    wordSize < LEAST_MARKER ? grouped(near, (c) => classes[c].colour).map(dots) : marked(near, wordSize),
    families && wordSize < 10 && marked(chosen, 11),
  ];
}

/**
 * A fair share of them. A row that is in one share is in every larger one.
 * @param {Row[]} rows
 * @param {number} share
 */
const thinned = (rows, share) => (share >= 1 ? rows : rows.filter((_, i) => (i * 0.618034) % 1 < share));

/** @param {Sight} sight */
function rowLayer({ chart, geometry: { rowsIn }, near, choice, apart, rest = 0.2 }) {
  const { families, classes } = chart;
  const all = rowsOf(chart, choice);
  const isSampled = !families && choice.classes?.length === 1;
  const lit = isSampled ? all?.filter((row) => row.drawn) : all && thinned(all, MOST_ROWS / all.length);
  const share = apart < ROWS_FROM ? 0 : MOST_ROWS_IN_ATLAS / sumOf(near.map((c) => rowsIn[c].length));
  const drawn = families
    ? (share ? near : []).flatMap((c) => thinned(rowsIn[c], share))
    : chart.rows.filter((row) => row.drawn);
  const perClass = drawn.length / (families ? near.length || 1 : classes.length);
  const size = clamp((0.6 * apart) / Math.sqrt(perClass + 8), 3.5, 7.5);
  const alpha = lit ? rest : 0.85;
  // In an atlas a family's rows share a colour, so the wrong ones are set off by strength.
  const [faint, strong] = families
    ? [drawn.filter((row) => !isWrong(row)), drawn.filter(isWrong)]
    : [[], drawn];
  const marks = [
    markers(chart, faint, size, { alpha: 0.4 * alpha }),
    markers(chart, strong, size, { alpha }),
    markers(chart, lit ?? [], size + (choice.classes?.length === 2 ? 3 : 0), {}),
  ];
  return { marks, rows: [...drawn, ...(lit ?? [])], share };
}

/** @param {Sight} sight */
function landMarks({ chart: { classes, families }, geometry, near, chosen, kin, apart, theme }) {
  const { cells, borders, familyOf } = geometry;
  /** @type {(own: number[], alpha: number) => any} */
  const land = (own, alpha) => {
    const shapes = own.map((c) => cells[c]);
    return polygons(shapes, classes[own[0]].colour, alpha);
  };
  /** @type {(of: (c: number) => number[], width: number) => any} */
  const edges = (of, width) => lines(near.flatMap(of), theme.background, { width });
  return [
    grouped(near, (c) => (families ? familyOf[c] : c)).map((own) => land(own, families ? 0.2 : 0.08)),
    grouped([...chosen, ...kin], (c) => classes[c].colour).map((own) => land(own, families ? 0.25 : 0.15)),
    (!families || apart >= NAMES_FROM) && edges((c) => closed(cells[c]), families ? 0.7 : 2),
    families && edges((c) => borders[c], apart < NAMES_FROM ? 2 : 3),
  ];
}

/**
 * The classes that are named first, whatever they cover, and those that come next.
 * @param {Sight} sight
 * @param {ReturnType<typeof linksOf>} links
 */
function wantedNames({ chart, chosen, kin }, links) {
  const rivals = links.filter(({ isChosen }) => isChosen).flatMap(({ link }) => link.classes);
  const changed = chart.shows === "changes" ? links.flatMap(({ link }) => link.classes) : [];
  return chart.families
    ? [chosen, [...rivals, ...kin, ...changed.slice(0, 40)]]
    : [[...chosen, ...rivals.slice(0, 10)], changed];
}

/**
 * @param {Sight} sight
 * @param {number[][]} wanted
 */
function nameLayer(sight, [first, next]) {
  const { chart, geometry, spots, spotOf, apart, wordSize, area, theme, ring = 0, questions = [] } = sight;
  const [{ classes, families = [] }, { rowsIn, familyOf, reach, gap }] = [chart, geometry];
  const [words, names] = [new Room(area), new Room(area)];
  const inView = [...classes.keys()].filter((c) => words.holds(spots[c]));
  const hasNames = !families.length || apart >= NAMES_FROM;
  if (hasNames) for (const c of inView) words.take([...spots[c], wordSize / 2, wordSize / 2]);
  const numbers = questions.flatMap(({ asked = 0, at }) => questionMarks(asked, spotOf(at), words, theme));
  const isFew = classes.length <= Math.min(ALWAYS_NAMED, area.width / 30);
  const size = classes.length <= 12 ? 15 : isFew || apart >= ROWS_FROM ? 13 : 11.5;
  /** @type {(c: number, isFirst: boolean) => any[]} */
  const named = (c, isFirst) => {
    const clear = (wordSize + (isFirst ? ring : 0)) / 2 + 2;
    const look = { size, clear, bold: isFirst || !families.length, isNeeded: isFew || isFirst };
    return className(classes[c].name, spots[c], look, words, theme);
  };

  const marks = [...new Set(first)].filter((c) => words.holds(spots[c])).flatMap((c) => named(c, true));
  for (const { box } of marks) names.take(box);
  /** @type {(a: number, b: number) => number} */
  const byWeight = (a, b) => classes[b].count - classes[a].count || rowsIn[b].length - rowsIn[a].length;
  for (const c of new Set([...next, ...(hasNames ? inView.toSorted(byWeight) : [])])) {
    if (first.includes(c) || !words.holds(spots[c])) continue;
    const [mark] = named(c, false);
    if (mark) marks.push(mark);
    if (mark && !hasNames) names.take(mark.box);
  }
  const nearestTo = (/** @type {number[]} */ at) => leastOf(inView, (c) => apartOf(spots[c], at)) ?? -1;
  const titles = (apart < ROWS_FROM ? families : []).flatMap((family, number) => {
    const [own, middle] = [
      family.members.map((c) => spots[c]).filter(words.holds),
      spotOf(geometry.middles[number]),
    ];
    const isWhole = words.holds(middle);
    if (own.length < (isWhole ? 1 : Math.max(4, family.members.length / 3))) return [];
    const width = ((apart * reach) / gap) * Math.sqrt(family.members.length);
    const look = {
      size: clamp(Math.round(9.5 + width / 36), 11, 16),
      most: width < 24 ? 1 : width < 90 || hasNames ? 2 : 3,
      // Among the classes' names it must look for a free spot, such as the coast.
      roam: hasNames ? Math.min(0.9 * width, 150) : 0.4 * width + 8,
      isHome: (/** @type {number[]} */ at) => familyOf[nearestTo(at)] === number,
    };
    const title = familyName(family, isWhole ? middle : medianOf(own), look, { names, words }, theme);
    return title ? [{ family: number, ...title }] : [];
  });
  // A class's name that a title had to cover gives way.
  const clear = marks.filter((mark) => !titles.some(({ box }) => overlap(box, mark.box) > 0));
  return { marks: [...clear, ...titles.flatMap((title) => title.marks), ...numbers], titles };
}

/**
 * @param {Chart} chart
 * @param {number} share Of the rows in view, if it is an atlas.
 */
function captionOf(chart, share) {
  const { caption, families, shows, links, rows, models, rest } = chart;
  const ofRows = share
    ? `The small markers are ${share < 1 || !rest ? "a sample of the rows" : "the rows"}, with the wrong ones stronger. ${caption}`
    : "As you zoom, more names appear, and then the rows.";
  const ofChanges = links.some(({ change }) => change?.clear)
    ? `Blue marks are confusions that ${models?.[1]} mends, and orange ones, dashed or square, those that it makes, beyond chance.`
    : "No confusion changes beyond chance, so none is marked.";
  const ofLines = families
    ? "Lines are the heaviest confusions that chance does not explain."
    : models && "Lines join classes that were confused.";
  const ofRings =
    links.some((link) => link.inseparable) &&
    "An orange line or ring marks two that can hardly be told apart.";
  return sentences(
    families && "Each colour is a family of classes that are alike, named after some of its members.",
    families && rows.length ? ofRows : caption,
    models && (share || !families) && `That model is ${modelOf(chart)}.`,
    shows === "changes" ? ofChanges : [rows.length && ofLines, ofRings],
  );
}

/**
 * @param {Subject} subject
 * @param {Size} area
 * @param {Theme} theme
 */
export function mapPicture(subject, area, theme) {
  const sight = sightOf(subject, area, theme);
  const { chart, choice, axes, spots, pixel, wordSize } = sight;
  const [links, rows] = [linksOf(sight), rowLayer(sight)];
  const { marks: overlay, titles } = nameLayer(sight, wantedNames(sight, links));
  const marks = flat(
    landMarks(sight),
    linkMarks(sight, links),
    rows.marks,
    wordMarks(sight),
    choice.row && [markers(chart, [choice.row], 10, {}), ring(choice.row.at, theme.text, 22)],
  );
  const drawn = { spots, pixel, wordSize, titles, links: links.map(({ link }) => link), rows: rows.rows };
  return { axes, marks, overlay, caption: captionOf(chart, rows.share), ...drawn };
}
