// What a lesson or a presentation asks of the stage. ui/manner.py describes it.

import { element } from "./dom.js";

// Steps taken faster than this are reported as one.
const REST_MS = 200;

export class Manner {
  constructor(stage) {
    this.stage = stage;
    this.hiding = element("style");
    stage.root.append(this.hiding);
  }

  behave(manner) {
    const { ui, root, player } = this.stage;
    if (!this.given) {
      ui.resolve.checked = manner.resolves;
      root.classList.toggle("pc-lesson", manner.isLesson);
      // Steps solved in advance would show on the J curve, and give the answer away.
      if (manner.isLesson) Object.assign(player, { headStart: 0, stepsPerSecond: 5 });
    }
    Object.assign(this, manner, { given: true });
    const selectors = manner.hidden.map((name) => `.pc-stage [data-part=${name}]`);
    this.hiding.textContent = selectors.length ? `${selectors.join()} { display: none !important; }` : "";
  }

  /** In a lesson the server must hear where the cursor comes to rest. */
  draw({ node }) {
    const { stage } = this;
    if (!this.isLesson || node === this.node) return;
    this.node = node;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      stage.mustReport ||= stage.reported !== stage.player.node;
      stage.changed();
    }, REST_MS);
  }
}
