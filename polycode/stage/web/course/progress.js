// @ts-check
// What a reader has predicted and done. A host says where that is stored.

import { hasAnswer } from "./card.js";

/** @import { Attempt, SlideMessage } from "../core/messages.js" */

/** @type {Attempt} */
const FRESH = { prediction: null, isDone: false, explanation: "" };
// These two outlive a visit to another page of the app.
/** @type {Map<string, number>} */ const restarts = new Map();
/** @type {Map<string, Progress>} */ const presentations = new Map();

export class Progress {
  /** By the slides' keys. @type {Record<string, Attempt>} */ attempts = {};
  /** False once the store has refused something. */ isKept = true;

  /**
   * @param {string} name
   * @param {(key: string, changes: Partial<Attempt>) => void} store
   */
  constructor(name, store = () => {}) {
    this.name = name;
    this.store = store;
  }

  /**
   * @param {SlideMessage} slide
   * @returns {Attempt}
   */
  of({ key, card }) {
    const attempt = this.attempts[key] ?? FRESH;
    const isChoice = card.question?.choices.some((_, place) => place === attempt.prediction);
    return isChoice ? attempt : { ...attempt, prediction: null };
  }

  /** @param {SlideMessage} slide A poll is over once the reader has voted. */
  isComplete(slide) {
    const { isDone, prediction } = this.of(slide);
    return isDone || (!hasAnswer(slide.card) && prediction !== null);
  }

  /**
   * @param {SlideMessage} slide
   * @param {Partial<Attempt>} changes
   */
  keep(slide, changes) {
    this.attempts[slide.key] = { ...this.of(slide), ...changes };
    this.store(slide.key, changes);
  }

  /** @param {SlideMessage} slide */
  startAgain(slide) {
    const name = `${this.name} ${slide.id}`;
    restarts.set(name, (restarts.get(name) ?? 0) + 1);
    this.keep(slide, FRESH);
  }

  /** @param {SlideMessage} slide Each attempt gets a picture of its own, under this name. */
  attemptAt(slide) {
    return `${this.name} ${slide.scene} ${restarts.get(`${this.name} ${slide.id}`) ?? 0}`;
  }
}

/**
 * A presentation starts fresh and is not stored, so it leaves the reader's own progress alone.
 * @param {string} lesson
 * @param {boolean} isOn
 */
export function presentationOf(lesson, isOn) {
  if (!isOn) presentations.clear();
  else if (!presentations.has(lesson)) presentations.set(lesson, new Progress(String(Math.random())));
  return presentations.get(lesson);
}
