// Pointing at a row marks it in both spaces. Pointing at empty input space shows where it lands.

import { fixed, joined, listed, placeTip, setText } from "../core/dom.js";
import { decide, landing, leastOf, TIE } from "../core/model.js";

const REACH_PIXELS = 8;

const vector = (values) =>
  `(${Array.from(values.slice(0, 3), (value) => fixed(value)).join(", ")}${values.length > 3 ? ", …" : ""})`;

function nearestRow(xy, { x, y }, [left, top], shown) {
  const away = (i) => (shown?.[i] === 0 ? Infinity : Math.hypot(x(xy[2 * i]) - left, y(xy[2 * i + 1]) - top));
  return leastOf(Array(xy.length / 2).keys(), away, REACH_PIXELS);
}

export class Hover {
  constructor(stage) {
    this.stage = stage;
    for (const name of ["input", "code"]) {
      const { canvas } = stage.plots[name];
      canvas.addEventListener("pointermove", (event) => this.show(this.find(name, event), event));
      canvas.addEventListener("pointerleave", (event) => this.show(null, event));
    }
  }

  find(name, event) {
    const { plots, pictures, frame, parts, look } = this.stage;
    if (!frame || event.buttons || (name === "input" && parts.brush?.tool)) return null;
    const plot = plots[name];
    const row = nearestRow(pictures[name].rows, plot.scale, plot.pixelOf(event), look.shown);
    if (row !== undefined) return { row };
    return name === "input" ? { point: plot.pointOf(event) } : null;
  }

  show(hover, event) {
    const { stage } = this;
    if (!hover && !stage.look.hover) return;
    stage.setLook({ hover });
    this.pointer = event;
  }

  draw(frame) {
    const { ui, look, root } = this.stage;
    setText(ui.tip, look.hover ? describe(frame, look.hover) : "");
    if (look.hover) placeTip(ui.tip, root, this.pointer);
  }
}

/** What a row with grades asks for, and how well the scores keep to it. */
function gradesOf({ setup: { classes, grades }, margins }, row) {
  const levels = [...new Set(grades[row].filter((grade) => grade > 0))].sort((a, b) => b - a);
  const named = (level) => classes.filter((_, c) => grades[row][c] === level).map(({ name }) => name);
  const first = named(levels[0]);
  const asked =
    levels.length > 1
      ? `ranks ${levels.map((level) => listed(named(level))).join(", then ")}`
      : `has the label${first.length > 1 ? "s" : ""} ${joined(first)}`;
  const kept =
    margins[row] > TIE ? "Every pair is in order, by at least" : "Its worst pair is out of order by";
  return [asked, `${kept} ${fixed(Math.abs(margins[row]))}.`];
}

function describe(frame, { row, point }) {
  const { classes, labels, heldOut, length, grades } = frame.setup;
  if (point) {
    const lands = landing(frame, point);
    const [winner] = decide(lands, frame.classes).winners;
    return `A point here lands at ${vector(lands)}, where ${winner < 0 ? "the classes tie" : `${classes[winner].name} ${grades ? "comes first" : "wins"}`}.`;
  }
  const lands = frame.rows.subarray(row * length, (row + 1) * length);
  const kind = heldOut[row] ? "test" : "training";
  if (grades) {
    const [asked, kept] = gradesOf(frame, row);
    return `This ${kind} point ${asked}. It lands at ${vector(lands)}. ${kept}`;
  }
  return `This ${kind} point of ${classes[labels[row]].name} lands at ${vector(lands)}, with margin ${fixed(frame.margins[row])}.`;
}
