// Dragging the classes' centres, and choosing which classes are missing.

import { swatch } from "./classes.js";
import { element } from "./dom.js";
import { pointHandle } from "./handle.js";

export class Centres {
  constructor(stage) {
    Object.assign(this, { stage, handles: [], boxes: [], held: null });
  }

  adopt({ classes }) {
    const { stage } = this;
    // Kept from run to run, so that the keyboard's focus stays where it is.
    if (this.handles.length === classes.length) return;
    this.held = null;
    for (const handle of this.handles) handle.remove();
    this.handles = classes.map(({ name }, c) => this.handle(name, c));
    stage.plots.input.area.append(...this.handles);
    this.boxes = classes.map(({ name }, label) =>
      element("input", {
        type: "checkbox",
        ariaLabel: `${name} is missing`,
        disabled: !stage.channel,
        onchange: () => stage.command("missing", { label }),
      }),
    );
    const title = "A missing class has no training rows";
    stage.ui.chips.replaceChildren(
      ...classes.map((style, c) => element("label", { title }, this.boxes[c], swatch(style), style.name)),
    );
  }

  handle(name, c) {
    return pointHandle(this.stage.plots.input, `Centre of ${name}`, {
      stride: 0.05,
      point: () => this.centres[c],
      move: (point) => this.hold(c, point),
      release: () => this.release(),
    });
  }

  get centres() {
    return this.held ?? this.stage.run.setup.toy.centres;
  }

  hold(c, point) {
    const { stage } = this;
    const { box, toy } = stage.run.setup;
    const inside = (value, axis) =>
      Math.min(Math.max(value, box.low[axis] + 0.05, toy.range[0]), box.high[axis] - 0.05, toy.range[1]);
    this.held = this.centres.with(
      c,
      point.map((value, axis) => Number(inside(value, axis).toFixed(2))),
    );
    stage.handBusy = true;
    stage.look.hover = null;
    stage.player.pause();
  }

  release() {
    const { stage } = this;
    if (!stage.handBusy) return;
    stage.handBusy = false;
    stage.command("centres", { centres: this.held });
  }

  settled() {
    this.held = null;
  }

  /** The centres as the hand has them, and the setup with each class's rows moved along. */
  draft(setup) {
    const { centres } = this;
    const shift = (c, axis) => centres[c][axis] - setup.toy.centres[c][axis];
    const shadows = setup.shadows.map((value, i) => value + shift(setup.labels[i >> 1], i % 2));
    return { centres, moved: { ...setup, shadows } };
  }

  draw({ setup }) {
    const { plots, channel } = this.stage;
    const { x, y } = plots.input.scale;
    this.centres.forEach((centre, c) => {
      Object.assign(this.handles[c].style, { left: `${x(centre[0])}px`, top: `${y(centre[1])}px` });
      if (!channel?.commands.length) this.boxes[c].checked = setup.toy.missing.includes(c);
    });
  }
}
