// Lemma 1 with two words to drag. It needs no server.

import { pointHandle } from "../controls/handle.js";
import { fixed, setText } from "../core/dom.js";
import { clamp } from "../core/model.js";
import { View } from "../core/view.js";
import { DISTANCES, HALF } from "../pictures/convexity.js";
import { lemmaPictures } from "../pictures/lemma.js";
import { feedbackOf, NO_FEEDBACK } from "./scene.js";

const OPTIONS = Object.entries(DISTANCES).map(
  ([name, { title }]) => `<option value="${name}">${title}</option>`,
);
const MARKUP = `
<div class="pc-bar pc-wrap">
  <label title="This measures how far f(x) is from a code word">Distance <select data-part="distance">${OPTIONS.join("")}</select></label>
  <label class="pc-further" title="Choose which of the two the chord should prove not convex">Draw a chord against
    <select data-part="tests"><option value="function">the function g</option><option value="set">the set</option></select></label>
  <label class="pc-further" title="A point should be this much nearer to t than to t′">Margin
    <input data-part="margin" type="range" min="0.1" max="3" step="0.1" value="0.5"> <span data-part="marginText"></span></label>
  <span data-part="note" class="pc-note"></span>
</div>
<div class="pc-spaces">
  <section><div data-part="plane" class="pc-plot"></div><p data-part="planeCaption" class="pc-caption"></p></section>
  <section><div data-part="profile" class="pc-plot"></div><p data-part="profileCaption" class="pc-caption"></p></section>
</div>
<div class="pc-story pc-verdict"><b>The function g</b><p data-part="ofFunction"></p></div>
<div class="pc-story pc-verdict pc-further"><b>The blue set</b><p data-part="ofSet"></p></div>`;

export class Lemma extends View {
  constructor(parent, scene, report) {
    const plots = { plane: { aspects: [1, 1] }, profile: {} };
    super(parent, "lemma", { className: "pc-lemma pc-pair pc-lesson pc-at-first", markup: MARKUP, plots });
    Object.assign(this, { scene, report });
    this.words = [
      [-1, -0.6],
      [1, 0.7],
    ];
    const { ui, words } = this;
    ui.distance.value = "squared";
    this.root.oninput = () => this.changed();
    this.handles = ["t", "t′"].map((name, c) =>
      pointHandle(this.plots.plane, `Word ${name}`, {
        stride: () => 0.1,
        point: () => words[c],
        move: (point) => {
          words[c] = point.map((value) => clamp(value, 0.4 - HALF, HALF - 0.2));
          this.changed();
        },
      }),
    );
    this.plots.plane.area.append(...this.handles);
  }

  changed() {
    this.root.ariaBusy = "true";
    super.changed();
  }

  draw() {
    if (!this.plots.plane.isVisible) return;
    const { ui, plots, words } = this;
    const [distance, tests, margin] = [ui.distance.value, ui.tests.value, Number(ui.margin.value)];
    const pictures = lemmaPictures({ distance, words, margin, tests }, this.theme);
    this.drawPlots((name) => pictures[name]);
    this.pictures = pictures;
    for (const name of ["ofFunction", "ofSet"]) setText(ui[name], pictures[name]);
    setText(ui.marginText, fixed(margin, 1));
    setText(ui.note, DISTANCES[distance].note ?? "");
    words.forEach((word, c) => plots.plane.place(this.handles[c], word));
    // The set is a second question, which waits until the first is answered.
    if (pictures.underFunction) this.root.classList.remove("pc-at-first");
    const chord = tests === "function" && pictures.underFunction;
    const texts = this.scene.feedback[distance];
    this.report(chord && texts ? feedbackOf(texts, { excess: chord.excess.toFixed(2) }, true) : NO_FEEDBACK);
    this.root.ariaBusy = "false";
  }

  demonstrate() {
    [this.ui.distance.value, this.ui.tests.value] = [this.scene.demonstration, "function"];
    this.changed();
  }
}
