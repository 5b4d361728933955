// @ts-check
// The interactive map of the classes, with its confusion matrix. It needs no server.

import { element, onDrag, placeTip, setText } from "../core/dom.js";
import { clamp, minus, size } from "../core/model.js";
import { View } from "../core/view.js";
import { distanceToSegment, isInside } from "../drawing/geometry.js";
import { lines } from "../drawing/marks.js";
import { geometryOf, mapPicture } from "../pictures/class-map.js";
import { confusionPicture } from "../pictures/confusion.js";
import { MapPanel } from "./map-panel.js";

/** @import { MapMessage } from "../core/messages.js" */
/** @import { Plot } from "../drawing/plot.js" */
/** @import { Choice } from "../pictures/class-map.js" */

const MARKUP = `
<div class="pc-map-top">
  <section aria-label="The map of the classes">
    <div class="pc-bar pc-wrap">
      <input data-part="search" aria-label="Find a class" placeholder="Find a class" autocomplete="off"><datalist data-part="classNames"></datalist>
      <span class="pc-fill"></span>
      <button data-part="slide" class="pc-quiet" title="Keep this map as a slide. The Learn page shows your lesson." hidden>Add to my lesson</button>
      <button data-part="lasso" aria-pressed="false" title="Draw around some rows, to list or download them">Lasso</button>
      <button data-part="zoomOut" aria-label="Zoom out" title="Zoom out">−</button>
      <button data-part="zoomIn" aria-label="Zoom in" title="Zoom in. You can also double-click, or hold Ctrl and scroll.">+</button>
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
  <section aria-label="Confusion"><h2>Which class is taken for which</h2>
    <div data-part="confusion" class="pc-plot"></div><p data-part="confusionCaption" class="pc-caption"></p></section>
  <section aria-label="The hardest rows"><h2>The hardest rows</h2>
    <p class="pc-note">A wrong label in the file often shows up here.</p><div data-part="hardest" class="pc-map-text"></div></section>
</div>
<p data-part="tip" class="pc-tip"></p>`;

export class MapView extends View {
  /** @type {Choice} */ choice = {};
  /** @type {number[][] | null} */ #lasso = null;
  // These are set for each chart.
  /** @type {ReturnType<typeof geometryOf>} */ geometry = /** @type {any} */ (undefined);
  /** @type {MapPanel} */ panel = /** @type {any} */ (undefined);
  view = { centre: [0, 0], zoom: 1 };

  /**
   * @param {Element} parent
   * @param {MapMessage} chart
   */
  constructor(parent, chart) {
    super(parent, "classMap", { className: "pc-map", markup: MARKUP, plots: { map: {}, confusion: {} } });
    const { ui } = this;
    this.chart = chart;
    this.#fill();

    ui.search.setAttribute("list", (ui.classNames.id = `pc-names-${chart.id}`));
    ui.search.oninput = () => this.#find(false);
    ui.search.onkeydown = (/** @type {KeyboardEvent} */ { key }) => key === "Enter" && this.#find(true);
    ui.overview.onclick = () => this.choose({});
    ui.zoomIn.onclick = () => this.#zoom(1.6);
    ui.zoomOut.onclick = () => this.#zoom(1 / 1.6);
    ui.lasso.onclick = () => this.#setLasso(!this.#lasso);
    this.root.onkeydown = (/** @type {KeyboardEvent} */ { key }) => key === "Escape" && this.choose({});
    this.#listenToMap();
    this.#listenToMatrix();
  }

  /**
   * A sharper map of the same classes keeps the chosen ones.
   * @param {MapMessage} chart
   */
  show(chart) {
    if (chart.id === this.chart.id) return;
    const [before, after] = [this.chart, chart].map(({ classes }) =>
      JSON.stringify(classes.map(({ name }) => name)),
    );
    this.choice = before === after ? { classes: this.choice.classes } : {};
    this.chart = chart;
    this.#fill();
  }

  /** @param {Choice} choice */
  choose(choice) {
    const { ui } = this;
    const hadFocus = ui.about.parentElement.contains(document.activeElement);
    this.choice = choice;
    ui.overview.hidden = !Object.values(choice).some(Boolean);
    ui.about.replaceChildren(...this.panel.about(choice));
    ui.about.parentElement.scrollTop = 0;
    if (hadFocus) ui.about.parentElement.focus({ preventScroll: true });
    this.changed();
  }

  #fill() {
    const { ui, chart, root } = this;
    this.geometry = geometryOf(chart);
    this.panel = new MapPanel(chart, (choice) => this.#reveal(choice));
    this.view = { centre: this.geometry.centre, zoom: 1 };
    ui.classNames.replaceChildren(...chart.classes.map(({ name }) => new Option(name)));
    ui.lasso.hidden = !chart.rows.length;
    ui.hardest.replaceChildren(...this.panel.hardest());
    root.style.setProperty("--classes", String(chart.classes.length));
    this.choose(this.choice);
  }

  /**
   * For a choice that was made away from the map.
   * @param {Choice} choice
   */
  #reveal(choice) {
    this.choose(choice);
    if (choice.row && this.view.zoom > 1) this.view = { ...this.view, centre: choice.row.at };
    this.ui.about.parentElement.scrollIntoView({ block: "nearest" });
  }

  /** @param {boolean} takesAnyMatch */
  #find(takesAnyMatch) {
    const [typed, names] = [this.ui.search.value.trim(), this.chart.classes.map(({ name }) => name)];
    const matches = [...names.keys()].filter((c) => names[c].toLowerCase().includes(typed.toLowerCase()));
    const c = names.includes(typed)
      ? names.indexOf(typed)
      : matches.length === 1 || takesAnyMatch
        ? matches[0]
        : undefined;
    if (!typed || c === undefined) {
      this.choose({});
      if (typed && !matches.length)
        this.ui.about.replaceChildren(element("p", {}, `No class has “${typed}” in its name.`));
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
    const zoom = clamp(this.view.zoom * factor, 1, 40);
    const centre = about.map(
      (value, axis) => value + ((this.view.centre[axis] - value) * this.view.zoom) / zoom,
    );
    this.view = { centre: zoom < 1.01 ? this.geometry.centre : centre, zoom: zoom < 1.01 ? 1 : zoom };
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
    let [from, centre, hasMoved] = [[0, 0], [0, 0], false];
    onDrag(plot.area, {
      start: (/** @type {PointerEvent} */ event) => {
        [from, centre, hasMoved] = [plot.pixelOf(event), this.view.centre, false];
        this.#lasso &&= [plot.pointOf(event)];
      },
      move: (/** @type {PointerEvent} */ event) => {
        const [dx, dy] = minus(plot.pixelOf(event), from);
        const { pixel } = this.pictures.map;
        hasMoved ||= Math.hypot(dx, dy) > 4;
        if (this.#lasso) this.#lasso.push(plot.pointOf(event));
        else if (hasMoved && this.view.zoom > 1)
          this.view = { ...this.view, centre: [centre[0] - dx * pixel, centre[1] + dy * pixel] };
        this.changed();
      },
      end: /** @type {any} */ (
        (/** @type {PointerEvent} */ event) => {
          const loop = this.#lasso;
          if (event.type === "pointercancel") return;
          if (!hasMoved) return this.choose(this.#under(event));
          if (!loop) return;
          this.#setLasso(false);
          this.choose({ rows: this.chart.rows.filter(({ at, drawn }) => drawn && isInside(at, loop)) });
        }
      ),
    });
    plot.area.ondblclick = (/** @type {MouseEvent} */ event) => this.#zoom(1.8, plot.pointOf(event));
    // Without Ctrl the wheel scrolls the page. A pinch on a touchpad comes with it.
    plot.area.onwheel = (/** @type {WheelEvent} */ event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.#zoom(Math.exp(-Math.max(Math.min(event.deltaY, 30), -30) / 100), plot.pointOf(event));
    };
    this.#tell(plot, (event) => (event.buttons || this.#lasso ? {} : this.#under(event)));
  }

  #listenToMatrix() {
    const plot = this.plots.confusion;
    const under = (/** @type {MouseEvent} */ event) => {
      const classes = this.pictures.confusion.classesAt(plot.pixelOf(event));
      return classes.length ? { classes } : {};
    };
    plot.area.onclick = (/** @type {MouseEvent} */ event) => this.#reveal(under(event));
    this.#tell(plot, under);
  }

  /**
   * Name what is under the pointer.
   * @param {Plot} plot
   * @param {(event: MouseEvent) => Choice} under
   */
  #tell(plot, under) {
    const { tip } = this.ui;
    plot.area.addEventListener("pointerleave", () => setText(tip, ""));
    plot.area.addEventListener("pointermove", (/** @type {MouseEvent} */ event) => {
      const { classes, row } = under(event);
      const names = (classes ?? row?.own ?? []).map((c) => this.chart.classes[c].name).join(" and ");
      setText(tip, row ? `${names}, ${row.name}` : names);
      plot.area.style.cursor = this.#lasso ? "crosshair" : names ? "pointer" : "";
      placeTip(tip, this.root, event);
    });
  }

  /**
   * A word comes before a row, and a row before a line.
   * @param {MouseEvent} event
   * @returns {Choice}
   */
  #under(event) {
    const plot = this.plots.map;
    const [at, { spots, wordSize, rows, links }] = [plot.pixelOf(event), this.pictures.map];
    const { x, y } = /** @type {any} */ (plot).scale;
    /** @type {(items: any[], distance: (item: any) => number, reach: number) => number} */
    const nearest = (items, distance, reach) => {
      const distances = items.map(distance);
      const least = Math.min(...distances);
      return least <= reach ? distances.indexOf(least) : -1;
    };
    const word = nearest(spots, (spot) => size(minus(spot, at)), wordSize / 2 + 4);
    if (word >= 0) return { classes: [word] };
    const toRow = (/** @type {any} */ row) => Math.hypot(x(row.at[0]) - at[0], y(row.at[1]) - at[1]);
    const link = nearest(links, ({ classes: [a, b] }) => distanceToSegment(at, spots[a], spots[b]), 5);
    const row = nearest(rows, toRow, link >= 0 ? 3.5 : 9);
    if (row >= 0) return { row: rows[row] };
    return link >= 0 ? { classes: links[link].classes } : {};
  }

  draw() {
    const { ui, plots, chart, choice, theme } = this;
    this.drawPlots((name, plot) => {
      if (name === "confusion") return confusionPicture(chart, choice.classes ?? [], plot, theme);
      const map = mapPicture(chart, this.geometry, this.view, choice, plot, theme);
      if (this.#lasso) map.marks.push(lines(this.#lasso.flat(), theme.text, { width: 1.5, dashed: true }));
      return map;
    });
    ui.zoomOut.disabled = this.view.zoom === 1;
    plots.map.area.classList.toggle("pc-turnable", Boolean(this.#lasso) || this.view.zoom > 1);
  }
}
