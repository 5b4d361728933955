// Code space, as a pure function of a frame, the camera, and how the user wants to look at it.

import { counted, sentences } from "../core/dom.js";
import {
  clamp,
  decide,
  dot,
  flat,
  gapOf,
  landing,
  middleOf,
  minus,
  plus,
  scaled,
  sincePlaced,
  size,
  sumOf,
  towards,
  unitAt,
} from "../core/model.js";
import { boundaries, cell, circle, closed, overlap, widened } from "../drawing/geometry.js";
import {
  arrow,
  label,
  lines,
  markedRows,
  points,
  polygon,
  regionRaster,
  ring,
  rowMarks,
} from "../drawing/marks.js";
import { coordinateName, gridLines } from "./input.js";
import { pointedTerm } from "./learners.js";

const BOWL_GRID = 120;

/** Each cell pale, and darker where the margin is 1 or more. The band between costs slack. */
function cells({ classes, setup }, camera, box, theme) {
  const [across, up] = camera.axes;
  const seen = classes.map(({ slope, offset }) => ({ slope: [dot(slope, across), dot(slope, up)], offset }));
  // Cut beyond the frame, so that no outline runs along it.
  const beyond = widened(box, 9 * box.pixel);
  return setup.classes.flatMap(({ colour }, c) => {
    const [whole, safe] = [cell(seen, c, 0, beyond), cell(seen, c, 1, beyond)];
    return [
      polygon(whole, colour, 0.09),
      polygon(safe, colour, 0.17),
      lines(closed(safe), colour, { dashed: true, alpha: 0.7 }),
      lines(closed(whole), theme.text, { alpha: 0.25 }),
    ];
  });
}

/** At length 3: the far half of a sphere, in the colours of the cells that it passes through. */
function bowl({ classes, setup, code }, camera, theme) {
  const radius = 0.88 * camera.radius;
  const [across, up, toEye] = camera.axes;
  const box = { low: [-radius, -radius], high: [radius, radius] };
  const surface = new Float64Array(3 * BOWL_GRID ** 2);
  const outside = [];
  for (let i = 0; i < BOWL_GRID ** 2; i++) {
    const x = (2 * (i % BOWL_GRID)) / (BOWL_GRID - 1) - 1;
    const y = (2 * Math.floor(i / BOWL_GRID)) / (BOWL_GRID - 1) - 1;
    const depth = Math.sqrt(Math.max(1 - x * x - y * y, 0));
    if (depth === 0) outside.push(i);
    for (let axis = 0; axis < 3; axis++)
      surface[3 * i + axis] = radius * (x * across[axis] + y * up[axis] - depth * toEye[axis]);
  }
  const regions = decide(surface, classes);
  const seams = boundaries(regions, [BOWL_GRID, BOWL_GRID], box);
  for (let i = 0; i < seams.length; i += 6) {
    if (Math.hypot(seams[i], seams[i + 1]) > radius) seams.fill(NaN, i, i + 4);
  }
  for (const i of outside) regions.winners[i] = -1;
  const spokes = [0, 1, 2].flatMap((axis) => {
    const tip = [radius * across[axis], radius * up[axis]];
    return [
      lines([-tip[0], -tip[1], ...tip], theme.text, { alpha: 0.45, dashed: true }),
      label(scaled(tip, 1.07), coordinateName(axis), theme.text),
    ];
  });
  return [
    regionRaster([BOWL_GRID, BOWL_GRID], box, setup.classes, regions),
    lines(seams, theme.text, { alpha: 0.3 }),
    lines(circle([0, 0], radius, 96).flat(), theme.text, { alpha: 0.5, width: 2 }),
    ...spokes,
    ...code.map((word, c) => lines([0, 0, ...camera.word(word, c)], setup.classes[c].colour, { width: 2.5 })),
  ];
}

/** The grid over input space, as f bends it. */
function bentGrid({ setup, grid }, camera, theme) {
  const [bent, xy] = [camera.points(grid), []];
  for (const line of gridLines(setup.grid)) {
    for (const i of line) xy.push(bent[2 * i], bent[2 * i + 1]);
    xy.push(NaN, NaN);
  }
  return lines(xy, theme.text, { alpha: 0.25 });
}

/** Where each word has been since it was placed, and an arrow for a move by hand or by a code step. */
function trails({ node, code, edited, setup }, camera, pixel, theme) {
  const origin = node.edit === "held" ? node.parent : node;
  const history = edited ? [origin.code] : sincePlaced(node).map((step) => step.code);
  // The last of them is where the words are going, and `code` is how far they have come.
  const passed = edited || history.length === 1 ? history : history.slice(0, -1);
  const before = edited ? origin.code : node.kind === "joint" ? code : (node.parent?.code ?? code);
  return setup.classes.flatMap((style, c) => {
    const way = [...passed, code].map((words) => camera.word(words[c], c));
    const [from, to] = [camera.word(before[c], c), way.at(-1)];
    const distance = gapOf(to, from);
    const short = towards(to, from, Math.min((15 * pixel) / distance, 1));
    return [
      lines(way.flat(), theme.background, { width: 5, alpha: 0.6 }),
      lines(way.flat(), style.colour, { width: 2.5 }),
      points(node.edit === "moved" ? from : way[0], style, 13, { hollow: true }),
      ...(distance < pixel ? [] : arrow(from, short, theme.text, pixel)),
    ];
  });
}

/** Names beside the words: outwards if there is room, else at the least crowded side. */
function names(spots, texts, { low, high, pixel }, theme) {
  const taken = spots.map((at) => [...at, 14 * pixel, 14 * pixel]);
  const [gap, size] = spots.length > 14 ? [11, 13] : [18, 16];
  return spots.flatMap((spot, c) => {
    const half = [(4 * texts[c].length + 2) * pixel, 8 * pixel];
    const outwards = Math.atan2(2 * spot[1] - low[1] - high[1], 2 * spot[0] - low[0] - high[0]);
    const candidates = [0, 1, -1, 2, -2, 3, -3, 4].map((eighths) => {
      const way = unitAt(outwards + (eighths * Math.PI) / 4);
      const reach = Math.min(...way.map((value, axis) => (half[axis] + gap * pixel) / Math.abs(value)));
      const within = (value, axis) => clamp(value, low[axis] + half[axis], high[axis] - half[axis]);
      const box = [...plus(spot, way, reach).map(within), ...half];
      return { box, crowding: sumOf(taken.map((other) => overlap(box, other))) };
    });
    const best = candidates.reduce((least, next) => (next.crowding < least.crowding - 1e-12 ? next : least));
    // A long name with no room is left out. Its marker and its handle's tip still tell the class.
    if (texts[c].length > 2 && spots.length > 9 && best.crowding > 0.6 * half[0] * half[1]) return [];
    taken.push(best.box);
    return label(best.box.slice(0, 2), texts[c], theme.text, { size, bold: true });
  });
}

function explanation({ setup, code }, camera) {
  if (setup.length === 3)
    return "Drag the background to turn the three dimensions. The bowl shows which word wins.";
  if (setup.length === 1) return "Code space is a line here. Height only keeps the classes apart.";
  if (setup.length === 2 && setup.grades)
    return "In each cell, that class comes first. Past the dashes, it leads all others by 1 or more.";
  if (setup.length === 2) return "A point gets the class of its cell. Past the dashes, it is safe.";
  const mean = middleOf(code);
  const spread = (measure) => code.reduce((sum, word) => sum + measure(minus(word, mean)) ** 2, 0);
  const kept = spread((word) => size(camera.word(word))) / (spread(size) || 1);
  return `These ${setup.length} dimensions are projected, keeping ${Math.round(100 * kept)}% of the words' spread, so a point may not be in the cell where it is drawn.`;
}

/** Arrows from where the points would be without one weak learner to where they are. */
function pushes({ setup, rows }, term, camera, pixel, look, theme) {
  const [xy, way] = [camera.points(rows, setup.labels), camera.points(term.push)];
  const stride = Math.ceil(setup.labels.length / 400);
  return [...setup.labels.keys()].flatMap((i) => {
    if (i % stride || look.shown?.[i] === 0) return [];
    const to = [xy[2 * i], xy[2 * i + 1]];
    const from = plus(to, way, -term.field.rows[i]);
    return arrow(from, to, theme.text, 0.7 * pixel, 1).map((mark) => ({ ...mark, alpha: 0.55 }));
  });
}

/** Moves the rows that are out of view onto the frame, and returns how many they are. */
function ontoFrame(rows, { low, high }, look, isLine) {
  const middle = middleOf([low, high]);
  let count = 0;
  for (let i = 0; i < rows.length; i += 2) {
    const [x, y] = [rows[i] - middle[0], rows[i + 1] - middle[1]];
    const beyond = Math.max(Math.abs(x) / (high[0] - middle[0]), Math.abs(y) / (high[1] - middle[1]));
    if (beyond <= 1 || look.shown?.[i / 2] === 0) continue;
    count++;
    rows[i] = middle[0] + x / beyond;
    if (!isLine) rows[i + 1] = middle[1] + y / beyond;
  }
  return count;
}

export function codePicture(frame, camera, area, look, theme) {
  const { setup, node, code } = frame;
  const { length } = setup;
  const box = camera.box(area);
  const rows = camera.points(frame.rows, setup.labels);
  const hidden = ontoFrame(rows, box, look, length === 1);
  const pointed = pointedTerm(frame, look);
  const spots = code.map((word, c) => camera.word(word, c));
  const wordSize = code.length > 14 || (code.length > 6 && area.height < 260) ? 14 : 21;
  const missing = setup.toy?.missing ?? [];
  const texts = setup.classes.map(
    ({ name }, c) =>
      name + (missing.includes(c) ? " (missing)" : "") + (node.pins.includes(c) ? " (pinned)" : ""),
  );
  const lands = look.hover?.point && camera.points(landing(frame, look.hover.point));
  const marks = flat(
    length === 3 ? bowl(frame, camera, theme) : cells(frame, camera, box, theme),
    look.bend && length > 1 && bentGrid(frame, camera, theme),
    !look.flying && rowMarks(frame, rows, look),
    pointed
      ? pushes(frame, pointed, camera, box.pixel, look, theme)
      : trails(frame, camera, box.pixel, theme),
    missing.map((c) => ring(spots[c], setup.classes[c].colour, wordSize + 15)),
    spots.map((spot) => points(spot, { colour: theme.background }, 1.45 * wordSize, { alpha: 0.7 })),
    spots.map((spot, c) => points(spot, setup.classes[c], wordSize, { outline: theme.text })),
    names(spots, texts, box, theme),
    markedRows(rows, look, theme),
    lands && [ring(lands, theme.text), points(lands, { colour: theme.text }, 6)],
  );
  const titles = [
    [coordinateName(0)],
    [0, 1].map(coordinateName),
    [],
    ["projected axis 1", "projected axis 2"],
  ][Math.min(length, 4) - 1];
  const ticks = [length === 3 ? [] : undefined, length === 3 || length === 1 ? [] : undefined];
  const caption = sentences(
    pointed ? "The arrows show how far this weak learner pushes each point." : explanation(frame, camera),
    hidden && `${counted(hidden, "point")} ${hidden > 1 ? "are" : "is"} out of view.`,
  );
  return { axes: { low: box.low, high: box.high, titles, ticks }, marks, caption, rows, spots };
}
