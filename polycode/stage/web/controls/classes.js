// The legend, which is also where a class is selected, added, renamed or removed.

import { SHAPES } from "../drawing/canvas.js";
import { element, leaveOnEnter } from "../core/dom.js";

export function swatch({ colour, marker }) {
  const outline = SHAPES[marker].map(([x, y]) => `${50 + 36 * x}% ${50 + 36 * y}%`).join();
  return element("i", {
    style: `width: 15px; height: 15px; background: ${colour}; clip-path: polygon(${outline})`,
  });
}

export class Classes {
  constructor(stage) {
    this.stage = stage;
    const { ui } = stage;
    ui.addClass.onclick = () => stage.command("add class");
    ui.removeClass.onclick = () => stage.command("remove class", { label: stage.selected });
    ui.name.onchange = () => stage.command("rename", { label: stage.selected, name: ui.name.value });
    leaveOnEnter(ui.name, () => stage.changed());
  }

  obey(event) {
    if (event.type === "select") this.stage.select(event.label);
  }

  adopt({ classes, paintable }) {
    const { stage } = this;
    const chips = classes.map((style, c) => {
      const onclick = () => stage.select(c);
      return element(
        "button",
        { onclick, ariaLabel: `Class ${style.name}`, title: "Select this class" },
        swatch(style),
        style.name,
      );
    });
    stage.ui.chips.replaceChildren(...chips);
    stage.ui.addClass.hidden = !paintable;
    stage.ui.removeClass.disabled = classes.length <= 2;
  }

  draw({ setup }) {
    const { ui, selected, unanswered } = this.stage;
    [...ui.chips.children].forEach((chip, c) => (chip.ariaPressed = c === selected));
    const renaming = document.activeElement === ui.name || unanswered.some(({ type }) => type === "rename");
    if (!renaming) ui.name.value = setup.classes[selected].name;
  }
}
