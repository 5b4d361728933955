// A short tour of the Playground, offered under Help.

import { setText } from "../core/dom.js";

export const TOUR_BUTTON = `<button data-part="tourAgain" class="pc-edit" data-closes>Take the tour</button>`;

export const TOUR = `<div data-part="tour" class="pc-tour" role="dialog" aria-label="Tour" hidden>
  <p data-part="tourText" aria-live="polite"></p>
  <div class="pc-bar"><span data-part="tourCount" class="pc-fill"></span><button data-part="tourClose">Close</button>
    <button data-part="tourBack">Previous</button><button data-part="tourNext" class="pc-primary"></button></div>
</div>`;

// The words, by the part that they point at.
const STOPS = {
  inputSpace:
    "These are the points to be classified, with one colour for each class. The background shows which class the model would answer there.",
  learnerSpace:
    "The embedding, f, is a sum of simple functions called weak learners. Each pushes some points one way. Point at one to see it.",
  codeSpace:
    "f carries every point here. Each class has a code word, the large marker, and a point gets the class whose cell it lands in. Drag a word, and f is learned again. Scramble deals new words.",
  transport:
    "The solver learns f for the words, and moves the words to suit f. Press Play, or take the two turns yourself. The bars show what moving the words does for the error.",
  curve:
    "Both steps lower the same cost, J, which counts errors and complexity. Drag along this line to go back in time.",
  story: "This sentence says what each step did. For the ideas behind it, the Learn page has short lessons.",
};

export class Tour {
  constructor(stage) {
    this.stage = stage;
    const { ui } = stage;
    ui.tourAgain.onclick = () => this.show(0);
    ui.tourBack.onclick = () => this.show(this.at - 1);
    ui.tourNext.onclick = () => this.show(this.at + 1);
    ui.tourClose.onclick = () => this.end();
    stage.listen("keydown", ({ key }) => key === "Escape" && this.end());
  }

  end() {
    this.pointed?.classList.remove("pc-pointed");
    this.stage.ui.tour.hidden = true;
  }

  show(at) {
    const { ui, player } = this.stage;
    if (at === 0) player.pause();
    // On a phone, the transport has no box of its own.
    const boxOf = (part) => (part === "transport" && !ui.transport.offsetParent ? ui.playback : ui[part]);
    const stops = Object.entries(STOPS).filter(([part]) => boxOf(part).offsetParent);
    this.end();
    if (!stops[at]) return;
    const [part, text] = stops[(this.at = at)];
    (this.pointed = boxOf(part)).classList.add("pc-pointed");
    setText(ui.tourText, text);
    setText(ui.tourCount, `${at + 1} of ${stops.length}`);
    setText(ui.tourNext, stops[at + 1] ? "Continue" : "Finish");
    ui.tourBack.hidden = at === 0;
    ui.tour.hidden = false;
    this.pointed.scrollIntoView({ block: "center" });
    const [box, own] = [this.pointed, ui.tour].map((one) => one.getBoundingClientRect());
    // Beside its part where there is room, and otherwise above it or below.
    const spots = [
      [box.right + 12, box.top + 40],
      [box.left - own.width - 12, box.top + 40],
      [box.left, box.top - own.height - 12],
      [box.left, box.bottom + 12],
    ];
    const fits = ([left, top]) =>
      left >= 0 && left + own.width <= innerWidth && top >= 0 && top + own.height <= innerHeight;
    const [left, top] = spots.find(fits) ?? [8, innerHeight - own.height - 8];
    Object.assign(ui.tour.style, { left: `${left}px`, top: `${top}px` });
    ui.tourNext.focus({ preventScroll: true });
  }
}
