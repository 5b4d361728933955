// “Edit the data”: painting, spraying and erasing. A stroke shows at once, and goes to the server when it ends.

import { onDrag, setText } from "../core/dom.js";
import { gapOf, minus, plus, towards, unitAt } from "../core/model.js";
import { points, ring } from "../drawing/marks.js";

// In pixels, so that the brush feels the same on data of any scale.
const RADIUS = 32;
const SPACING = { paint: 16, erase: 8 };
const SPRAY_MS = 35;

export class Brush {
  constructor(stage) {
    Object.assign(this, { stage, chosen: "spray", isEditing: false, strokes: [], pointer: null });
    const { ui, plots } = stage;
    const plot = plots.input;
    ui.edit.onclick = () => {
      this.isEditing = !this.isEditing;
      stage.changed();
    };
    for (const button of ui.tools.children) {
      button.onclick = () => {
        this.chosen = button.value;
        stage.changed();
      };
    }
    const follow = (pointer) => {
      this.pointer = pointer;
      if (this.tool) stage.changed();
    };
    plot.area.addEventListener("pointermove", (event) => follow(plot.pixelOf(event)));
    plot.area.addEventListener("pointerleave", () => follow(null));
    onDrag(plot.area, {
      start: (event) => Boolean(this.tool) && this.start(plot.pixelOf(event)),
      move: (event) => this.extend(plot.pixelOf(event)),
      end: () => this.finish(),
    });
  }

  get tool() {
    return this.isEditing && this.stage.run?.setup.paintable ? this.chosen : null;
  }

  start(pixel) {
    const { stage, tool } = this;
    stage.grab();
    this.pointer = pixel;
    this.stroke = { tool, label: stage.selected, pixels: [pixel] };
    this.strokes.push(this.stroke);
    if (tool === "spray") {
      for (let i = 0; i < 4; i++) this.spray();
      this.timer = setInterval(() => this.spray(), SPRAY_MS);
    }
  }

  spray() {
    if (!this.pointer) return;
    const [reach, angle] = [RADIUS * Math.sqrt(Math.random()), 2 * Math.PI * Math.random()];
    this.stroke.pixels.push(plus(this.pointer, unitAt(angle), reach));
    this.stage.changed();
  }

  /** Evenly spaced points along the way, however fast the hand moves. */
  extend(pixel) {
    const { tool, pixels } = this.stroke;
    while (gapOf(pixel, pixels.at(-1)) >= SPACING[tool])
      pixels.push(towards(pixels.at(-1), pixel, SPACING[tool] / gapOf(pixel, pixels.at(-1))));
  }

  finish() {
    const { tool, label, pixels } = this.stroke;
    const plot = this.stage.plots.input;
    const { axes, width, height } = plot;
    clearInterval(this.timer);
    if (tool === "erase" && this.pointer) pixels.push(this.pointer);
    const inView = pixels.filter(([x, y]) => x >= 0 && x <= width && y >= 0 && y <= height);
    this.stage.letGo();
    this.stage.command(tool === "erase" ? "erase" : "paint", {
      label,
      points: inView.map((pixel) => plot.pointAt(pixel)),
      radii: minus(plot.pointAt([RADIUS, 0]), plot.pointAt([0, RADIUS])),
      view: { low: axes.low, high: axes.high },
    });
  }

  settled() {
    this.strokes = [];
  }

  /** In pixels. */
  marks() {
    const { run, theme } = this.stage;
    const { classes } = run.setup;
    const marks = this.strokes.map(({ tool, label, pixels }) =>
      tool === "erase" || !classes[label]
        ? points(pixels.flat(), { colour: theme.background }, 2 * RADIUS, { alpha: 0.4 })
        : points(pixels.flat(), classes[label], 7.5),
    );
    return this.pointer && ["spray", "erase"].includes(this.tool)
      ? [...marks, ring(this.pointer, theme.faint, 2 * RADIUS)]
      : marks;
  }

  adopt({ paintable, labels, grades }) {
    const { ui } = this.stage;
    ui.tools.hidden = !paintable;
    ui.edit.hidden = Boolean(grades);
    if (grades) this.isEditing = false;
    if (paintable && !labels.length)
      Object.assign(this, { isEditing: true, chosen: this.chosen === "paint" ? "paint" : "spray" });
  }

  draw() {
    const { ui, plots } = this.stage;
    ui.editor.hidden = !this.isEditing;
    ui.edit.ariaExpanded = this.isEditing;
    setText(ui.edit, this.isEditing ? "Done" : "Edit the data");
    for (const button of ui.tools.children) button.ariaPressed = button.value === this.tool;
    plots.input.area.classList.toggle("pc-painting", Boolean(this.tool));
  }
}
