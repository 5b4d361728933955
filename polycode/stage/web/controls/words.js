// Moving code words: handles for the pointer and the arrow keys, and a card to type into.

import { leastOf, minus } from "../core/model.js";
import { pointHandle } from "./handle.js";

const HINT_PIXELS = 170;

export class Words {
  constructor(stage) {
    this.stage = stage;
    this.handles = [];
    const { ui } = stage;
    ui.coordinates.onchange = () => this.typed(ui.coordinates.value);
    ui.name.onchange = () => stage.command("rename", { label: stage.selected, name: ui.name.value });
    for (const field of [ui.coordinates, ui.name]) {
      field.addEventListener("keydown", ({ key }) => key === "Enter" && field.blur());
      field.onblur = () => stage.changed();
    }
    stage.plots.code.area.append(ui.hint);
    stage.listen("pointerdown", ({ target }) => ui.wordCard.contains(target) || this.showCard(false));
    stage.listen("keydown", ({ key }) => key === "Escape" && this.showCard(false));
    ui.pin.onchange = () => stage.command("pin", { label: stage.selected });
  }

  showCard(isOpen) {
    const { wordCard } = this.stage.ui;
    if (wordCard.hidden !== isOpen) return;
    // A field that is hidden while it has the focus would lose what was typed.
    if (wordCard.contains(document.activeElement)) document.activeElement.blur();
    wordCard.hidden = !isOpen;
    this.stage.changed();
  }

  adopt({ classes }) {
    const { stage, handles } = this;
    while (handles.length > classes.length) handles.pop().remove();
    while (handles.length < classes.length) handles.push(this.handle(handles.length));
    classes.forEach(({ name }, c) => {
      handles[c].ariaLabel = `Code word ${name}`;
      handles[c].title =
        `Drag the code word of ${name}${stage.hasServer ? ", or click it for its numbers" : ""}`;
      if (!handles[c].isConnected) stage.plots.code.area.append(handles[c]);
    });
  }

  handle(c) {
    const { stage } = this;
    const handle = pointHandle(stage.plots.code, "Code word", {
      point: () => (stage.draft ? stage.camera.word(stage.draft.code[c], c) : stage.pictures.code.spots[c]),
      stride: ({ shiftKey }) => stage.camera.radius / (shiftKey ? 10 : 50),
      move: (spot) => this.hold(c, this.placed(c, spot)),
      release: () => this.release(c),
      click: () => this.showCard(stage.hasServer),
    });
    handle.dataset.part = "word";
    handle.onfocus = () => stage.select(c);
    handle.onpointerdown = ({ button }) => {
      if (button !== 0) return;
      stage.player.pause();
      stage.camera.stop();
      handle.focus();
    };
    handle.addEventListener("keydown", (event) => this.press(event, c));
    return handle;
  }

  /** The word as it would be at this spot on screen, kept within the view. */
  placed(c, spot) {
    const { camera, plots, draft, frame } = this.stage;
    // Each move starts from the word as it was taken, so that rounding does not add up.
    if (this.taken?.c !== c) this.taken = { c, word: (draft ?? frame).code[c] };
    const { word } = this.taken;
    const inView = plots.code.within(spot, 0.01 * camera.radius);
    // Rounding far below a pixel keeps links short.
    const digits = Math.max(3, Math.ceil(3.3 - Math.log10(camera.radius)));
    return camera
      .moved(word, minus(inView, camera.word(word, c)))
      .map((value) => Number(value.toFixed(digits)));
  }

  press(event, c) {
    const { stage } = this;
    if (event.key === "Enter" && stage.hasServer) {
      event.preventDefault();
      this.showCard(true);
      stage.ui.name.focus();
    }
    if (event.key === "p" && !event.ctrlKey && !event.metaKey) stage.command("pin", { label: c });
  }

  typed(text) {
    const { stage } = this;
    const { length } = stage.run.setup;
    const word = text
      .replaceAll("−", "-")
      .split(/[\s,;()[\]]+/)
      .filter(Boolean)
      .map(Number);
    if (word.length !== length || !word.every((value) => Math.abs(value) <= 1000)) {
      return stage.say(
        `A code word needs ${length} ${length > 1 ? "numbers, with commas between," : "number"} within ±1000. Write decimals with a point.`,
      );
    }
    this.hold(stage.selected, word);
    this.release(stage.selected);
  }

  hold(c, word) {
    const { stage } = this;
    this.hasMoved = true;
    stage.grab((stage.draft ?? stage.frame).code.with(c, word));
  }

  release(c) {
    const { stage } = this;
    this.taken = null;
    stage.letGo();
    if (stage.draft) stage.command("move", { label: c, words: stage.draft.code });
  }

  draw({ code, node, setup }) {
    const { ui, root, plots, pictures, selected, unanswered, mode, player, look } = this.stage;
    if (!pictures.code) return;
    const { spots } = pictures.code;
    const { x, y, width, height } = plots.code.scale;
    this.handles.forEach((handle, c) => {
      const [left, top] = [x(spots[c][0]), y(spots[c][1])];
      plots.code.place(handle, spots[c]);
      Object.assign(handle.style, { zIndex: c === selected ? 1 : 0, scale: code.length > 14 ? 0.6 : 1 });
      handle.hidden = left < -1 || top < -1 || left > width + 1 || top > height + 1;
    });

    const mayDrag = setup.canLearn && !mode.hidden.includes("word") && !mode.presenting;
    ui.hint.hidden =
      this.hasMoved || !mayDrag || player.busy || look.flying || !ui.wordCard.hidden || !ui.playHint.hidden;
    root.classList.toggle("pc-inviting", !ui.hint.hidden && code.length <= 14);
    // A word's name stands above it, and a long one would be covered.
    const hasShortNames = !setup.toy && setup.classes.every(({ name }) => name.length < 3);
    // A lesson's task is about the first word. Otherwise it is the topmost.
    const invited = mode.isLesson ? spots[0] : leastOf(spots, ([, up]) => -up);
    plots.code.place(ui.hint, invited);
    ui.hint.classList.toggle("pc-leftwards", x(invited[0]) > Math.max(width - HINT_PIXELS, width / 2));
    ui.hint.classList.toggle("pc-upwards", y(invited[1]) > 55 && hasShortNames);

    if (ui.wordCard.hidden) return;
    ui.wordCard.classList.toggle("pc-low", y(spots[selected][1]) < height / 2);
    if (document.activeElement !== ui.coordinates)
      ui.coordinates.value = code[selected].map((value) => Number(value.toFixed(3))).join(", ");
    if (unanswered.length) return;
    if (document.activeElement !== ui.name) ui.name.value = setup.classes[selected].name;
    ui.pin.checked = node.pins.includes(selected);
  }
}
