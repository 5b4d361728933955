// Painting, spraying and erasing. A stroke shows at once, and goes to the server when it ends.

import { onDrag } from "../core/dom.js";
import { points, ring } from "../drawing/marks.js";
import { minus, size } from "../core/model.js";

// In the canvas's units.
const RADIUS = 0.45;
const SPACING = { paint: 0.2, erase: 0.1 };
const SPRAY_MS = 35;

export class Brush {
  constructor(stage) {
    Object.assign(this, { stage, tool: "look", strokes: [], pointer: null });
    const plot = stage.plots.input;
    for (const button of stage.ui.tools.children) {
      button.onclick = () => {
        this.tool = button.value;
        stage.changed();
      };
    }
    const follow = (pointer) => {
      this.pointer = pointer;
      if (this.tool !== "look") stage.changed();
    };
    plot.area.addEventListener("pointermove", (event) => plot.axes && follow(plot.pointOf(event)));
    plot.area.addEventListener("pointerleave", () => follow(null));
    onDrag(plot.area, {
      start: (event) => this.tool !== "look" && this.start(plot.pointOf(event)),
      move: (event) => this.extend(plot.pointOf(event)),
      end: () => this.finish(),
    });
  }

  start(point) {
    const { stage, tool } = this;
    stage.grab();
    this.pointer = point;
    this.stroke = { tool, label: stage.selected, points: [point] };
    this.strokes.push(this.stroke);
    if (tool === "spray") {
      for (let i = 0; i < 4; i++) this.spray();
      this.timer = setInterval(() => this.spray(), SPRAY_MS);
    }
  }

  spray() {
    if (!this.pointer) return;
    const [reach, angle] = [RADIUS * Math.sqrt(Math.random()), 2 * Math.PI * Math.random()];
    this.stroke.points.push([
      this.pointer[0] + reach * Math.cos(angle),
      this.pointer[1] + reach * Math.sin(angle),
    ]);
    this.stage.changed();
  }

  /** Evenly spaced points along the way, however fast the hand moves. */
  extend(point) {
    const { tool, points: made } = this.stroke;
    for (let way = minus(point, made.at(-1)); size(way) >= SPACING[tool]; way = minus(point, made.at(-1))) {
      made.push(made.at(-1).map((value, axis) => value + (way[axis] * SPACING[tool]) / size(way)));
    }
  }

  finish() {
    const { tool, label, points: made } = this.stroke;
    clearInterval(this.timer);
    if (tool === "erase" && this.pointer) made.push(this.pointer);
    this.stage.letGo();
    this.stage.command(tool === "erase" ? "erase" : "paint", { label, points: made, radius: RADIUS });
  }

  settled() {
    this.strokes = [];
  }

  marks() {
    const { run, theme, plots } = this.stage;
    const { box, classes } = run.setup;
    const diameter = (2 * RADIUS * plots.input.width) / (box.high[0] - box.low[0]);
    const marks = this.strokes.map(({ tool, label, points: made }) =>
      tool === "erase" || !classes[label]
        ? points(made.flat(), { colour: theme.background }, diameter, { alpha: 0.4 })
        : points(made.flat(), classes[label], 7),
    );
    return this.pointer && ["spray", "erase"].includes(this.tool)
      ? [...marks, ring(this.pointer, theme.faint, diameter)]
      : marks;
  }

  adopt({ paintable, labels }) {
    this.stage.ui.tools.hidden = !paintable;
    if (!paintable) this.tool = "look";
    else if (!labels.length && ["look", "erase"].includes(this.tool)) this.tool = "spray";
  }

  draw() {
    const { ui, plots } = this.stage;
    for (const button of ui.tools.children) button.ariaPressed = button.value === this.tool;
    plots.input.area.style.cursor = this.tool === "look" ? "default" : "crosshair";
  }
}
