// @ts-check
// The words beside a scene: its notes, a question, and then the answer.

import { element, partsOf, setText } from "../core/dom.js";

/** @import { CardMessage, QuestionMessage } from "../core/messages.js" */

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
  /** @type {HTMLInputElement[]} */ #choices = [];
  #listed = "";

  /**
   * @param {HTMLElement} parent
   * @param {(prediction: number) => void} predict
   */
  constructor(parent, predict) {
    this.predict = predict;
    const root = element("div", { className: "pc-words-card", innerHTML: MARKUP });
    this.ui = partsOf(root);
    parent.prepend(root);
  }

  /** @param {string[]} choices */
  #list(choices) {
    if (JSON.stringify(choices) === this.#listed) return;
    this.#listed = JSON.stringify(choices);
    this.#choices = choices.map((_, place) =>
      element("input", { type: "radio", name: "pc-choice", onchange: () => this.predict(place) }),
    );
    const labels = choices.map((innerHTML, place) =>
      element("label", {}, this.#choices[place], element("span", { innerHTML })),
    );
    this.ui.choices.replaceChildren(this.ui.question, ...labels);
  }

  /**
   * @param {CardMessage} card
   * @param {CardState} state
   */
  show(card, { prediction, isRevealed, presenting, explanation, advice = "", isStale = false }) {
    const { ui } = this;
    const { question, task } = card;
    setText(ui.caption, card.caption);
    setText(ui.title, card.title);
    this.#list(question?.choices ?? []);
    const isAnswered = isRevealed && question !== null && question.answer !== null;
    setHtml(ui.notes, isRevealed && presenting && task ? "" : card.notes);
    ui.choices.hidden = !question;
    const asked = question?.text ?? "";
    setHtml(ui.question, task && !isRevealed ? `<b>Predict.</b> ${asked}` : `<b>${asked}</b>`);
    this.#choices.forEach((input, place) => {
      Object.assign(input, { checked: place === prediction, disabled: isRevealed });
      /** @type {HTMLElement} */ (input.parentElement).hidden = isAnswered;
    });
    setHtml(ui.task, task && !isRevealed ? `<b>Try it.</b> ${task}` : "");
    setHtml(ui.verdict, isAnswered ? verdictOn(question, prediction) : "");
    ui.verdict.classList.toggle("pc-right", prediction === question?.answer);
    setHtml(ui.advice, advice);
    ui.stale.hidden = !isRevealed || !isStale || Boolean(advice);
    setHtml(ui.explanation, isRevealed && !advice ? (explanation ?? card.explanation) : "");
    setHtml(ui.formula, isRevealed ? card.formula : "");
  }
}

/**
 * @param {QuestionMessage} question It has a right answer.
 * @param {number | null} prediction
 */
function verdictOn({ choices, answer }, prediction) {
  const right = `<b>${choices[Number(answer)].replace(/(?<![.!?])$/, ".")}</b>`;
  if (prediction === null) return right;
  return `${right} You predicted ${prediction === answer ? "that" : `“${choices[prediction]}”`}.`;
}
