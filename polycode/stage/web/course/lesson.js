// @ts-check
// A lesson, as the app and an exported website both show it: its tabs, its pages, and the clicker.

import { element, partsOf, setOptions, setText } from "../core/dom.js";
import { Page } from "./page.js";
import { presentationOf } from "./progress.js";

/** @import { LessonMessage, ReferenceMessage, SlideMessage } from "../core/messages.js" */
/** @import { Progress } from "./progress.js" */
/** @import { Opener } from "./scene.js" */

/**
 * @typedef {object} Host
 * @property {(link: string) => string} address
 * @property {(link: string) => void} turn Put that page into the address, and have it shown.
 * @property {(slide: SlideMessage, attempt: string) => Promise<Opener>} load
 */

/**
 * While a lesson `isEditing`, each card shows its answer, and has no buttons.
 * @typedef {object} LessonState
 * @property {LessonMessage} lesson
 * @property {string} link
 * @property {Progress} progress
 * @property {boolean} presenting
 * @property {boolean} [isEditing]
 */

const MARKUP = `
<div data-part="head" class="pc-lesson-head">
  <p data-part="lead" class="pc-lesson-lead"><span data-part="purpose"></span> <span data-part="count"></span></p>
  <div data-part="slides" class="pc-stage pc-plain"><select data-part="list" aria-label="Slide"></select></div>
</div>
<nav data-part="pages" aria-label="Pages"></nav>
<div data-part="body"></div>`;
const NO_SLIDES = `This lesson has no slides yet. Set up a picture in the Playground or on Missing class, and
  choose <b>Add to my lesson</b> under <b>Share</b>. Every map has that button too.`;

/** @type {Record<string, number>} */
const CLICKER = { PageDown: 1, ArrowRight: 1, ArrowDown: 1, PageUp: -1, ArrowLeft: -1, ArrowUp: -1 };
const TYPED_IN = "input:not([type]), input[type=text], textarea, [role=listbox], [role=menu], [role=dialog]";
const MOVED_BY_ARROWS = "input:not([type=checkbox]), select, [role=slider], .pc-handle";

export class LessonView {
  /** @type {LessonState} Nothing is drawn before it is given. */ state = /** @type {any} */ (undefined);
  /** @type {Progress} */ progress = /** @type {any} */ (undefined);
  /** @type {Page | null} */ #page = null;
  /** @type {string | undefined} What the body shows. */ #shown;
  #lastSlide = "";
  #byKeyboard = false;

  /**
   * @param {HTMLElement} parent
   * @param {Host} host
   * @param {AbortSignal} [retired]
   */
  constructor(parent, host, retired) {
    this.host = host;
    this.root = element("div", { className: "pc-lesson-view", innerHTML: MARKUP, hidden: true });
    this.ui = partsOf(this.root);
    this.ui.list.onchange = () => host.turn(this.ui.list.value);
    parent.append(this.root);
    const listening = { capture: true, signal: retired };
    document.addEventListener("keydown", (event) => this.#click(event), listening);
    document.addEventListener("pointerdown", () => (this.#byKeyboard = false), listening);
    retired?.addEventListener("abort", () => this.#page?.retire());
  }

  /** @returns {(SlideMessage | ReferenceMessage)[]} */
  get #stops() {
    return [...this.state.lesson.slides, ...this.state.lesson.references];
  }

  /** @param {LessonState} state */
  show(state) {
    const { lesson, presenting, isEditing = false } = state;
    if (lesson !== this.state?.lesson) this.ui.purpose.innerHTML = lesson.lead;
    this.state = state;
    this.progress = presentationOf(lesson.id, presenting) ?? state.progress;
    this.root.hidden = false;
    this.root.classList.toggle("pc-presenting", presenting);
    this.root.classList.toggle("pc-editing", isEditing);
    this.draw();
  }

  draw() {
    const here = this.#stops.find(({ link }) => link === this.state.link);
    const slide = here && "card" in here ? here : null;
    const shown = slide ? `${slide.scene} ${this.progress.attemptAt(slide)}` : (here?.link ?? "");
    const isNew = shown !== this.#shown;
    this.#shown = shown;
    if (isNew) this.#open(here);
    if (slide) {
      this.#lastSlide = slide.link;
      this.#page?.draw(slide);
    }
    // A lecturer's slides can be many, with long titles, so a list takes the place of their tabs.
    const { slides, references } = this.state.lesson;
    this.ui.slides.hidden = references.length > 0 || !slides.length;
    this.ui.pages.hidden = !references.length;
    if (references.length) this.#drawTabs(here, isNew);
    else this.#drawList();
    const asked = slides.filter(({ card }) => card.question);
    const done = asked.filter((one) => this.progress.isComplete(one));
    const count = asked.length ? `You have done ${done.length} of ${asked.length}.` : "";
    const kept = this.progress.isKept ? "" : " This browser cannot keep your progress over a reload.";
    setText(this.ui.count, count + kept);
  }

  /**
   * The way to the page that is so many steps on, if there is one.
   * @param {number} step
   */
  neighbour(step) {
    const stop = this.#stops[this.#stops.findIndex(({ link }) => link === this.state.link) + step];
    return stop ? () => this.host.turn(stop.link) : null;
  }

  /** @param {SlideMessage | ReferenceMessage | undefined} here */
  #open(here) {
    const { body } = this.ui;
    const hadFocus = body.contains(document.activeElement);
    this.#page?.retire();
    this.#page = null;
    if (!here) {
      body.replaceChildren(element("p", { className: "pc-box", innerHTML: NO_SLIDES }));
    } else if ("html" in here) {
      const onclick = () => this.host.turn(this.#lastSlide || this.#stops[0].link);
      const back = element("button", { onclick }, "Back to the lesson");
      const className = `pc-reference pc-${here.link.split("=")[1]}`;
      body.replaceChildren(
        element("div", { className: "pc-stage pc-plain pc-lesson-buttons" }, back),
        element("div", { className, innerHTML: here.html, tabIndex: 0 }),
      );
      if (hadFocus) back.focus({ preventScroll: true });
    } else {
      this.#page = new Page(body, here, this);
      if (hadFocus) this.#page.card.ui.title.focus({ preventScroll: true });
    }
    if (this.root.getBoundingClientRect().top < 0) this.root.scrollIntoView();
  }

  #drawList() {
    const { lesson, link } = this.state;
    const tick = (/** @type {SlideMessage} */ slide) => (this.progress.isComplete(slide) ? " ✓" : "");
    const options = lesson.slides.map((slide) => [slide.link, slide.tab + tick(slide)]);
    setOptions(this.ui.list, options, link);
  }

  /**
   * @param {SlideMessage | ReferenceMessage | undefined} here
   * @param {boolean} isNew
   */
  #drawTabs(here, isNew) {
    const { ui, progress } = this;
    const { slides } = this.state.lesson;
    const isDone = (/** @type {SlideMessage} */ slide) => progress.isComplete(slide);
    const names = [...new Set(this.#stops.map(({ tab }) => tab))];
    // The same links stay, so that one keeps the focus.
    if (!ui.pages.children.length) ui.pages.append(...names.map(() => element("a")));
    names.forEach((name, place) => {
      const own = slides.filter(({ tab }) => tab === name);
      const first = own.find((one) => !isDone(one)) ?? this.#stops.filter(({ tab }) => tab === name)[0];
      const { link } = name === here?.tab ? here : first;
      const tab = ui.pages.children[place];
      setText(tab, name);
      tab.classList.toggle("pc-done", own.length > 0 && own.every(isDone));
      tab.href = this.host.address(link);
      tab.ariaCurrent = name === here?.tab ? "page" : null;
      tab.onclick = (/** @type {MouseEvent} */ event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        this.host.turn(link);
      };
      if (isNew && tab.ariaCurrent)
        ui.pages.scrollLeft = tab.offsetLeft - (ui.pages.clientWidth - tab.offsetWidth) / 2;
    });
  }

  /**
   * A clicker must work wherever the last click left the focus. A control that was reached with Tab
   * keeps its arrow keys.
   * @param {KeyboardEvent} event
   */
  #click(event) {
    if (event.key === "Tab") this.#byKeyboard = true;
    const step = CLICKER[event.key];
    if (!step || !this.state?.presenting || event.ctrlKey || event.metaKey || event.altKey) return;
    const target = /** @type {Element} */ (event.target);
    const isTaken = target.closest(TYPED_IN) || (this.#byKeyboard && target.closest(MOVED_BY_ARROWS));
    if (event.key.startsWith("Arrow") && (isTaken || event.shiftKey)) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.repeat) return;
    if (!this.#page) this.neighbour(step)?.();
    else if (step > 0) this.#page.forward();
    else this.#page.back();
  }
}
