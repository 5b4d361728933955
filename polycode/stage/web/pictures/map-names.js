// @ts-check
// The names on the map, in pixels. Each takes a place that is free, in order of importance.

import { shortened } from "../core/dom.js";
import { clamp } from "../core/model.js";
import { labelWidth } from "../drawing/canvas.js";
import { label } from "../drawing/marks.js";

/** @import { MapFamily } from "../core/messages.js" */
/** @import { Size, Theme } from "../core/part.js" */

const TILE = 48;
const SIDES = [
  [0, -1],
  [0, 1],
  [1, 0],
  [-1, 0],
  [0.6, -1],
  [-0.6, 1],
  [-0.6, -1],
  [0.6, 1],
];
// A spiral that fills the unit disc evenly, from the middle outwards.
const AROUND = Array.from({ length: 60 }, (_, i) =>
  [Math.cos(2.4 * i), Math.sin(2.4 * i)].map((way) => way * Math.sqrt(i / 60)),
);

/** @type {(a: number[], b: number[]) => number} How deeply two boxes reach into each other, as an area. */
export const overlap = (a, b) =>
  Math.max(a[2] + b[2] - Math.abs(a[0] - b[0]), 0) * Math.max(a[3] + b[3] - Math.abs(a[1] - b[1]), 0);

/** What is taken of a picture. A box is its centre, and half its width and height. */
export class Room {
  /** Boxes are filed by the tiles that they touch, so few are ever compared. @type {number[][][]} */
  #tiles = [];

  /** @param {Size} area */
  constructor({ width, height }) {
    this.width = width;
    this.height = height;
  }

  /** @type {(spot: number[]) => boolean} */
  holds = ([x, y]) => x >= 0 && y >= 0 && x <= this.width && y <= this.height;

  /** @type {(x: number, y: number, across: number, up: number) => number[]} */
  boxWithin = (x, y, across, up) => [
    clamp(x, across + 3, this.width - across - 3),
    clamp(y, up + 2, this.height - up - 2),
    across,
    up,
  ];

  /** @param {number[]} box */
  take(box) {
    this.#eachTile(box, (tile) => (this.#tiles[tile] ??= []).push(box));
  }

  /**
   * How much of what is taken a box would cover.
   * @param {number[]} box
   */
  crowding(box) {
    let sum = 0;
    this.#eachTile(box, (tile) => {
      for (const other of this.#tiles[tile] ?? []) sum += overlap(box, other);
    });
    return sum;
  }

  /**
   * @param {number[]} box
   * @param {(tile: number) => void} visit
   */
  #eachTile([x, y, across, up], visit) {
    const perLine = Math.ceil(this.width / TILE) + 1;
    for (let j = Math.max(Math.floor((y - up) / TILE), 0); j * TILE <= y + up; j++)
      for (let i = Math.max(Math.floor((x - across) / TILE), 0); i * TILE <= x + across; i++)
        visit(j * perLine + i);
  }
}

/**
 * A class's name beside its word. Unless it `isNeeded`, it gives way to what is there.
 * @param {string} name
 * @param {number[]} spot
 * @param {{ size: number, wordSize: number, bold: boolean, isNeeded: boolean }} look
 * @param {Room} room
 * @param {Theme} theme
 */
export function className(name, [x, y], { size, wordSize, bold, isNeeded }, room, theme) {
  const mark = label([x, y], shortened(name, 28), theme.text, { size, bold });
  const [across, up] = [labelWidth(mark, theme) / 2, 0.6 * size];
  let [best, least] = [[x, y], Infinity];
  for (const [dx, dy] of SIDES) {
    const box = room.boxWithin(
      x + dx * (across + wordSize / 2 + 2),
      y + dy * (up + wordSize / 2 + 2),
      across,
      up,
    );
    const crowding = room.crowding(box);
    if (crowding < least) [best, least] = [box, crowding];
    if (least === 0) break;
  }
  if (least > 0 && !isNeeded) return [];
  room.take(best);
  return [{ ...mark, at: best.slice(0, 2), box: best }];
}

/**
 * A family's colour, drawn towards that of text so that it reads well in either theme.
 * @param {string} colour
 * @param {Theme} theme
 */
function inkOf(colour, theme) {
  const text = theme.text.match(/[\d.]+/g) ?? [];
  const own = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return `rgb(${own.map((value, i) => Math.round(0.58 * value + 0.42 * Number(text[i])))})`;
}

/**
 * A family's name near its `middle`, a line for each of its parts. Where it would cover another
 * name it drops its last parts. It covers as few `words` as it can.
 * @param {MapFamily} family
 * @param {number[]} middle
 * @param {{ size: number, most: number, roam: number, isHome: (at: number[]) => boolean }} look
 * @param {{ names: Room, words: Room }} rooms
 * @param {Theme} theme
 */
export function familyName({ name, colour }, [x, y], { size, most, roam, isHome }, { names, words }, theme) {
  const ink = inkOf(colour, theme);
  const all = name.split(", ").map((part) => label([x, y], shortened(part, 20), ink, { size, bold: true }));
  for (let count = Math.min(all.length, most); count > 0; count--) {
    const parts = all.slice(0, count);
    const across = Math.max(...parts.map((part) => labelWidth(part, theme))) / 2;
    let [box, least] = [[x, y], Infinity];
    for (const [dx, dy] of AROUND) {
      const away = 2 * roam * Math.hypot(dx, dy);
      if (away >= least) break;
      const tried = names.boxWithin(x + roam * dx, y + roam * dy, across + 2, 0.55 * size * count + 3);
      const cost = away + 4 * words.crowding(tried);
      if (cost < least && !names.crowding(tried) && isHome(tried)) [box, least] = [tried, cost];
    }
    if (least === Infinity) continue;
    names.take(box);
    words.take(box);
    const top = box[1] - 0.55 * size * (count - 1);
    return { box, marks: parts.map((part, line) => ({ ...part, at: [box[0], top + 1.1 * size * line] })) };
  }
  return null;
}
