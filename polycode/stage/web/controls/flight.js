// @ts-check
// On request, the points fly from the data into code space, as in the paper's Figure 1.

import { clamp, plus, scaled, towards } from "../core/model.js";
import { pixelScale } from "../drawing/axes.js";
import { paint } from "../drawing/canvas.js";
import { rowMarks } from "../drawing/marks.js";

/** @import { Frame, StageActions, StageView } from "../core/part.js" */

const FLIGHT_MS = 2400;
// The classes take off one after another, over this share of the time.
const STAGGER = 0.4;

export class Flight {
  #began = 0;

  /** @param {StageView & StageActions} stage */
  constructor(stage) {
    this.stage = stage;
    stage.ui.fly.onclick = () => {
      stage.player.pause();
      this.#began = performance.now();
      stage.setLook({ flying: true });
    };
  }

  /** @param {Frame} frame */
  draw(frame) {
    const { stage } = this;
    const { ui, look, plots, pictures } = stage;
    ui.sky.hidden = !look.flying;
    if (!look.flying) return;
    const elapsed = (performance.now() - this.#began) / FLIGHT_MS;
    if (elapsed > 1 || stage.handBusy || !pictures.code) return stage.setLook({ flying: false });

    const [sky, { zoom }] = [ui.sky.getBoundingClientRect(), plots.input];
    /** @type {(plot: any, xy: number[]) => (i: number) => number[]} */
    const inSky = ({ area, scale }, xy) => {
      const { left, top } = area.getBoundingClientRect();
      const corner = scaled([left - sky.left, top - sky.top], 1 / zoom);
      return (i) => plus(corner, [scale.x(xy[2 * i]), scale.y(xy[2 * i + 1])]);
    };
    const { labels, classes } = frame.setup;
    const [start, end] = [inSky(plots.input, pictures.input.rows), inSky(plots.code, pictures.code.rows)];
    const xy = [...labels].flatMap((c, i) => {
      const own = clamp((elapsed - (STAGGER * c) / (classes.length - 1)) / (1 - STAGGER), 0, 1);
      return towards(start(i), end(i), own * own * (3 - 2 * own));
    });
    const scale = pixelScale({ width: sky.width / zoom, height: sky.height / zoom });
    paint(ui.sky, [{ marks: rowMarks(frame, xy, look), scale }], stage.theme, zoom);
    stage.changed();
  }
}
