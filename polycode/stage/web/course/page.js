// @ts-check
// One slide of a lesson: its card, its scene, and its buttons.

import { element, partsOf, setText } from "../core/dom.js";
import { Card, hasAnswer } from "./card.js";
import { NO_FEEDBACK } from "./scene.js";

/** @import { Attempt, Feedback, SlideMessage } from "../core/messages.js" */
/** @import { LessonView } from "./lesson.js" */
/** @import { Scene } from "./scene.js" */

const MARKUP = `
<div data-part="side" class="pc-lesson-side">
  <div data-part="control" class="pc-stage pc-plain"></div>
  <div class="pc-stage pc-plain pc-lesson-buttons">
    <button data-part="previous">Previous</button><button data-part="forward"></button>
    <button data-part="skip" class="pc-quiet">Skip</button>
    <button data-part="toAnswer" class="pc-primary" hidden>Done! Read why ↑</button>
    <div><button data-part="again" class="pc-quiet">Start again</button><button data-part="fullPage" class="pc-quiet" hidden></button></div>
  </div>
  <p data-part="limit" class="pc-card-caption"></p>
</div>
<div data-part="scene" class="pc-lesson-scene" aria-busy="true"></div>`;

export class Page {
  /** @type {Scene | undefined} */ #scene;
  #feedback = NO_FEEDBACK;
  #isRetired = false;

  /**
   * @param {HTMLElement} parent
   * @param {SlideMessage} slide
   * @param {LessonView} view
   */
  constructor(parent, slide, view) {
    this.slide = slide;
    this.view = view;
    const root = element("div", { className: "pc-lesson-page", innerHTML: MARKUP });
    const ui = (this.ui = partsOf(root));
    this.card = new Card(ui.side, (prediction) => this.#keep({ prediction }));
    ui.previous.onclick = () => view.neighbour(-1)?.();
    ui.skip.onclick = () => view.neighbour(1)?.();
    // The second half of a double click would turn away from the answer, or give away the next.
    ui.forward.onclick = (/** @type {MouseEvent} */ { detail }) => detail < 2 && this.forward();
    ui.again.onclick = () => this.#startAgain();
    this.#pointToAnswer();
    parent.replaceChildren(root);
    this.draw(slide);
    this.opened = this.#open();
  }

  get #attempt() {
    return this.view.progress.of(this.slide);
  }

  /** Whether going forward has yet to show something here. */
  get #holdsBack() {
    const { card, plays } = this.slide;
    return (hasAnswer(card) || plays) && !this.#attempt.isDone;
  }

  async forward() {
    if (!this.#holdsBack) return this.view.neighbour(1)?.();
    const { card, plays } = this.slide;
    const { finding } = this.#feedback;
    // Another tab has started again, while this one's scene still shows the task done.
    if (finding) return this.#keep({ isDone: true, explanation: finding });
    if (!card.task) this.#keep({ isDone: true });
    await this.opened;
    if (!this.#isRetired && (card.task || plays)) this.#scene?.demonstrate?.();
  }

  /** It first takes back an answer. */
  back() {
    if (this.#attempt.isDone) this.#startAgain();
    else this.view.neighbour(-1)?.();
  }

  retire() {
    this.#isRetired = true;
    this.#scene?.view?.retired.abort();
  }

  /** @param {SlideMessage} slide Its words may have been edited. */
  draw(slide) {
    this.slide = slide;
    const { ui, view } = this;
    const { card } = slide;
    const { presenting, isEditing = false } = view.state;
    const { prediction, isDone, explanation } = this.#attempt;
    const { finding, advice } = this.#feedback;
    // While the scene is opening, it has yet to say whether it shows the finding.
    const isStale = !finding && ui.scene.ariaBusy === "false";
    this.card.show(card, {
      prediction: isEditing ? null : prediction,
      isRevealed: isDone || isEditing,
      presenting,
      ...(card.task ? { explanation, advice, isStale } : {}),
    });
    const showing = card.task || !hasAnswer(card) ? "Show me" : "Show the answer";
    setText(ui.forward, this.#holdsBack ? showing : "Continue");
    ui.forward.classList.toggle("pc-primary", !this.#holdsBack);
    ui.forward.hidden = !this.#holdsBack && !view.neighbour(1);
    ui.skip.hidden = !this.#holdsBack || !view.neighbour(1);
    ui.previous.disabled = !view.neighbour(-1);
  }

  /** On a phone the scene is below the card, so a student would not see that the task is done. */
  #pointToAnswer() {
    const { toAnswer } = this.ui;
    const { verdict } = this.card.ui;
    toAnswer.onclick = () => verdict.scrollIntoView({ block: "start" });
    new IntersectionObserver((entries) => {
      if (entries.some(({ isIntersecting }) => isIntersecting)) toAnswer.hidden = true;
    }).observe(verdict);
  }

  async #open() {
    const { ui, view, slide } = this;
    const wasDone = this.#attempt.isDone;
    try {
      const open = await view.host.load(slide, view.progress.attemptAt(slide));
      if (this.#isRetired) return;
      const report = (/** @type {Feedback} */ feedback) => this.#hear(feedback);
      const scene = (this.#scene = open(ui.scene, report, view.state.presenting));
      setText(ui.limit, scene.limit ?? "");
      setText(ui.fullPage, `Open in ${scene.fullPage?.name}`);
      Object.assign(ui.fullPage, { hidden: !scene.fullPage, onclick: scene.fullPage?.open });
      await scene.opened;
      if (scene.control) ui.control.append(scene.control);
      // An answer must not stand beside a picture that has yet to show it.
      const isShown = slide.card.task ? view.state.presenting : slide.plays && !view.state.isEditing;
      if (wasDone && isShown && !scene.isResumed && !this.#isRetired) scene.demonstrate?.();
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      ui.scene.replaceChildren(element("p", { className: "pc-box pc-wrong", role: "alert" }, message));
    }
    ui.scene.ariaBusy = "false";
    if (!this.#isRetired) view.draw();
  }

  /** @param {Feedback} feedback */
  #hear(feedback) {
    const { finding, advice } = this.#feedback;
    if (this.#isRetired || (feedback.finding === finding && feedback.advice === advice)) return;
    this.#feedback = feedback;
    if (!feedback.finding) return this.view.draw();
    const wasDone = this.#attempt.isDone;
    this.#keep({ isDone: true, explanation: feedback.finding });
    if (!wasDone) this.ui.toAnswer.hidden = this.card.ui.verdict.getBoundingClientRect().bottom >= 0;
  }

  /** @param {Partial<Attempt>} changes */
  #keep(changes) {
    this.view.progress.keep(this.slide, changes);
    this.view.draw();
  }

  #startAgain() {
    this.view.progress.startAgain(this.slide);
    this.view.draw();
  }
}
