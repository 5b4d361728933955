// A short tour of the Playground, offered until it has been taken or dismissed in this browser.

import { element, setText, zoomOf } from "../core/dom.js";

const SEEN = "polycode-tour-seen";

export const TOUR_BUTTON = `<button data-part="tourAgain" class="pc-edit">Take the tour</button>`;

// The part to point at, the part beside or over which the words stand, and the words.
const STOPS = [
  [
    "inputSpace",
    "codeSpace",
    "These are the rows to be classified, one colour for each class. The shading shows which class the model would answer there.",
  ],
  [
    "codeSpace",
    "inputSpace",
    "Each class has a code word: a large marker. A learned map f carries every row here, and the word whose cell it lands in wins. Drag a word, and f is learned again.",
  ],
  [
    "transport",
    "inputSpace",
    "The solver takes turns. An embedding step improves f, one simple column at a time, and a code step moves the words. Play it, or step with the arrow keys.",
  ],
  [
    "curve",
    "codeSpace",
    "J is what the solver lowers: the size of f, the size of the words, and the slack of rows that miss their margin. Drag along the curve to go back in time.",
  ],
  [
    "story",
    "codeSpace",
    "This sentence says what each step did, with its own numbers. For the ideas behind it, the Learn page has seven short lessons.",
  ],
];

// A browser that blocks storage throws, and then the offer is made on every visit.
function remembered(act) {
  try {
    return act(localStorage);
  } catch {
    return null;
  }
}

export class Tour {
  constructor(stage) {
    this.stage = stage;
    const button = (text, onclick, more = {}) => element("button", { onclick, ...more }, text);
    this.offer = element(
      "div",
      { className: "pc-offer", hidden: true },
      element("span", {}, "New here?"),
      button("Take the tour", () => this.show(0), { className: "pc-primary" }),
      button("✕", () => this.end(), { ariaLabel: "Dismiss the tour", title: "Help offers it again" }),
    );
    this.text = element("p", { ariaLive: "polite" });
    this.count = element("span", { className: "pc-fill" });
    this.back = button("Previous", () => this.show(this.at - 1));
    this.next = button("", () => this.show(this.at + 1), { className: "pc-primary" });
    this.card = element(
      "div",
      { className: "pc-tour", role: "dialog", ariaLabel: "Tour", hidden: true },
      this.text,
      element(
        "div",
        { className: "pc-bar" },
        this.count,
        button("Close", () => this.end()),
        this.back,
        this.next,
      ),
    );
    stage.root.prepend(this.offer, this.card);
    stage.ui.tourAgain.onclick = () => this.show(0);
    stage.listen("keydown", ({ key }) => key === "Escape" && !this.card.hidden && this.end());
  }

  setMode({ isLesson, presenting }) {
    this.offer.hidden = isLesson || presenting || Boolean(remembered((store) => store.getItem(SEEN)));
  }

  end() {
    remembered((store) => store.setItem(SEEN, "true"));
    this.pointed?.classList.remove("pc-pointed");
    this.offer.hidden = this.card.hidden = true;
  }

  show(at) {
    const { ui, root, player } = this.stage;
    if (at === 0) player.pause();
    const stops = STOPS.filter(([part]) => ui[part].offsetParent);
    this.end();
    if (!stops[at]) return;
    const [part, place, text] = stops[(this.at = at)];
    (this.pointed = ui[part]).classList.add("pc-pointed");
    setText(this.text, text);
    setText(this.count, `${at + 1} of ${stops.length}`);
    setText(this.next, stops[at + 1] ? "Continue" : "Finish");
    this.back.hidden = at === 0;
    const [stageBox, box] = [root, ui[place]].map((one) => one.getBoundingClientRect());
    Object.assign(this.card.style, {
      left: `${(box.left + box.width / 2 - stageBox.left) / zoomOf(root)}px`,
      top: `${(box.top + box.height / 2 - stageBox.top) / zoomOf(root)}px`,
    });
    this.card.hidden = false;
    this.next.focus();
  }
}
