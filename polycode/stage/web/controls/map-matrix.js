// @ts-check
// The confusion matrix below the map: zooming, dragging, and choosing a cell.

import { counted, onDrag, onZoomWheel } from "../core/dom.js";
import { clamp, minus, scaled, towards } from "../core/model.js";
import { Latest } from "../core/view.js";
import { confusionPicture, matrixFrame, matrixOf } from "../pictures/confusion.js";

/** @import { MapView } from "./map-view.js" */

const LEAST_SPAN = 8;
// In pixels: cells that are read at ease.
const ROOMY = 22;

export class MapMatrix {
  /** @type {import("../pictures/confusion.js").Window} */ window = { corner: [0, 0], span: 1 };
  /** @type {ReturnType<typeof matrixOf>} */ matrix = /** @type {any} */ (undefined);
  /** @type {Latest<ReturnType<typeof confusionPicture>>} */ #latest = new Latest();

  /** @param {MapView} view */
  constructor(view) {
    this.view = view;
    const [{ ui }, plot] = [view, (this.plot = view.plots.confusion)];
    ui.matrixIn.onclick = () => this.#zoom(2);
    ui.matrixOut.onclick = () => this.#zoom(1 / 2);
    ui.matrixWhole.onclick = () => this.#zoom(0);
    onZoomWheel(plot.area, (factor, event) => this.#zoom(factor, this.#placeOf(event)));

    let corner = [0, 0];
    onDrag(plot.area, {
      slip: 4,
      start: () => (corner = this.window.corner),
      move: (_, way) => {
        const [[dx, dy], { across, down }] = [scaled(way, 1 / plot.zoom), this.#frame];
        this.#moveTo([corner[0] - dx / across, corner[1] - dy / down], this.window.span);
      },
      tap: (event) => this.#choose(this.#placeOf(event)),
    });
  }

  /** The view has another chart. */
  update() {
    const { chart } = this.view;
    const k = chart.classes.length;
    if (k !== this.matrix?.placeOf.length) this.window = { corner: [0, 0], span: k };
    this.matrix = matrixOf(chart);
  }

  /**
   * Bring the cell of a class or of a pair into view.
   * @param {number[]} classes
   */
  reveal([truth, answer = truth]) {
    const { span, corner } = this.window;
    const place = [answer, truth].map((c) => this.matrix.placeOf[c] + 0.5);
    const isIn = place.every((at, axis) => at > corner[axis] && at < corner[axis] + span);
    if (!isIn) this.#moveTo(minus(place, [span / 2, span / 2]), span);
  }

  /**
   * The same one while nothing that it shows has changed, so that zooming the map does not paint it.
   * @param {number[]} chosen
   */
  picture(chosen) {
    const [{ matrix, window, plot }, { chart, theme, ui }] = [this, this.view];
    const key = [matrix, window, chosen.join(), plot.width, plot.height, theme];
    const isWhole = window.span === chart.classes.length;
    ui.matrixZoom.hidden = isWhole && chart.classes.length <= 30 && this.#frame.isNamed;
    ui.matrixOut.disabled = ui.matrixWhole.disabled = isWhole;
    ui.matrixIn.disabled = window.span <= LEAST_SPAN;
    plot.area.classList.toggle("pc-turnable", !isWhole);
    return this.#latest.of(key, () => confusionPicture(matrix, window, chosen, plot, theme));
  }

  /**
   * What is under the pointer, in words.
   * @param {MouseEvent} event
   */
  told(event) {
    const [column, row] = this.#placeOf(event).map((at) => at && Math.floor(at));
    const { classes, order, shows } = this.view.chart;
    const [answer, truth] = [column, row].map((at) => (at === undefined ? "" : classes[order[at]].name));
    if (column === undefined || row === undefined) return answer || truth;
    const count = this.matrix.cells.find((cell) => cell.row === row && cell.column === column)?.count ?? 0;
    const which = row === column ? `${truth}, right` : `${truth}, taken for ${answer}`;
    const change = shows === "changes" ? (count < 0 ? " fewer" : " more") : "";
    return `${which}: ${counted(Math.round(Math.abs(count)), "row")}${change}`;
  }

  /** @param {Array<number | undefined>} place A name, which has no row or no column, leads to the diagonal. */
  #choose([column, row]) {
    const [x, y, { across, down, isNamed }] = [column ?? row, row ?? column, this.#frame];
    if (x === undefined || y === undefined) return isNamed && this.view.reveal({});
    const classes = [...new Set([y, x].map((at) => this.view.chart.order[Math.floor(at)]))];
    if (isNamed) return this.view.reveal({ classes });
    // A cell that is too small to aim at is first brought near.
    const span = Math.max(Math.floor((this.window.span * Math.min(across, down)) / ROOMY), LEAST_SPAN);
    this.#moveTo([Math.round(x - span / 2), Math.round(y - span / 2)], span);
  }

  /** @type {(event: MouseEvent) => Array<number | undefined>} */
  #placeOf = (event) => this.#latest.kept?.picture.placeAt(this.plot.pixelOf(event)) ?? [];

  get #frame() {
    return matrixFrame(this.view.chart, this.window.span, this.plot);
  }

  /**
   * @param {number} factor
   * @param {Array<number | undefined>} [fixed] The place that stays where it is. By default it is the middle.
   */
  #zoom(factor, fixed = []) {
    const [{ corner, span: before }, k] = [this.window, this.view.chart.classes.length];
    const span = clamp(before / factor, Math.min(LEAST_SPAN, k), k);
    const about = corner.map((first, axis) => fixed[axis] ?? first + before / 2);
    this.#moveTo(towards(about, corner, span / before), span);
  }

  /**
   * @param {number[]} corner
   * @param {number} span
   */
  #moveTo(corner, span) {
    this.window = { corner: corner.map((at) => clamp(at, 0, this.view.chart.classes.length - span)), span };
    this.view.changed();
  }
}
