// @ts-check
// The names on the map, in pixels. Each takes a place that is free, in order of importance.

import { rgbOf, shortened } from "../core/dom.js";
import { clamp, plus, scaled, towards, unitAt } from "../core/model.js";
import { labelWidth } from "../drawing/canvas.js";
import { overlap } from "../drawing/geometry.js";
import { arrow, label } from "../drawing/marks.js";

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
const AROUND = Array.from({ length: 60 }, (_, i) => scaled(unitAt(2.4 * i), Math.sqrt(i / 60)));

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
 * A question's number, with an arrow to its row. Both keep their places, so names must go round them.
 * @type {(number: number, spot: number[], room: Room, theme: Theme) => object[]}
 */
export function questionMarks(number, spot, room, theme) {
  // Such rows are often neighbours, so each number comes from a side of its own.
  const at = (/** @type {number} */ reach) => plus(spot, unitAt((Math.PI / 4) * (2 * number - 1)), reach);
  const mark = label(at(33), String(number), theme.text, { size: 15, bold: true });
  const box = [...mark.at, labelWidth(mark, theme) / 2, 0.6 * mark.size];
  room.take(box);
  room.take([...at(10), 10, 10]);
  return [...arrow(at(24), at(4), theme.text, 1, 1.5), { ...mark, box }];
}

/**
 * A class's name, so many pixels `clear` of its word. Unless it `isNeeded`, it gives way to what is there.
 * @param {string} name
 * @param {number[]} spot
 * @param {{ size: number, clear: number, bold: boolean, isNeeded: boolean }} look
 * @param {Room} room
 * @param {Theme} theme
 */
export function className(name, [x, y], { size, clear, bold, isNeeded }, room, theme) {
  const mark = label([x, y], shortened(name, 28), theme.text, { size, bold });
  const [across, up] = [labelWidth(mark, theme) / 2, 0.6 * size];
  let [best, least] = [[x, y], Infinity];
  for (const [dx, dy] of SIDES) {
    const box = room.boxWithin(x + dx * (across + clear), y + dy * (up + clear), across, up);
    const crowding = room.crowding(box);
    if (crowding < least) [best, least] = [box, crowding];
    if (least === 0) break;
  }
  if (least > 0 && !isNeeded) return [];
  room.take(best);
  return [{ ...mark, at: best.slice(0, 2), box: best }];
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
  // Drawn towards the colour of text, it reads well in either theme.
  const ink = `rgb(${towards(rgbOf(colour), rgbOf(theme.text), 0.42).map(Math.round)})`;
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
