// Code space, as a pure function of a frame, the camera, and how the user wants to look at it.

import { boundaries, cell, closed } from "../drawing/geometry.js";
import { coordinateName, gridLines } from "./input.js";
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
import { decide, dot, landing, minus, size } from "../core/model.js";

const BOWL_GRID = 120;

/** Each cell pale, and darker where the margin is 1 or more. The band between costs slack. */
function cells({ classes, setup }, camera, box, theme) {
  const [across, up] = camera.axes;
  const flat = classes.map(({ slope, offset }) => ({ slope: [dot(slope, across), dot(slope, up)], offset }));
  // Cut beyond the frame, so that no outline runs along it.
  const beyond = { low: box.low.map((value) => 1.1 * value), high: box.high.map((value) => 1.1 * value) };
  return setup.classes.flatMap(({ colour }, c) => {
    const [whole, safe] = [cell(flat, c, 0, beyond), cell(flat, c, 1, beyond)];
    return [
      polygon(whole, colour, 0.1),
      polygon(safe, colour, 0.2),
      lines(closed(safe), colour, { dashed: true }),
      lines(closed(whole), theme.text, { alpha: 0.35 }),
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
  const rim = Array.from({ length: 97 }, (_, i) =>
    [Math.cos, Math.sin].map((wave) => radius * wave((Math.PI * i) / 48)),
  );
  const spokes = [0, 1, 2].flatMap((axis) => {
    const tip = [radius * across[axis], radius * up[axis]];
    return [
      lines([-tip[0], -tip[1], ...tip], theme.text, { alpha: 0.45, dashed: true }),
      label(
        tip.map((value) => 1.07 * value),
        coordinateName(axis),
        theme.text,
      ),
    ];
  });
  return [
    regionRaster([BOWL_GRID, BOWL_GRID], box, setup.classes, regions),
    lines(seams, theme.text, { alpha: 0.3 }),
    lines(rim.flat(), theme.text, { alpha: 0.5, width: 2 }),
    ...spokes,
    ...code.map((word, c) => lines([0, 0, ...camera.word(word, c)], setup.classes[c].colour, { width: 2.5 })),
  ];
}

/** Where each word has been, and an arrow for the move that this step made. */
function trails({ node, code, edited, setup }, camera, pixel, theme) {
  const history = edited ? [code] : [];
  for (let at = node; at; at = at.parent) {
    if (!at.parent || !["column", "reweighted", "embedding", "stopped"].includes(at.kind))
      history.push(at.code);
  }
  const before = edited ? node.code : (node.parent?.code ?? code);
  return setup.classes.flatMap((style, c) => {
    const trail = lines(
      history.flatMap((words) => camera.word(words[c], c)),
      style.colour,
      { width: 2.5, alpha: 0.8 },
    );
    const [from, to] = [camera.word(before[c], c), camera.word(code[c], c)];
    const distance = size(minus(to, from));
    if (distance < pixel) return [trail];
    const short = to.map(
      (value, axis) => value - (value - from[axis]) * Math.min((11 * pixel) / distance, 1),
    );
    return [trail, points(from, style, 16, { hollow: true }), ...arrow(from, short, theme.text, pixel)];
  });
}

/** Names beside the words: outwards if there is room, else at the least crowded side. */
function names(spots, texts, box, theme) {
  const taken = spots.map((at) => ({ at, half: [11 * box.pixel, 11 * box.pixel] }));
  const overlap = (a, b) =>
    [0, 1].reduce(
      (area, axis) => area * Math.max(0, a.half[axis] + b.half[axis] - Math.abs(a.at[axis] - b.at[axis])),
      1,
    );
  return spots.flatMap((spot, c) => {
    const half = [(3.7 * texts[c].length + 2) * box.pixel, 8 * box.pixel];
    const candidates = [0, 1, -1, 2, -2, 3, -3, 4].map((eighths) => {
      const angle = Math.atan2(spot[1], spot[0]) + (eighths * Math.PI) / 4;
      const way = [Math.cos(angle), Math.sin(angle)];
      const reach = Math.min(...way.map((value, axis) => (half[axis] + 12 * box.pixel) / Math.abs(value)));
      const at = spot.map((value, axis) =>
        Math.min(
          Math.max(value + reach * way[axis], box.low[axis] + half[axis]),
          box.high[axis] - half[axis],
        ),
      );
      return { at, half, crowding: taken.reduce((sum, other) => sum + overlap({ at, half }, other), 0) };
    });
    const best = candidates.reduce((least, next) => (next.crowding < least.crowding - 1e-12 ? next : least));
    // A long name with no room is left out. Its marker and its handle's tip still tell the class.
    if (texts[c].length > 2 && spots.length > 9 && best.crowding > 0.6 * half[0] * half[1]) return [];
    taken.push(best);
    return label(taken.at(-1).at, texts[c], theme.text, { size: 14, bold: true });
  });
}

function explanation({ setup, code }, camera) {
  if (setup.length === 3) return "3-D: drag the background to turn it. The bowl behind shows the cells.";
  if (setup.length < 3)
    return `Dashed: margin 1. Rows in the pale band pay slack.${setup.length === 1 ? " Height only keeps the classes apart." : ""}`;
  const mean = code[0].map((_, axis) => code.reduce((sum, word) => sum + word[axis], 0) / code.length);
  const spread = (measure) => code.reduce((sum, word) => sum + measure(minus(word, mean)) ** 2, 0);
  const kept = spread((word) => size(camera.word(word))) / (spread(size) || 1);
  return `${setup.length} dimensions projected, keeping ${Math.round(100 * kept)}% of the words' spread. Cells are those on this plane, not the rows' own.`;
}

export function codePicture(frame, camera, area, look, theme) {
  const { setup, node, code, edited } = frame;
  const { length } = setup;
  const box = camera.box(area);
  const marks = length === 3 ? bowl(frame, camera, theme) : cells(frame, camera, box, theme);
  if (look.bend && length > 1) {
    const bent = camera.points(frame.grid);
    const xy = [];
    for (const line of gridLines(setup.grid)) {
      for (const i of line) xy.push(bent[2 * i], bent[2 * i + 1]);
      xy.push(NaN, NaN);
    }
    marks.push(lines(xy, theme.text, { alpha: 0.25 }));
  }
  const rows = camera.points(frame.rows, setup.labels);
  let hidden = 0;
  for (let i = 0; i < rows.length; i += 2) {
    const beyond = Math.max(Math.abs(rows[i]) / box.high[0], Math.abs(rows[i + 1]) / box.high[1]);
    if (beyond <= 1 || look.shown?.[i / 2] === 0) continue;
    hidden++;
    rows[i] /= beyond;
    if (length > 1) rows[i + 1] /= beyond;
  }
  marks.push(...rowMarks(frame, rows, look), ...trails(frame, camera, box.pixel, theme));

  if (node.kind === "column" && !edited) {
    const { direction } = node.evidence;
    const tip = camera.axes
      .slice(0, 2)
      .map((axis) => (0.55 * camera.radius * dot(axis, direction)) / size(direction));
    const beyond = tip.map((value) => value * (1 + (10 * box.pixel) / (size(tip) || 1)));
    marks.push(
      ...arrow([0, 0], tip, theme.text, box.pixel),
      label(beyond, "u", theme.text, { size: 15, bold: true }),
    );
  }
  const spots = code.map((word, c) => camera.word(word, c));
  const wordSize = code.length > 14 ? 14 : 19;
  const missing = setup.toy?.missing ?? [];
  const texts = setup.classes.map(
    ({ name }, c) =>
      name + (missing.includes(c) ? " (missing)" : "") + (node.pins.includes(c) ? " (pinned)" : ""),
  );
  marks.push(
    ...missing.map((c) => ring(spots[c], setup.classes[c].colour, wordSize + 13)),
    ...spots.map((spot, c) => points(spot, setup.classes[c], wordSize, { outline: theme.text })),
    ...names(spots, texts, box, theme),
  );

  marks.push(...markedRows(rows, look, theme));
  if (look.hover?.point) {
    const lands = camera.points(landing(frame, look.hover.point));
    marks.push(ring(lands, theme.text), points(lands, { colour: theme.text }, 6));
  }
  const titles = [
    [coordinateName(0)],
    [0, 1].map(coordinateName),
    [],
    ["projected axis 1", "projected axis 2"],
  ][Math.min(length, 4) - 1];
  const axes = { low: box.low, high: box.high, titles, bare: [length === 3, length === 3 || length === 1] };
  const caption =
    explanation(frame, camera) + (hidden ? ` ${hidden} out of view, drawn on the frame: see Fit.` : "");
  return { title: "Code space", axes, marks, caption, rows, spots };
}
