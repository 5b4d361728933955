// @ts-check
// The dialog that makes a figure for a slide.

import { download, element } from "../core/dom.js";
import { sheet } from "../pictures/sheet.js";

/** @import { StageActions, StageView } from "../core/part.js" */

export class FigureExport {
  /** @param {StageView & StageActions} stage */
  constructor(stage) {
    this.stage = stage;
    const { ui, layout } = stage;
    this.boxes = Object.values(layout.panels).map((panel) => {
      const box = element("input", { type: "checkbox", checked: panel.usual });
      const name = element("span");
      ui.panels.append(element("label", {}, box, name));
      return { usual: panel, panel, box, name };
    });
    ui.figure.onclick = () => {
      stage.player.pause();
      for (const one of this.boxes) {
        one.panel = { ...one.usual, ...one.usual.instead?.(stage) };
        one.name.textContent = one.panel.title;
      }
      ui.exportDialog.showModal();
      this.#preview();
    };
    ui.exportDialog.onchange = () => this.#preview();
    ui.closeExport.onclick = () => ui.exportDialog.close();
    ui.svg.onclick = () => download("polycode.svg", this.#blob());
    ui.png.onclick = () => this.#png();
    ui.pdf.onclick = () => stage.command("pdf", { svg: this.#svg() });
  }

  #svg() {
    const { ui } = this.stage;
    const [width, height] = ui.figureSize.value.split(" ").map(Number);
    // The step is drawn as it is, and not where a glide happens to be.
    const still = Object.create(this.stage, { shown: { value: this.stage.frame } });
    return sheet(still, {
      panels: this.boxes.filter(({ box }) => box.checked).map(({ panel }) => panel),
      size: { width, height },
      largeType: ui.largeType.checked,
      sentence: ui.withSentence.checked ? ui.sentence.textContent : "",
    });
  }

  #blob() {
    return new Blob([this.#svg()], { type: "image/svg+xml" });
  }

  #preview() {
    const { ui } = this.stage;
    const isEmpty = !this.boxes.some(({ box }) => box.checked);
    ui.png.disabled = ui.svg.disabled = ui.pdf.disabled = isEmpty;
    URL.revokeObjectURL(ui.preview.src);
    ui.preview.src = URL.createObjectURL(this.#blob());
    this.stage.changed();
  }

  async #png() {
    const { preview } = this.stage.ui;
    await preview.decode();
    const [width, height] = this.stage.ui.figureSize.value.split(" ").map(Number);
    const canvas = element("canvas", { width, height });
    canvas.getContext("2d").drawImage(preview, 0, 0, width, height);
    canvas.toBlob((/** @type {Blob} */ blob) => download("polycode.png", blob));
  }
}
