// @ts-check
// The column between the pictures: f as a sum of weak learners, each a thumbnail of input space.

import { counted, element, fixed, setText, zoomOf } from "../core/dom.js";
import { scaled, size } from "../core/model.js";
import { scaleOf } from "../drawing/axes.js";
import { paint } from "../drawing/canvas.js";
import { inputAxes } from "../pictures/input.js";
import { classesOf, learnerRaster, termsToShow } from "../pictures/learners.js";

/** @import { Frame, StageActions, StageView } from "../core/part.js" */
/** @import { Term } from "../pictures/learners.js" */

const SIZE = { width: 52, height: 44 };
// With its padding, down the column or along the strip that a phone has.
const PITCH = { column: 52, strip: 92 };
const REST_MS = 200;
const ARROW = '<svg viewBox="-12 -12 24 24" aria-hidden="true"><path d="M-9 0H9M3-5l6 5-6 5"/></svg>';

export class Learners {
  /** @type {Map<unknown, HTMLElement>} */ #thumbnails = new Map();
  #showsAll = false;
  #drawnAt = 0;
  /** @type {number | undefined} */ #timer;
  #room = { zoom: 1, fitting: 0 };
  /** @type {unknown[]} */ #drawn = [];

  /** @param {StageView & StageActions} stage */
  constructor(stage) {
    this.stage = stage;
    stage.ui.moreLearners.onclick = () => {
      this.#showsAll = !this.#showsAll;
      stage.changed();
    };
    // Measuring in every frame would make the browser lay the page out twice.
    new ResizeObserver(() => {
      const { learners } = stage.ui;
      const [zoom, isStrip] = [zoomOf(stage.root), getComputedStyle(learners).flexDirection === "row"];
      const room = isStrip ? learners.clientWidth / PITCH.strip : learners.clientHeight / PITCH.column;
      this.#room = { zoom, fitting: Math.floor(room / zoom) };
      stage.changed();
    }).observe(stage.ui.learners);
  }

  /** @param {Frame} frame */
  draw(frame) {
    const { ui, theme, camera, look, handBusy } = this.stage;
    const [list, { zoom, fitting }, axes] = [ui.learners, this.#room, String(camera.axes)];
    const state = [frame.node, frame.code, this.#room, this.#showsAll, theme, axes, look.learner];
    if (state.every((part, i) => part === this.#drawn[i])) return;
    // Under a moving hand, redrawing them in every frame would make the pictures stutter.
    if (handBusy && performance.now() < this.#drawnAt + REST_MS) return this.#drawLater();
    [this.#drawn, this.#drawnAt] = [state, performance.now()];

    const { terms, count, added } = termsToShow(frame, this.#showsAll ? 200 : Math.max(fitting, 1));
    const buttons = terms.map((term) => this.#thumbnail(frame, term, zoom));
    for (const [field, button] of this.#thumbnails) {
      button.classList.toggle("pc-new", field === added);
      if (buttons.includes(button)) continue;
      button.remove();
      this.#thumbnails.delete(field);
    }
    // Only newcomers are inserted, so that the others keep their focus and do not enter again.
    buttons.forEach(
      (button, i) => list.children[i] === button || list.insertBefore(button, list.children[i] ?? null),
    );
    list.classList.toggle("pc-all", this.#showsAll);

    const isLinear = count > 0 && terms.every(({ field }) => /^(the feature|a constant)/.test(field.name));
    const made = isLinear
      ? `is linear, with ${counted(count, "term")}`
      : `adds up ${counted(count, "weak learner")}`;
    setText(ui.learnerCount, count ? made : "has no weak learners yet");
    const rest = count - terms.length;
    const canShowMore =
      !this.#showsAll && rest > 0 && (frame.node.terms?.fields.length ?? count) > terms.length;
    const fewer = rest ? `${rest} lighter ones` : "Show fewer";
    setText(ui.moreLearners, this.#showsAll ? fewer : rest ? `+ ${rest} more` : "");
    ui.moreLearners.hidden = !ui.moreLearners.textContent;
    ui.moreLearners.disabled = !this.#showsAll && !canShowMore;
  }

  #drawLater() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.stage.changed(), REST_MS);
  }

  /**
   * @param {Frame} frame
   * @param {Term} term
   * @param {number} zoom
   */
  #thumbnail(frame, term, zoom) {
    const { stage } = this;
    const button = this.#thumbnails.get(term.field) ?? this.#newThumbnail(term);
    const [canvas, pointer, weight] = /** @type {any} */ (button.children);
    const key = [classesOf(frame, term), zoom].join();
    if (button.dataset.key !== key) {
      button.dataset.key = key;
      const scale = scaleOf(inputAxes(frame.setup, SIZE), SIZE);
      paint(canvas, [{ marks: [learnerRaster(frame, term, 2, 0.9)], scale }], stage.theme, zoom);
    }
    // The way that it pushes, as it looks on the screen, with y upwards.
    const [x, y] = scaled([...stage.camera.points(term.push)], 1 / size(term.push));
    pointer.style.transform = `rotate(${-Math.atan2(y, x)}rad) scale(${Math.max(Math.hypot(x, y), 0.4)})`;
    setText(weight, fixed(term.alpha, term.alpha < 10 ? 2 : 1));
    button.ariaLabel = `Weak learner: ${term.field.name}, with weight ${fixed(term.alpha)}`;
    button.ariaPressed = String(stage.look.learner === term.field.id);
    return button;
  }

  /** @param {Term} term */
  #newThumbnail({ field }) {
    const { stage } = this;
    const show = () => stage.setLook({ learner: field.id });
    const hide = () => stage.look.learner === field.id && stage.setLook({ learner: undefined });
    const button = element("button", {
      className: stage.handBusy ? "pc-learner" : "pc-learner pc-joining",
      innerHTML: `<canvas></canvas>${ARROW}<span></span>`,
      onpointerenter: show,
      onfocus: show,
      onclick: show,
      onpointerleave: (/** @type {PointerEvent} */ event) => event.pointerType !== "touch" && hide(),
      onblur: hide,
    });
    this.#thumbnails.set(field, button);
    return button;
  }
}
