// Pointing at a row marks it in both spaces. Pointing at empty input space shows where it lands.

import { fixed, placeTip, setText } from "../core/dom.js";
import { decide, landing } from "../core/model.js";

const REACH_PIXELS = 8;

const vector = (values) =>
  `(${Array.from(values.slice(0, 3), (value) => fixed(value)).join(", ")}${values.length > 3 ? ", …" : ""})`;

function nearestRow(xy, { x, y }, [left, top], shown) {
  let [row, least] = [undefined, REACH_PIXELS];
  for (let i = 0; i < xy.length / 2; i++) {
    const distance = Math.hypot(x(xy[2 * i]) - left, y(xy[2 * i + 1]) - top);
    if (distance < least && shown?.[i] !== 0) [row, least] = [i, distance];
  }
  return row;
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
    const row = nearestRow(
      name === "input" ? frame.setup.positions : pictures.code.rows,
      plot.scale,
      plot.pixelOf(event),
      look.shown,
    );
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

function describe(frame, { row, point }) {
  const { classes, labels, heldOut, length } = frame.setup;
  if (point) {
    const lands = landing(frame, point);
    const [winner] = decide(lands, frame.classes).winners;
    return `A point here lands at ${vector(lands)}, where ${winner < 0 ? "the classes tie" : `${classes[winner].name} wins`}.`;
  }
  const lands = frame.rows.subarray(row * length, (row + 1) * length);
  return `This ${heldOut[row] ? "test" : "training"} point of ${classes[labels[row]].name} lands at ${vector(lands)}, with margin ${fixed(frame.margins[row])}.`;
}
