// @ts-check
// What the stage and the maps share: some markup with plots in it, drawn at most once a frame.

import { Plot } from "../drawing/plot.js";
import { element, fillWindow, partsOf, setText, themeOf } from "./dom.js";

/** @import { Theme } from "./part.js" */

/**
 * Keeps a picture for as long as all that it is made from stays the same.
 * @template Picture
 */
export class Latest {
  /** @type {{ from: unknown[], picture: Picture } | null} */ kept = null;

  /**
   * @param {unknown[]} from
   * @param {() => Picture} make
   */
  of(from, make) {
    if (!this.kept?.from.every((part, i) => part === from[i])) this.kept = { from, picture: make() };
    return this.kept.picture;
  }
}

export class View {
  retired = new AbortController();
  /** The request for the next frame. @type {number | null} */ pending = null;
  /** @type {Theme | null} */ knownTheme = null;
  /** The latest of each plot that has room. @type {Record<string, any>} */ pictures = {};

  /**
   * @param {Element} parent
   * @param {string} name The root's property by which tests and the browser's console find this view.
   * @param {{ className: string, markup: string, plots: Record<string, { aspects?: number[] }> }} layout
   */
  constructor(parent, name, { className, markup, plots }) {
    /** @type {HTMLElement} */
    this.root = element("div", { className: `pc-stage ${className}`, innerHTML: markup, [name]: this });
    parent.append(this.root);
    fillWindow(this.root, this.retired.signal);
    /** @type {Record<string, any>} */
    this.ui = partsOf(this.root);
    this.plots = Object.fromEntries(
      Object.entries(plots).map(([part, { aspects }]) => [part, new Plot(this.ui[part], aspects)]),
    );

    // A plot can be under the pointer before its first frame, with nothing yet to point at.
    for (const [name, { area }] of Object.entries(this.plots)) {
      const guard = (/** @type {Event} */ event) => this.pictures[name] || event.stopImmediatePropagation();
      for (const type of ["pointerdown", "pointermove", "click", "dblclick", "wheel"])
        area.addEventListener(type, guard, { capture: true, passive: true });
    }

    const restyle = () => {
      this.knownTheme = null;
      this.changed();
    };
    this.root.addEventListener("transitionend", restyle);
    const resizes = new ResizeObserver(() => {
      for (const plot of Object.values(this.plots)) plot.measure();
      // While it was hidden, no transition could tell of another theme.
      restyle();
    });
    for (const part of Object.keys(plots)) resizes.observe(this.ui[part]);
  }

  get theme() {
    return (this.knownTheme ??= themeOf(this.root));
  }

  changed() {
    this.pending ??= requestAnimationFrame(() => {
      this.pending = null;
      // A notebook may hold a cell off the page. Once it is on it, its new size has it drawn.
      if (this.root.isConnected && !this.retired.signal.aborted) this.draw();
    });
  }

  /** Each kind of view has its own. */
  draw() {}

  /**
   * Draw each plot that has room, and write its heading and caption if the markup has places for
   * them. The very picture that it shows already is not painted again.
   * @param {(name: string, plot: Plot) => any} pictureOf
   */
  drawPlots(pictureOf) {
    const before = this.pictures;
    this.pictures = {};
    for (const [name, plot] of Object.entries(this.plots)) {
      if (!plot.isVisible) continue;
      const picture = (this.pictures[name] = pictureOf(name, plot));
      const [heading, caption] = [this.ui[`${name}Heading`], this.ui[`${name}Caption`]];
      if (picture !== before[name]) plot.draw(picture, this.theme);
      if (heading) setText(heading, picture.heading);
      if (caption) setText(caption, picture.caption);
    }
  }
}
