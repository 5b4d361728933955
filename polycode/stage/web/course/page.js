// @ts-check
// One exercise or slide of an exported course: its card, its scene, and its buttons.

import { element, partsOf, setText } from "../core/dom.js";
import { Card, hasAnswer } from "./card.js";
import { NO_VERDICT } from "./scene.js";
import { loadScene } from "./scenes.js";

/** @import { PageMessage, Feedback } from "../core/messages.js" */
/** @import { Attempt, Progress } from "./progress.js" */
/** @import { Scene } from "./scene.js" */

/**
 * Where a page stands in its course. `before` and `after` go to its neighbours, if it has them.
 * @typedef {object} Surroundings
 * @property {Progress} progress
 * @property {(() => void) | null} before
 * @property {(() => void) | null} after
 * @property {() => void} reopen
 * @property {() => void} changed
 */

const MARKUP = `
<div data-part="side" class="pc-course-side">
  <div data-part="control" class="pc-stage pc-plain"></div>
  <div class="pc-stage pc-plain pc-course-buttons">
    <button data-part="previous">Previous</button><button data-part="forward"></button>
    <button data-part="skip" class="pc-quiet">Skip</button><button data-part="again" class="pc-quiet">Start again</button>
    <button data-part="toAnswer" class="pc-primary" hidden>Done! Read why ↑</button>
  </div>
  <p data-part="limit" class="pc-card-caption"></p>
</div>
<div data-part="scene" class="pc-course-scene" aria-busy="true"></div>`;

export class Page {
  /** @type {Scene | undefined} */ #scene;
  #verdict = NO_VERDICT;
  #presenting = false;
  #isRetired = false;

  /**
   * @param {PageMessage} page
   * @param {Surroundings} course
   */
  constructor(page, course) {
    this.page = page;
    this.course = course;
    this.root = element("div", { className: "pc-course-page", innerHTML: MARKUP });
    const ui = (this.ui = partsOf(this.root));
    this.card = new Card(page.card, (prediction) => this.#keep({ prediction }));
    ui.side.prepend(this.card.root);
    ui.previous.onclick = course.before;
    ui.previous.disabled = !course.before;
    ui.skip.onclick = course.after;
    ui.forward.onclick = () => this.forward();
    ui.again.onclick = () => this.#startAgain();
    this.#pointToAnswer();
    this.draw();
    this.opened = this.#open();
  }

  get #attempt() {
    return this.course.progress.of(this.page.key, this.card.choices.length);
  }

  /** Whether going forward has yet to show something here. */
  get #holdsBack() {
    const { card, plays } = this.page;
    return (hasAnswer(card) || plays) && !this.#attempt.isDone;
  }

  async forward() {
    if (!this.#holdsBack) return this.course.after?.();
    const { card, plays } = this.page;
    if (!card.task) this.#keep({ isDone: true });
    await this.opened;
    if (card.task || plays) this.#scene?.demonstrate?.();
  }

  /** As with slides, it first takes back an answer. */
  back() {
    if (this.#attempt.isDone) this.#startAgain();
    else this.course.before?.();
  }

  /** @param {boolean} presenting */
  present(presenting) {
    this.#presenting = presenting;
    this.#scene?.present?.(presenting);
    this.draw();
  }

  retire() {
    this.#isRetired = true;
    this.#scene?.retire?.();
  }

  draw() {
    const { ui, course, page } = this;
    const { task } = page.card;
    const { prediction, isDone, explanation } = this.#attempt;
    const { finding, advice } = this.#verdict;
    const found = task ? { explanation, advice, isStale: !finding } : {};
    this.card.show({ prediction, isRevealed: isDone, presenting: this.#presenting, ...found });
    const showing = task || !hasAnswer(page.card) ? "Show me" : "Show the answer";
    setText(ui.forward, this.#holdsBack ? showing : "Continue");
    ui.forward.classList.toggle("pc-primary", !this.#holdsBack);
    ui.forward.hidden = !this.#holdsBack && !course.after;
    ui.skip.hidden = !this.#holdsBack || !course.after;
  }

  /** On a phone the scene is below the card, so a student would not see that the task is done. */
  #pointToAnswer() {
    const { toAnswer } = this.ui;
    const { verdict } = partsOf(this.card.root);
    toAnswer.onclick = () => verdict.scrollIntoView({ block: "start" });
    new IntersectionObserver((entries) => {
      if (entries.some(({ isIntersecting }) => isIntersecting)) toAnswer.hidden = true;
    }).observe(verdict);
  }

  async #open() {
    const { ui } = this;
    try {
      const open = await loadScene(this.page.scene);
      if (this.#isRetired) return;
      const scene = (this.#scene = open(ui.scene, (verdict) => this.#hear(verdict)));
      scene.present?.(this.#presenting);
      if (scene.control) ui.control.append(scene.control);
      setText(ui.limit, scene.limit ?? "");
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      ui.scene.replaceChildren(element("p", { className: "pc-box pc-wrong", role: "alert" }, message));
    }
    ui.scene.ariaBusy = "false";
  }

  /** @param {Feedback} verdict */
  #hear(verdict) {
    const { finding, advice } = this.#verdict;
    if (this.#isRetired || (verdict.finding === finding && verdict.advice === advice)) return;
    this.#verdict = verdict;
    if (!verdict.finding) return this.draw();
    const wasDone = this.#attempt.isDone;
    this.#keep({ isDone: true, explanation: verdict.finding });
    if (!wasDone)
      this.ui.toAnswer.hidden = partsOf(this.card.root).verdict.getBoundingClientRect().bottom >= 0;
  }

  /** @param {Partial<Attempt>} changes */
  #keep(changes) {
    this.course.progress.keep(this.page.key, { ...this.#attempt, ...changes });
    this.draw();
    this.course.changed();
  }

  #startAgain() {
    this.course.progress.keep(this.page.key);
    this.course.reopen();
  }
}
