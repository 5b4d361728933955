// Lemma 1 with two words to drag. It needs no server.

import { fixed, setOptions, setText } from "../core/dom.js";
import { clamp } from "../core/model.js";
import { View } from "../core/view.js";
import { pointHandle } from "./handle.js";
import { lemmaPictures } from "../pictures/lemma.js";
import { DISTANCES, HALF } from "../pictures/convexity.js";

const MARKUP = `
<div class="pc-bar pc-wrap">
  <label title="This measures how far f(x) is from a code word">Distance <select data-part="distance"></select></label>
  <label class="pc-further" title="Choose which of the two the chord should prove not convex">Draw a chord against
    <select data-part="tests"><option value="function">the function g</option><option value="set">the set</option></select></label>
  <label class="pc-further" title="A point should be this much nearer to t than to t′">Margin
    <input data-part="margin" type="range" min="0.1" max="3" step="0.1"> <span data-part="marginText"></span></label>
  <span data-part="note" class="pc-note"></span>
</div>
<div class="pc-spaces">
  <section><div data-part="plane" class="pc-plot"></div><p data-part="planeCaption" class="pc-caption"></p></section>
  <section><div data-part="profile" class="pc-plot"></div><p data-part="profileCaption" class="pc-caption"></p></section>
</div>
<div class="pc-story pc-verdict"><b>The function g</b><p data-part="ofFunction"></p></div>
<div class="pc-story pc-verdict pc-further"><b>The blue set</b><p data-part="ofSet"></p></div>`;

export class Lemma extends View {
  /** `report` hears the distance, and how far g rises above a chord if it does. */
  constructor(parent, report) {
    const plots = { plane: { aspects: [1, 1] }, profile: {} };
    super(parent, "lemma", { className: "pc-lemma pc-pair pc-lesson pc-at-first", markup: MARKUP, plots });
    this.report = report;
    const words = [
      [-1, -0.6],
      [1, 0.7],
    ];
    const state = (this.state = { distance: "squared", tests: "function", margin: 0.5, words });
    const { ui } = this;
    setOptions(
      ui.distance,
      Object.entries(DISTANCES).map(([name, { title }]) => [name, title]),
    );
    for (const name of ["distance", "tests", "margin"]) {
      ui[name].value = state[name];
      ui[name].oninput = () => {
        state[name] = name === "margin" ? Number(ui[name].value) : ui[name].value;
        this.changed();
      };
    }
    this.handles = ["t", "t′"].map((name, c) =>
      pointHandle(this.plots.plane, `Word ${name}`, {
        stride: 0.1,
        point: () => state.words[c],
        move: (point) => {
          state.words[c] = point.map((value) => clamp(value, 0.4 - HALF, HALF - 0.2));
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
    const { ui, plots, state } = this;
    const pictures = lemmaPictures(state, this.theme);
    this.drawPlots((name) => pictures[name]);
    this.pictures = pictures;
    for (const name of ["ofFunction", "ofSet"]) setText(ui[name], pictures[name]);
    setText(ui.marginText, fixed(state.margin, 1));
    setText(ui.note, DISTANCES[state.distance].note ?? "");
    state.words.forEach((word, c) => plots.plane.place(this.handles[c], word));
    this.words = state.words;
    // The set is a second question, which waits until the first is answered.
    if (pictures.underFunction) this.root.classList.remove("pc-at-first");
    this.report(state.distance, state.tests === "function" ? pictures.underFunction?.excess : undefined);
    this.root.ariaBusy = "false";
  }

  choose(distance) {
    const { state } = this;
    Object.assign(state, { distance, tests: "function" });
    for (const name of ["distance", "tests"]) this.ui[name].value = state[name];
    this.changed();
  }
}
