// Training and held-out error, and the gauge of a column's edge.

import { fixed, setText } from "../core/dom.js";

export class Errors {
  constructor(stage) {
    this.stage = stage;
  }

  draw(frame) {
    const { ui } = this.stage;
    const { node, edited } = frame;
    for (const name of ["training", "held"]) {
      const { wrong, count } = frame[name];
      setText(ui[`${name}Error`], count ? `${fixed((100 * wrong) / count, 1)}%` : "–");
      setText(ui[`${name}Count`], `${wrong} of ${count} rows`);
    }
    const { evidence } = node.kind === "stopped" ? node.parent : node;
    const edge = edited ? undefined : evidence?.edge;
    ui.gauge.hidden = edge === undefined;
    if (edge !== undefined) {
      setText(
        ui.edge,
        node.kind === "column" ? `Edge ${fixed(edge, 3)} against 1` : `Best edge left: ${fixed(edge, 3)}`,
      );
      ui.edgeBar.style.width = `${Math.min(Math.max(25 + 37.5 * Math.log10(edge), 0), 100)}%`;
    }
  }
}
