// Dragging the classes' centres, and choosing which classes are missing.

import { swatch } from "./classes.js";
import { element, onDrag } from "./dom.js";
import { minus } from "./model.js";
import { ARROWS, KEYS_REST_MS } from "./words.js";

const KEY_STRIDE = 0.05;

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
    const plot = this.stage.plots.input;
    const handle = element("button", {
      className: "pc-handle pc-edit",
      ariaLabel: `Centre of ${name}`,
      title: "Drag this centre, or move it with the arrow keys",
    });
    let offset;
    onDrag(handle, {
      start: (event) => {
        offset = minus(plot.pointOf(event), this.centres[c]);
      },
      move: (event) => this.hold(c, minus(plot.pointOf(event), offset)),
      end: () => {
        if (this.stage.handBusy) handle.blur();
        this.release();
      },
    });
    handle.onkeydown = (event) => {
      if (event.key === "Escape") handle.blur();
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      this.hold(
        c,
        this.centres[c].map((value, axis) => value + KEY_STRIDE * ARROWS[event.key][axis]),
      );
      this.timer = setTimeout(() => this.release(), KEYS_REST_MS);
    };
    return handle;
  }

  get centres() {
    return this.held ?? this.stage.run.setup.toy.centres;
  }

  hold(c, point) {
    const { stage } = this;
    const { box, toy } = stage.run.setup;
    const inside = (value, axis) =>
      Math.min(Math.max(value, box.low[axis] + 0.05, toy.range[0]), box.high[axis] - 0.05, toy.range[1]);
    clearTimeout(this.timer);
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
