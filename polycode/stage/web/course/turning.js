// @ts-check
// A learned code that the reader turns, with the points or without them.

import { fixed, percent } from "../core/dom.js";
import { affine, decide, flat, margin, minus, size, TIE, unitAt } from "../core/model.js";
import { cellMarks, label, points } from "../drawing/marks.js";
import { Pair } from "./pair.js";
import { feedbackOf, NO_FEEDBACK } from "./scene.js";

/** @import { TurningScene } from "../core/messages.js" */

/** @type {(places: number[][], degrees: number) => number[][]} */
function turned(places, degrees) {
  const [cos, sin] = unitAt((degrees * Math.PI) / 180);
  return places.map(([x, y]) => [cos * x - sin * y, sin * x + cos * y]);
}

/** @extends {Pair<TurningScene>} */
export class Turning extends Pair {
  /**
   * @param {number} wordsBy
   * @param {number} pointsBy
   */
  #state(wordsBy, pointsBy) {
    const { labels, distance } = this.scene;
    const [words, places] = [turned(this.scene.words, wordsBy), turned(this.scene.points, pointsBy)];
    const scoring = affine(words, distance);
    const decided = decide(places.flat(), scoring);
    const margins = labels.map((c, i) => margin(decided, i, c));
    const wrong = percent(margins.filter((value) => value <= TIE).length / margins.length);
    return { words, places, scoring, margins, wrong };
  }

  /** @param {{ words: number[][], places: number[][], scoring: any, wrong: string }} state */
  #picture({ words, places, scoring, wrong }, heading = "As learned", more = "") {
    const { classes, labels } = this.scene;
    const { text } = this.theme;
    const reach = 1.15 * Math.max(...[...words, ...places].map(size));
    const box = { low: [-reach, -reach], high: [reach, reach] };
    const marks = flat(
      cellMarks(scoring, classes, box, 0.16, text),
      classes.map((style, c) => points(places.filter((_, i) => labels[i] === c).flat(), style, 7)),
      words.map(([x, y], c) => [
        points([x, y], classes[c], 19, { outline: text }),
        label([x, y + 0.11 * reach], classes[c].name, text, { size: 16, bold: true }),
      ]),
    );
    const caption = `Of the points, ${wrong} are wrong. ${more}`;
    return { axes: { ...box, titles: ["f₁", "f₂"] }, marks, heading, caption };
  }

  draw() {
    const { feedback, least } = this.scene;
    const [degrees, isTogether] = this.values;
    const [before, after] = [this.#state(0, 0), this.#state(degrees, isTogether ? degrees : 0)];
    const change = fixed(Math.max(...minus(after.margins, before.margins).map(Math.abs)), 3);
    const heading = `${isTogether ? "Words and points" : "Only the words"} turned by ${fixed(degrees, 0)}°`;
    this.show(
      this.#picture(before),
      this.#picture(after, heading, `The largest change of a margin is ${change}.`),
    );
    const alone = this.#state(degrees, 0).wrong;
    const values = { degrees: fixed(degrees, 0), change, before: before.wrong, after: after.wrong, alone };
    this.report(Math.abs(degrees) < least ? NO_FEEDBACK : feedbackOf(feedback, values, Boolean(isTogether)));
  }
}
