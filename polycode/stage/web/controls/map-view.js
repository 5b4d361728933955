// @ts-check
// The interactive map of the classes, with its confusion matrix. It needs no server.

import { capital, onDrag, onZoomWheel, placeTip, setChildren, setOptions, setText } from "../core/dom.js";
import { chartOf } from "../core/map-chart.js";
import { clamp, extent, gapOf, leastOf, plus, spansOf, towards } from "../core/model.js";
import { Latest, View } from "../core/view.js";
import { distanceToSegment, isInside } from "../drawing/geometry.js";
import { lines } from "../drawing/marks.js";
import { mapPicture, widestPixel } from "../pictures/class-map.js";
import { geometryOf } from "../pictures/map-cells.js";
import { doubtfulRows, pairList } from "./map-lists.js";
import { MapMatrix } from "./map-matrix.js";
import { panelOf } from "./map-panel.js";
import { paragraph } from "./map-text.js";

/** @import { Chart, Choice, Row, Showing } from "../core/map-chart.js" */
/** @import { MapLink, MapMessage } from "../core/messages.js" */
/** @import { Plot } from "../drawing/plot.js" */

const MOST_ZOOM = 40;

const MARKUP = `
<div class="pc-map-top">
  <section aria-label="The map of the classes">
    <div class="pc-bar pc-wrap">
      <input data-part="search" aria-label="Find a class" placeholder="Find a class" autocomplete="off"><datalist data-part="classNames"></datalist>
      <select data-part="shows" aria-label="Whose mistakes to show" title="The map, the matrix and the lists follow this."></select>
      <span class="pc-fill"></span>
      <button data-part="slide" class="pc-quiet" title="Keep this map as a slide. The Learn page shows your lesson." hidden>Add to my lesson</button>
      <button data-part="lasso" aria-pressed="false" title="Draw around some rows, to list or download them">Lasso</button>
      <span class="pc-bar"><button data-part="whole" title="Show the whole map">Whole map</button>
      <button data-part="zoomOut" aria-label="Zoom out" title="Zoom out">−</button>
      <button data-part="zoomIn" aria-label="Zoom in" title="Zoom in. You can also double-click, or hold Ctrl and scroll.">+</button></span>
    </div>
    <div data-part="map" class="pc-plot"></div>
    <p data-part="mapCaption" class="pc-caption"></p>
  </section>
  <div class="pc-map-side" role="region" aria-label="About the map" tabindex="0">
    <button data-part="overview" class="pc-quiet">← All classes</button>
    <div data-part="about" class="pc-map-text" aria-live="polite"></div>
  </div>
</div>
<div data-part="tables" class="pc-map-bottom">
  <section data-part="matrix" aria-label="Confusion">
    <div class="pc-bar pc-wrap"><h2>Which class is taken for which</h2><span class="pc-fill"></span>
      <span data-part="matrixZoom" class="pc-bar">
        <button data-part="matrixWhole" title="Show the whole matrix">Whole matrix</button>
        <button data-part="matrixOut" aria-label="Shrink the matrix" title="Zoom out">−</button>
        <button data-part="matrixIn" aria-label="Enlarge the matrix" title="Zoom in. You can also click a place, or hold Ctrl and scroll. Drag to move.">+</button>
      </span></div>
    <div data-part="confusion" class="pc-plot"></div><p data-part="confusionCaption" class="pc-caption"></p></section>
  <section aria-label="Pairs of classes"><h2 data-part="pairsTitle"></h2><div data-part="pairs" class="pc-map-list"></div></section>
  <section data-part="doubts" aria-label="Doubtful labels"><h2>The rows with the most doubtful labels</h2>
    <div data-part="doubtful" class="pc-map-list"></div></section>
</div>
<p data-part="tip" class="pc-tip"></p>`;

export class MapView extends View {
  /** @type {Choice} */ choice = {};
  /** @type {number[][] | null} */ #lasso = null;
  #latest = new Latest();
  // These are set for each chart.
  /** @type {ReturnType<typeof geometryOf>} */ geometry = /** @type {any} */ (undefined);
  /** The least and the most value of a pixel, if the rows are images. */ shades = [0, 1];
  /** @type {Chart} */ chart = /** @type {any} */ (undefined);
  view = { centre: [0, 0], zoom: 1 };

  /**
   * @param {Element} parent
   * @param {MapMessage} message
   */
  constructor(parent, message) {
    super(parent, "classMap", { className: "pc-map", markup: MARKUP, plots: { map: {}, confusion: {} } });
    const { ui } = this;
    /** Unlike the chart, it has the figures of both models, if there are two. */
    this.message = message;
    /** @type {MapMatrix} */
    this.matrix = new MapMatrix(this);
    this.#fill("changes");
    this.#showWhole();

    ui.search.setAttribute("list", (ui.classNames.id = `pc-names-${message.id}`));
    ui.search.oninput = () => this.#find(false);
    ui.search.addEventListener(
      "keydown",
      (/** @type {any} */ { key }) => key === "Enter" && this.#find(true),
    );
    ui.overview.onclick = () => this.choose({});
    ui.shows.onchange = () => {
      this.choice = { classes: this.choice.classes, family: this.choice.family };
      this.#fill(ui.shows.value);
    };
    ui.whole.onclick = () => this.#showWhole();
    ui.zoomIn.onclick = () => this.#zoom(1.6);
    ui.zoomOut.onclick = () => this.#zoom(1 / 1.6);
    ui.lasso.onclick = () => this.#setLasso(!this.#lasso);
    this.root.addEventListener("keydown", ({ key }) => key === "Escape" && this.choose({}));
    this.#listenToMap();
    this.#tell(this.plots.confusion, (event) => (event.buttons ? "" : this.matrix.told(event)));
  }

  /**
   * A sharper map of the same classes keeps the chosen ones.
   * @param {MapMessage} message
   */
  show(message) {
    if (message.id === this.message.id) return;
    const [before, after] = [this.message, message].map(({ classes }) =>
      JSON.stringify(classes.map(({ name }) => name)),
    );
    this.choice = before === after ? { classes: this.choice.classes } : {};
    this.message = message;
    this.#fill("changes");
    this.#showWhole();
  }

  /** @param {Choice} choice */
  choose(choice) {
    const { ui } = this;
    const hadFocus = ui.about.parentElement.contains(document.activeElement);
    this.choice = choice;
    ui.overview.hidden = Object.values(choice).every((part) => part === undefined);
    setChildren(ui.about, panelOf(this, choice));
    ui.about.parentElement.scrollTop = 0;
    if (hadFocus) ui.about.parentElement.focus({ preventScroll: true });
    if (choice.classes) this.matrix.reveal(choice.classes);
    this.changed();
  }

  /** @param {Showing} shows */
  #fill(shows) {
    const { ui, root } = this;
    const chart = (this.chart = chartOf(this.message, shows));
    const { models = [], classes, rows, source } = chart;
    this.geometry = geometryOf(chart);
    this.shades = extent(chart.side ? this.message.rows.flatMap(({ cells }) => cells.map(Number)) : []);
    this.matrix.update();
    ui.classNames.replaceChildren(...classes.map(({ name }) => new Option(name)));
    const sides = models.map((model, i) => [i ? "second" : "first", `${capital(model)} alone`]);
    setOptions(ui.shows, [["changes", "What changes"], ...sides], shows);
    ui.shows.hidden = !models.length;
    ui.lasso.hidden = ui.matrix.hidden = ui.doubts.hidden = !rows.length;
    const pairs = chart.shows === "changes" ? "Pairs whose mistakes change" : "Confused pairs";
    setText(ui.pairsTitle, source === "code" ? "Each word with its nearest" : pairs);
    ui.pairs.parentElement.hidden = !rows.length && source !== "code";
    setChildren(ui.pairs, pairList(this));
    setChildren(ui.doubtful, doubtfulRows(this));
    root.style.setProperty("--classes", String(classes.length));
    root.classList.toggle("pc-atlas", Boolean(chart.families));
    this.choose(this.choice);
  }

  #showWhole() {
    this.view = { centre: this.geometry.centre, zoom: 1 };
    this.changed();
  }

  /**
   * For a choice that was made away from the map.
   * @param {Choice} choice
   */
  reveal(choice) {
    const { classes, families } = this.chart;
    this.choose(choice);
    const own = choice.classes ?? families?.[choice.family ?? -1]?.members ?? [];
    const places = choice.row ? [choice.row.at] : own.map((c) => classes[c].word);
    if (places.length && (families || this.view.zoom > 1)) this.#frame(places);
    this.ui.about.parentElement.scrollIntoView({ block: "nearest" });
  }

  /**
   * Bring these places into view, with some of what lies around them.
   * @param {number[][]} places
   */
  #frame(places) {
    const [plot, spans] = [this.plots.map, spansOf(places)];
    if (!plot.isVisible) return;
    const widest = widestPixel(this.geometry, plot);
    const fitting = [plot.width, plot.height].map(
      (side, axis) => (widest * side) / (spans[axis][1] - spans[axis][0] + 4 * this.geometry.gap),
    );
    const wanted = Math.max(this.view.zoom, Math.sqrt(this.chart.classes.length / 25));
    this.view = { centre: spans.map(([low, high]) => (low + high) / 2), zoom: Math.min(wanted, ...fitting) };
    if (this.view.zoom < 1.2) this.#showWhole();
  }

  /** @param {boolean} takesAnyMatch */
  #find(takesAnyMatch) {
    const [typed, names] = [this.ui.search.value.trim(), this.chart.classes.map(({ name }) => name)];
    const matches = [...names.keys()].filter((c) => names[c].toLowerCase().includes(typed.toLowerCase()));
    const partial = matches.length === 1 || takesAnyMatch ? matches[0] : undefined;
    const c = names.includes(typed) ? names.indexOf(typed) : partial;
    if (!typed || c === undefined) {
      this.choose({});
      if (!matches.length) setChildren(this.ui.about, paragraph(`No class has “${typed}” in its name.`));
      return;
    }
    const zoom = Math.max(this.view.zoom, Math.sqrt(names.length / 25), 1);
    if (zoom > 1.2) this.view = { centre: this.chart.classes[c].word, zoom };
    this.choose({ classes: [c] });
  }

  /**
   * @param {number} factor
   * @param {number[]} [about] The point that stays where it is.
   */
  #zoom(factor, about = this.view.centre) {
    const zoom = clamp(this.view.zoom * factor, 1, MOST_ZOOM);
    if (zoom < 1.01) return this.#showWhole();
    this.view = { centre: towards(about, this.view.centre, this.view.zoom / zoom), zoom };
    this.changed();
  }

  /** @param {boolean} isOn */
  #setLasso(isOn) {
    this.#lasso = isOn ? [] : null;
    this.ui.lasso.ariaPressed = String(isOn);
    this.changed();
  }

  #listenToMap() {
    const plot = this.plots.map;
    let centre = [0, 0];
    onDrag(plot.area, {
      slip: 4,
      start: (event) => {
        centre = this.view.centre;
        this.#lasso &&= [plot.pointOf(event)];
      },
      move: (event, [dx, dy]) => {
        const pixel = this.pictures.map.pixel / plot.zoom;
        if (this.#lasso) this.#lasso.push(plot.pointOf(event));
        else if (this.view.zoom > 1) this.view = { ...this.view, centre: plus(centre, [-dx, dy], pixel) };
        this.changed();
      },
      end: ({ type }) => {
        const loop = this.#lasso;
        if (!loop || type === "pointercancel") return;
        this.#setLasso(false);
        this.choose({ rows: this.chart.rows.filter(({ at }) => isInside(at, loop)) });
      },
      tap: (event) => this.choose(this.#under(event)),
    });
    plot.area.ondblclick = (/** @type {MouseEvent} */ event) => this.#zoom(1.8, plot.pointOf(event));
    onZoomWheel(plot.area, (factor, event) => this.#zoom(factor, plot.pointOf(event)));
    this.#tell(plot, (event) => {
      if (event.buttons || this.#lasso) return "";
      const { classes, row, family } = this.#under(event);
      const names = (classes ?? row?.own ?? []).map((c) => this.chart.classes[c].name).join(" and ");
      const kin = this.chart.families?.[family ?? -1];
      return kin ? `${kin.name}: a family of ${kin.members.length}` : row ? `${names}, ${row.name}` : names;
    });
  }

  /**
   * Name what is under the pointer.
   * @param {Plot} plot
   * @param {(event: MouseEvent) => string} told
   */
  #tell(plot, told) {
    const { tip } = this.ui;
    // After a press or a turn of the wheel, something else may lie under the pointer.
    for (const type of ["pointerleave", "pointerup", "wheel"])
      plot.area.addEventListener(type, () => setText(tip, ""), { passive: true });
    plot.area.addEventListener("pointermove", (/** @type {MouseEvent} */ event) => {
      setText(tip, told(event));
      plot.area.style.cursor = this.#lasso ? "crosshair" : tip.textContent ? "pointer" : "";
      placeTip(tip, this.root, event);
    });
  }

  /**
   * A family's name comes first, then a word, then a row, and then a line.
   * @param {MouseEvent} event
   * @returns {Choice}
   */
  #under(event) {
    const plot = this.plots.map;
    const [at, { spots, wordSize, rows, links, titles }] = [plot.pixelOf(event), this.pictures.map];
    const { x, y } = /** @type {any} */ (plot).scale;
    const title = titles.find((/** @type {{ box: number[] }} */ { box }) =>
      at.every((value, axis) => Math.abs(value - box[axis]) < box[axis + 2] - 3),
    );
    const wordWithin = (/** @type {number} */ reach) =>
      leastOf(spots.keys(), (c) => gapOf(spots[c], at), reach);
    // A word that is large enough to aim at is not hidden by a name.
    if (title && (wordSize < 5 || wordWithin(wordSize / 2) === undefined)) return { family: title.family };
    const word = wordWithin(wordSize / 2 + 4);
    if (word !== undefined) return { classes: [word] };
    const toRow = (/** @type {Row} */ row) => Math.hypot(x(row.at[0]) - at[0], y(row.at[1]) - at[1]);
    const toLine = (/** @type {MapLink} */ { classes: [a, b] }) => distanceToSegment(at, spots[a], spots[b]);
    const link = leastOf(links, toLine, 5);
    const row = leastOf(rows, toRow, link ? 3.5 : 9);
    return row ? { row } : { classes: link?.classes };
  }

  draw() {
    const { ui, plots, chart, geometry, view, choice, theme } = this;
    this.drawPlots((name, plot) => {
      if (name === "confusion") return this.matrix.picture(choice.classes ?? []);
      const lasso = this.#lasso;
      const from = [chart, view, choice, plot.width, plot.height, plot.zoom, theme, lasso, lasso?.length];
      return this.#latest.of(from, () => {
        const map = mapPicture({ chart, geometry, view, choice }, plot, theme);
        if (lasso) map.marks.push(lines(lasso.flat(), theme.text, { width: 1.5, dashed: true }));
        return map;
      });
    });
    ui.whole.hidden = !chart.families;
    ui.zoomOut.disabled = ui.whole.disabled = this.view.zoom === 1;
    plots.map.area.classList.toggle("pc-turnable", Boolean(this.#lasso) || this.view.zoom > 1);
  }
}
