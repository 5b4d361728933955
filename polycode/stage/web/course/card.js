// @ts-check
// The words beside a scene: its notes, a question, and then the answer.

import { element, partsOf, setText } from "../core/dom.js";

/** @import { CardMessage } from "../core/messages.js" */

/**
 * `explanation` and `advice` are HTML. An explanation `isStale` if the scene has changed since.
 * @typedef {object} CardState
 * @property {number | null} prediction
 * @property {boolean} isRevealed
 * @property {boolean} presenting
 * @property {string} [explanation]
 * @property {string} [advice]
 * @property {boolean} [isStale]
 */

const MARKUP = `
<p data-part="caption" class="pc-card-caption"></p>
<h2 data-part="title" tabindex="-1"></h2>
<div data-part="notes"></div>
<fieldset data-part="choices"><legend data-part="question"></legend></fieldset>
<p data-part="task"></p>
<div class="pc-answer" aria-live="polite">
  <p data-part="verdict" class="pc-box"></p>
  <div data-part="advice" class="pc-box"></div>
  <p data-part="stale" class="pc-card-caption">The picture has changed since. This is what you found before.</p>
  <div data-part="explanation"></div>
</div>
<div data-part="formula"></div>`;

/**
 * A part with nothing to say is hidden. One that is unchanged is not read out again.
 * @param {HTMLElement & { shown?: string }} part
 * @param {string} html
 */
function setHtml(part, html) {
  if (part.shown !== html) part.innerHTML = part.shown = html;
  part.hidden = !html;
}

/**
 * A poll that has no explanation is over once the student has voted.
 * @param {CardMessage} card
 */
export const hasAnswer = ({ question, explanation }) =>
  question !== null && (question.answer !== null || explanation !== "");

export class Card {
  /**
   * @param {CardMessage} card
   * @param {(prediction: number) => void} predict
   */
  constructor(card, predict) {
    this.card = card;
    this.root = element("div", { className: "pc-words-card", innerHTML: MARKUP });
    const ui = (this.ui = partsOf(this.root));
    setText(ui.caption, card.caption);
    setText(ui.title, card.title);
    const name = `pc-choice-${Math.random()}`;
    /** @type {HTMLInputElement[]} */
    this.choices = (card.question?.choices ?? []).map((innerHTML, place) => {
      const input = element("input", { type: "radio", name, onchange: () => predict(place) });
      ui.choices.append(element("label", {}, input, element("span", { innerHTML })));
      return input;
    });
  }

  /** @param {CardState} state */
  show({ prediction, isRevealed, presenting, explanation, advice = "", isStale = false }) {
    const { ui, card } = this;
    const { question, task } = card;
    const isAnswered = isRevealed && question !== null && question.answer !== null;
    setHtml(ui.notes, isRevealed && presenting && task ? "" : card.notes);
    ui.choices.hidden = !question;
    const asked = question?.text ?? "";
    setHtml(ui.question, task && !isRevealed ? `<b>Predict.</b> ${asked}` : `<b>${asked}</b>`);
    this.choices.forEach((input, place) => {
      Object.assign(input, { checked: place === prediction, disabled: isRevealed });
      /** @type {HTMLElement} */ (input.parentElement).hidden = isAnswered;
    });
    setHtml(ui.task, task && !isRevealed ? `<b>Try it.</b> ${task}` : "");
    setHtml(ui.verdict, isAnswered ? this.#verdict(prediction) : "");
    ui.verdict.classList.toggle("pc-right", prediction === question?.answer);
    setHtml(ui.advice, advice);
    ui.stale.hidden = !isRevealed || !isStale || Boolean(advice);
    setHtml(ui.explanation, isRevealed && !advice ? (explanation ?? card.explanation) : "");
    setHtml(ui.formula, isRevealed ? card.formula : "");
  }

  /** @param {number | null} prediction */
  #verdict(prediction) {
    const { choices, answer } = /** @type {{ choices: string[], answer: number }} */ (this.card.question);
    const right = `<b>${choices[answer].replace(/(?<![.!?])$/, ".")}</b>`;
    if (prediction === null) return right;
    return `${right} You predicted ${prediction === answer ? "that" : `“${choices[prediction]}”`}.`;
  }
}
