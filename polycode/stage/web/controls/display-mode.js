// What its host asks of the stage. stage/display_mode.py describes it.

import { element } from "../core/dom.js";

export class DisplayMode {
  constructor(stage) {
    this.stage = stage;
    this.hiding = element("style");
    // A notebook can show several stages, each with its own mode.
    this.own = `pc-own-${Math.random().toString(36).slice(2)}`;
    stage.root.classList.add(this.own);
    stage.root.append(this.hiding);
  }

  setMode(mode, isFirst) {
    const { ui, root, player } = this.stage;
    if (isFirst) {
      ui.resolve.checked = mode.resolves;
      root.classList.toggle("pc-lesson", mode.isLesson);
      // Steps solved in advance would show on the timeline, and give the answer away.
      if (mode.isLesson) player.configure({ headStart: 0, stepsPerSecond: 4 });
      if (mode.look) this.takeLook(mode.look);
    }
    const selectors = mode.hidden.map((name) => `.${this.own} [data-part=${name}]`);
    this.hiding.textContent = selectors.length ? `${selectors.join()} { display: none !important; }` : "";
  }

  takeLook({ show, duals, bend, revealed, rival }) {
    const { ui } = this.stage;
    [ui.duals.checked, ui.bend.checked] = [duals, bend];
    this.stage.setLook({ show, duals, bend, revealed, rival });
  }

  /** In a lesson or a notebook, the server must hear where the cursor is. */
  draw({ node }) {
    const { stage } = this;
    if (!(stage.mode.isLesson || stage.mode.inNotebook) || node === this.node) return;
    this.node = node;
    stage.report();
  }
}
