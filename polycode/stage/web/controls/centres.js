// Dragging the classes' centres, and choosing which classes are missing.

import { swatch } from "./classes.js";
import { element } from "../core/dom.js";
import { clamp } from "../core/model.js";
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
    this.handles = classes.map(({ name }, c) =>
      pointHandle(stage.plots.input, `Centre of ${name}`, {
        stride: () => 0.05,
        point: () => this.centres[c],
        move: (point) => this.hold(c, point),
        release: () => this.release(),
      }),
    );
    for (const handle of this.handles) handle.classList.add("pc-edit");
    stage.plots.input.area.append(...this.handles);
    const box = { type: "checkbox", disabled: !stage.hasServer, onchange: () => this.sendMissing() };
    this.boxes = classes.map(({ name }) => element("input", { ...box, ariaLabel: `${name} is missing` }));
    const title = "A missing class has no training points";
    stage.ui.chips.replaceChildren(
      ...classes.map((style, c) => element("label", { title }, this.boxes[c], swatch(style), style.name)),
    );
  }

  sendMissing() {
    const missing = [...this.boxes.keys()].filter((c) => this.boxes[c].checked);
    this.stage.command("settings", { values: { missing } });
  }

  get centres() {
    return this.held ?? this.stage.run.setup.toy.centres;
  }

  hold(c, point) {
    const { stage } = this;
    const [least, most] = stage.run.setup.toy.range;
    const inView = stage.plots.input.within(point, 0.05);
    const centre = inView.map((value) => Number(clamp(value, least, most).toFixed(2)));
    this.held = this.centres.with(c, centre);
    stage.grab();
  }

  release() {
    const { stage } = this;
    if (!stage.handBusy) return;
    stage.letGo();
    stage.command("settings", { values: { centres: this.held.flat() } });
  }

  settled() {
    this.held = null;
  }

  /** The centres as the hand has them, and the setup with each class's rows moved along. */
  draft(setup) {
    const { centres } = this;
    const shift = (c, axis) => centres[c][axis] - setup.toy.centres[c][axis];
    const positions = setup.positions.map((value, i) => value + shift(setup.labels[i >> 1], i % 2));
    return { centres, moved: { ...setup, positions } };
  }

  draw({ setup }) {
    const { plots, unanswered } = this.stage;
    this.centres.forEach((centre, c) => {
      plots.input.place(this.handles[c], centre);
      if (!unanswered.length) this.boxes[c].checked = setup.toy.missing.includes(c);
    });
  }
}
