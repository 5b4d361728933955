// The legend, and the editor's buttons that select, add or remove a class.

import { element, setChildren, shortened } from "../core/dom.js";
import { SHAPES } from "../drawing/markers.js";
import { MOST_IN_LEGEND } from "../pictures/input.js";

export function swatch({ colour, marker }) {
  const outline = SHAPES[marker].map(([x, y]) => `${50 + 36 * x}% ${50 + 36 * y}%`).join();
  const style = `background: ${colour}; clip-path: polygon(${outline})`;
  return element("i", { className: "pc-swatch", style });
}

export class Classes {
  constructor(stage) {
    this.stage = stage;
    const { ui } = stage;
    ui.addClass.onclick = () => stage.command("add class");
    // The second click of a double one would take another class.
    ui.removeClass.onclick = ({ detail }) =>
      detail < 2 && stage.command("remove class", { label: stage.selected });
  }

  obey(event) {
    if (event.type === "select") this.stage.select(event.label);
  }

  adopt({ classes, paintable }) {
    const { stage } = this;
    const chips = classes.map((style, c) => {
      const [onclick, ariaLabel] = [() => stage.select(c), `Class ${style.name}`];
      return element("button", { onclick, ariaLabel, title: "Select this class" }, swatch(style), style.name);
    });
    stage.ui.chips.replaceChildren(...chips);
    // Many classes are named in the pictures.
    const named = classes.length > MOST_IN_LEGEND ? [] : classes;
    // Long names would push others out of the legend.
    const mostLetters = named.length > 3 ? 18 : 26;
    const entry = (title, mark, text) => element("span", { title }, mark, text);
    setChildren(
      stage.ui.legend,
      named.map((style) => entry(style.name, swatch(style), shortened(style.name, mostLetters))),
      entry("The model never learns from these", element("i", { className: "pc-hollow" }), "test point"),
    );
    stage.ui.addClass.hidden = !paintable;
    stage.ui.removeClass.disabled = classes.length <= 2;
  }

  draw() {
    const { ui, selected } = this.stage;
    [...ui.chips.children].forEach((chip, c) => (chip.ariaPressed = c === selected));
  }
}
