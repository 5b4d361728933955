// @ts-check
// The confusion matrix below the map: zooming, dragging, and choosing a cell.

import { counted, onDrag, onZoomWheel } from "../core/dom.js";
import { clamp, minus } from "../core/model.js";
import { Latest } from "../core/view.js";
import { confusionPicture, frameOf, matrixOf, NAMED_FROM } from "../pictures/confusion.js";

/** @import { Chart, Choice } from "../core/map-chart.js" */
/** @import { View } from "../core/view.js" */

const LEAST_SPAN = 8;
// In pixels: cells that are read at ease.
const ROOMY = 22;

export class MapMatrix {
  /** @type {import("../pictures/confusion.js").Window} */ window = { corner: [0, 0], span: 1 };
  /** @type {Chart} */ chart = /** @type {any} */ (undefined);
  /** @type {ReturnType<typeof matrixOf>} */ matrix = /** @type {any} */ (undefined);
  /** @type {Latest<ReturnType<typeof confusionPicture>>} */ #latest = new Latest();

  /**
   * @param {View} view
   * @param {(choice: Choice) => void} choose
   */
  constructor(view, choose) {
    this.view = view;
    const [{ ui }, plot] = [view, (this.plot = view.plots.confusion)];
    ui.matrixIn.onclick = () => this.#zoom(2);
    ui.matrixOut.onclick = () => this.#zoom(1 / 2);
    ui.matrixWhole.onclick = () => this.#zoom(0);
    onZoomWheel(plot.area, (/** @type {number} */ factor, /** @type {WheelEvent} */ event) =>
      this.#zoom(factor, this.#placeOf(event)),
    );

    let [from, corner, hasMoved] = [[0, 0], [0, 0], false];
    onDrag(plot.area, {
      start: (/** @type {PointerEvent} */ event) => {
        [from, corner, hasMoved] = [plot.pixelOf(event), this.window.corner, false];
      },
      move: (/** @type {PointerEvent} */ event) => {
        const [[dx, dy], { across, down }] = [
          minus(plot.pixelOf(event), from),
          this.#frame(this.window.span),
        ];
        hasMoved ||= Math.hypot(dx, dy) > 4;
        if (hasMoved) this.#moveTo([corner[0] - dx / across, corner[1] - dy / down], this.window.span);
      },
      end: /** @type {any} */ (
        (/** @type {PointerEvent} */ event) => {
          if (hasMoved || event.type === "pointercancel") return;
          const [column, row] = this.#placeOf(event);
          // A cell that is too small to aim at is first brought near. A name leads to the diagonal.
          if (!this.#isNamed(this.window.span)) {
            const [x, y] = [column ?? row, row ?? column];
            if (x !== undefined && y !== undefined) this.#bringNear([x, y]);
          } else choose(this.#under(event));
        }
      ),
    });
  }

  /** @param {Chart} chart */
  show(chart) {
    const k = chart.classes.length;
    if (k !== this.chart?.classes.length) this.window = { corner: [0, 0], span: k };
    this.chart = chart;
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
    if (!isIn)
      this.#moveTo(
        place.map((at) => at - span / 2),
        span,
      );
  }

  /**
   * The same one while nothing that it shows has changed, so that zooming the map does not paint it.
   * @param {number[]} chosen
   */
  picture(chosen) {
    const { chart, matrix, window, plot } = this;
    const { theme, ui } = this.view;
    const key = [matrix, window, chosen.join(), plot.width, plot.height, theme];
    const isWhole = window.span === chart.classes.length;
    ui.matrixZoom.hidden = isWhole && chart.classes.length <= 30 && this.#isNamed(window.span);
    ui.matrixOut.disabled = ui.matrixWhole.disabled = isWhole;
    ui.matrixIn.disabled = window.span <= LEAST_SPAN;
    plot.area.classList.toggle("pc-turnable", !isWhole);
    return this.#latest.of(key, () => confusionPicture(chart, matrix, window, chosen, plot, theme));
  }

  /**
   * What is under the pointer, in words.
   * @param {MouseEvent} event
   */
  told(event) {
    const [column, row] = this.#placeOf(event).map((at) => at && Math.floor(at));
    const { classes, order, shows } = this.chart;
    const [answer, truth] = [column, row].map((at) => (at === undefined ? "" : classes[order[at]].name));
    if (column === undefined || row === undefined) return answer || truth;
    const count = this.matrix.cells.find((cell) => cell.row === row && cell.column === column)?.count ?? 0;
    const which = row === column ? `${truth}, right` : `${truth}, taken for ${answer}`;
    const change = shows === "changes" ? (count < 0 ? " fewer" : " more") : "";
    return `${which}: ${counted(Math.round(Math.abs(count)), "row")}${change}`;
  }

  /** @param {MouseEvent} event */
  #under(event) {
    const places = this.#placeOf(event).flatMap((at) => (at === undefined ? [] : [Math.floor(at)]));
    const classes = [...new Set(places.reverse().map((place) => this.chart.order[place]))];
    return classes.length ? { classes } : {};
  }

  /** @type {(event: MouseEvent) => Array<number | undefined>} */
  #placeOf = (event) => this.#latest.kept?.picture.placeAt(this.plot.pixelOf(event)) ?? [];

  /** @param {number} span */
  #frame(span) {
    return frameOf(this.chart, span, this.plot);
  }

  /** @param {number} span */
  #isNamed(span) {
    const { across, down } = this.#frame(span);
    return Math.min(across, down) >= NAMED_FROM;
  }

  /** @param {number[]} place */
  #bringNear(place) {
    const { across, down } = this.#frame(this.window.span);
    const span = Math.max(Math.floor((this.window.span * Math.min(across, down)) / ROOMY), LEAST_SPAN);
    this.#moveTo(
      place.map((at) => Math.round(at - span / 2)),
      span,
    );
  }

  /**
   * @param {number} factor
   * @param {Array<number | undefined>} [fixed] The place that stays where it is. By default it is the middle.
   */
  #zoom(factor, fixed = []) {
    const [{ corner, span: before }, k] = [this.window, this.chart.classes.length];
    const span = clamp(before / factor, Math.min(LEAST_SPAN, k), k);
    const about = corner.map((first, axis) => fixed[axis] ?? first + before / 2);
    this.#moveTo(
      about.map((at, axis) => at - ((at - corner[axis]) * span) / before),
      span,
    );
  }

  /**
   * @param {number[]} corner
   * @param {number} span
   */
  #moveTo(corner, span) {
    this.window = { corner: corner.map((at) => clamp(at, 0, this.chart.classes.length - span)), span };
    this.view.changed();
  }
}
