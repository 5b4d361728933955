// A picture is a list of marks in data coordinates. canvas.js paints them on screen.
// Sizes and widths are in pixels.

import { rgbOf } from "../core/dom.js";
import { cached, minus, plus } from "../core/model.js";
import { cell, closed, corners } from "./geometry.js";

/** @typedef {{ colour: string, colours?: string[], marker?: string }} Style Several `colours` make a pie. */

/** Filled as one, so that no seam shows where they meet. */
export const polygons = (shapes, colour, alpha = 1) => ({ type: "polygons", shapes, colour, alpha });
export const polygon = (points, colour, alpha = 1) => polygons([points], colour, alpha);

/** Many small rectangles, far quicker than as polygons. `xy` has two opposite corners of each. */
export const boxes = (xy, colour, alpha = 1) => ({ type: "boxes", xy, colour, alpha });

export function lines(xy, colour, { width = 1, alpha = 1, dashed = false } = {}) {
  return { type: "lines", xy, colour, width, alpha, dashed };
}

/**
 * `sizes` is one number, or one for each point.
 * @type {(xy: any, style: Style, sizes: any, look?: { hollow?: boolean, alpha?: number, outline?: any }) => any}
 */
export function points(xy, { colour, colours, marker = "circle" }, sizes, look = {}) {
  const { hollow = false, alpha = 1, outline = null } = look;
  return { type: "points", xy, colour, colours, marker, sizes, hollow, alpha, outline };
}

export function label(at, text, colour, { size = 13, bold = false, align = "center", alpha = 1 } = {}) {
  return { type: "label", at, text, colour, size, bold, align, alpha };
}

/** @type {(scoring: any[], classes: Array<{ colour: string }>, box: object, alpha: number, ink: string) => any[]} */
export function cellMarks(scoring, classes, box, alpha, ink) {
  const cells = classes.map((_, c) => cell(scoring, c, 0, box));
  const fills = classes.map(({ colour }, c) => polygon(cells[c], colour, alpha));
  return [...fills, lines(cells.flatMap(closed), ink, { alpha: 0.3 })];
}

/** A raster whose corner pixels are centred on the corners of `box`. Shade -1 is left clear. */
export function raster([width, height], box, colours, shadeAt, alphaAt) {
  const palette = colours.map(rgbOf);
  const pixels = new ImageData(width, height);
  const { data } = pixels;
  for (let j = 0; j < height; j++) {
    for (let i = 0, at = 4 * (height - 1 - j) * width; i < width; i++, at += 4) {
      const colour = palette[shadeAt(j * width + i)];
      if (!colour) continue;
      data[at] = colour[0];
      data[at + 1] = colour[1];
      data[at + 2] = colour[2];
      data[at + 3] = 255 * alphaAt(j * width + i);
    }
  }
  const half = [width, height].map((count, axis) => (box.high[axis] - box.low[axis]) / (2 * count - 2));
  return { type: "raster", pixels, low: minus(box.low, half), high: plus(box.high, half) };
}

/** Regions in their classes' colours, fading from full at margin 1 to faint at a boundary. */
export const regionRaster = (grid, box, classes, { winners, leads }) =>
  raster(
    grid,
    box,
    classes.map(({ colour }) => colour),
    (i) => winners[i],
    (i) => 0.06 + 0.26 * Math.min(leads[i], 1),
  );

/** `pixel` is the length of one pixel in data units. */
export function arrow(from, to, colour, pixel, width = 2) {
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  const length = Math.hypot(dx, dy);
  if (length < 4 * pixel) return [];
  const [ux, uy] = [dx, dy].map((value) => (value / length) * Math.min(10 * pixel, length));
  const neck = [to[0] - ux, to[1] - uy];
  const head = [to, [neck[0] - 0.45 * uy, neck[1] + 0.45 * ux], [neck[0] + 0.45 * uy, neck[1] - 0.45 * ux]];
  return [lines([...from, ...neck], colour, { width }), polygon(head, colour)];
}

// From this many points on, they are small, and are painted as a crowd.
const CROWD = 1200;

/** Each row's style. A row with several top classes is a pie of their colours. */
function stylesOf(setup) {
  const { labels, classes, grades } = setup;
  const pies = new Map();
  return (setup.rowStyles ??= Array.from(labels, (c, i) => {
    const top = grades ? classes.filter((_, other) => grades[i][other] === grades[i][c]) : [];
    if (top.length < 2) return classes[c];
    const colours = top.map(({ colour }) => colour);
    return cached(pies, colours.join(), () => ({ ...classes[c], colours }));
  }));
}

/** The rows that `look.shown` allows: test rows hollow, the others sized by dual weight if asked. */
export function rowMarks({ setup, node, edited }, xy, look) {
  const count = look.shown?.reduce((sum, shown) => sum + shown, 0) ?? setup.labels.length;
  const plain = count > 2500 ? 4 : count > 700 ? 5.5 : 7.5;
  const duals = look.duals && !edited && node.kind === "column" ? node.evidence.duals : null;
  const [training, held] = [new Map(), new Map()];
  stylesOf(setup).forEach((style, i) => {
    if (look.shown?.[i] === 0) return;
    const groups = setup.heldOut[i] ? held : training;
    const group = cached(groups, style, () => points([], style, [], { hollow: groups === held }));
    group.xy.push(xy[2 * i], xy[2 * i + 1]);
    if (groups === held) group.sizes.push(plain * (look.shown ? 0.7 : duals ? 0.75 : 0.95));
    else group.sizes.push(duals ? plain * (0.7 + 0.8 * Math.sqrt(duals[i] / 127)) : plain);
  });
  const groups = [...held.values(), ...training.values()];
  return count > CROWD ? [{ type: "crowd", groups }] : groups;
}

export const ring = (at, colour, size = 20) => points(at, { colour }, size, { hollow: true });

export const rectangle = (low, high, colour, alpha = 1) => polygon(corners({ low, high }), colour, alpha);
export const outline = (low, high, colour, width = 1) =>
  lines(closed(corners({ low, high })), colour, { width });

/** Rings around the row under the pointer, and the one whose grades are on show. */
export const markedRows = (xy, { hover, picked, panel }, theme) =>
  [hover?.row, panel === "oneRow" ? picked : undefined]
    .filter((row) => row !== undefined)
    .map((row) => ring(xy.subarray(2 * row, 2 * row + 2), theme.text));
