// @ts-check
// The map with rows to predict. If a class has no rows, dragging its word describes it anew.

import { element, setText } from "../core/dom.js";
import { View } from "../core/view.js";
import { lines, points, ring } from "../drawing/marks.js";
import { mapPicture } from "../pictures/class-map.js";
import { geometryOf } from "../pictures/map-cells.js";
import { pointHandle } from "./handle.js";

/** @import { UnseenMessage, WordDrop } from "../core/messages.js" */

const MARKUP = `<section aria-label="The map, with the rows to predict">
  <div data-part="map" class="pc-plot"></div><p data-part="caption" class="pc-caption"></p></section>`;
// Up to this many classes, the whole map is in view.
const FEW = 40;

export class UnseenMap extends View {
  /** @type {any} */ chart = null;
  /** @type {any} */ frame = null;
  /** @type {number[] | null} Where the word is held, until the server has answered. */ held = null;

  /**
   * @param {Element} parent
   * @param {(drop: WordDrop) => UnseenMessage | Promise<UnseenMessage>} answer
   */
  constructor(parent, answer) {
    super(parent, "unseenMap", { className: "pc-map pc-unseen", markup: MARKUP, plots: { map: {} } });
    this.plot = this.plots.map;
    this.handle = pointHandle(this.plot, "Code word", {
      stride: () => 0.1,
      point: () => this.word,
      move: (point) => this.#hold(point),
      release: async () => {
        const { held } = this;
        const message = await answer({ fit: this.chart.fit, at: this.word });
        // The hand may have taken the word again meanwhile.
        if (this.held === held) this.held = null;
        this.show(message);
      },
    });
    this.handle.dataset.part = "word";
    this.whole = element("button", { className: "pc-corner" });
    this.whole.onclick = () => this.#setZoom(this.view.zoom === 1);
    this.view = { centre: [0, 0], zoom: 1 };
    // Neither has a name until the first message.
    this.handle.hidden = this.whole.hidden = true;
    this.plot.area.append(this.handle, this.whole);
  }

  get word() {
    return this.held ?? this.chart.classes[this.chart.target]?.word;
  }

  /** @param {UnseenMessage} message */
  show(message) {
    const isNew = message.fit !== this.chart?.fit;
    this.chart = { ...message, links: [], rows: message.rows.map((row) => ({ ...row, drawn: true })) };
    const target = message.classes[message.target];
    this.handle.hidden = !target;
    if (isNew) {
      this.held = null;
      // The axes hold still while the word moves.
      this.frame = geometryOf(this.chart);
      this.#setZoom(Boolean(target) && message.classes.length > FEW);
    }
    const name = target?.name;
    this.handle.ariaLabel = `Code word ${name}`;
    this.handle.title = `Drag the code word of ${name} to where it belongs, or move it with the arrow keys`;
    this.whole.hidden = !target || message.classes.length <= FEW;
    this.changed();
  }

  /** @param {boolean} isNear */
  #setZoom(isNear) {
    const zoom = Math.sqrt(this.chart.classes.length / 20);
    this.view = isNear ? { centre: this.word, zoom } : { centre: this.frame.centre, zoom: 1 };
    setText(this.whole, isNear ? "Show the whole map" : "Zoom to the new class");
    this.changed();
  }

  /** @param {number[]} point */
  #hold(point) {
    const { low, high } = /** @type {any} */ (this.plot).axes;
    this.held = this.plot.within(point, 0.02 * (high[1] - low[1]));
    this.changed();
  }

  draw() {
    if (!this.plot.isVisible || !this.chart) return;
    const { theme, word, held, view } = this;
    const { target, start } = this.chart;
    /** @type {UnseenMessage["classes"]} */
    const classes = this.chart.classes;
    const named = classes.map((one, c) => ({
      ...one,
      word: c === target ? word : one.word,
      name: one.isUnseen && one.name.length <= 18 ? `${one.name} (no rows)` : one.name,
    }));
    const [chart, choice] = [{ ...this.chart, classes: named }, word ? { classes: [target] } : {}];
    const { cells, bounds } = geometryOf({ ...chart, rows: [] });
    const geometry = { ...this.frame, cells, bounds };
    // The rows' places are those of the last answer, so they fade while the word is on its way.
    /** @type {[UnseenMessage["rows"], number]} */
    const [rows, rest] = held ? [[], 0.2] : [chart.rows, 0.7];
    const questions = rows.filter((row) => row.asked);
    const strays = rows.filter((row) => row.isStray).flatMap((row) => row.at);
    const picture = mapPicture(
      { chart, geometry, view, choice, rest, ring: 14, questions },
      this.plot,
      theme,
    );
    picture.marks.push(ring(strays, theme.text, 12));
    if (start && !held) {
      const trail = lines([...start, ...word], theme.text, { width: 1.5, dashed: true });
      picture.marks.push(trail, points(start, classes[target], 11, { hollow: true }));
    }
    if (word) picture.marks.push(ring(word, theme.text, picture.wordSize + 13));
    this.pictures = { map: picture };
    this.plot.draw(picture, theme);
    if (word) /** @type {any} */ (this.plot).place(this.handle, word);
    setText(this.ui.caption, picture.caption + (word ? " You can drag the ringed word." : ""));
    this.root.ariaBusy = String(Boolean(held));
  }
}
