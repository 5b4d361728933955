// The File menu: pictures, and the run as a page.

import { element } from "../core/dom.js";
import { exportFigure } from "../drawing/figure.js";

export class Files {
  constructor(stage) {
    this.stage = stage;
    const { ui, root } = stage;
    ui.png.onclick = () => this.picture("png");
    ui.svg.onclick = () => this.picture("svg");
    ui.html.onclick = () => {
      this.exporting = true;
      stage.player.forward(() => false);
    };
    const closeMenus = (keep) =>
      root.querySelectorAll("details[open]").forEach((menu) => (menu.open = keep(menu)));
    stage.listen("click", ({ target }) =>
      closeMenus((menu) => menu.contains(target) && !target.matches("button")),
    );
    stage.listen("keydown", ({ key }) => key === "Escape" && closeMenus(() => false));
  }

  obey(event) {
    if (event.type === "file") this.download(event.name, event.text);
  }

  async picture(format) {
    const { pictures, plots, run, ui, theme, plotly, layout } = this.stage;
    const spaces = layout.spaces.map((name) => ({ ...pictures[name], scale: plots[name].scale }));
    const figure = exportFigure(
      spaces,
      run.setup.classes,
      layout.exportedText?.(this.stage) ?? ui.sentence.textContent,
      theme,
    );
    const { width, height } = figure.layout;
    const href = await plotly.toImage(figure, { format, width, height, scale: format === "png" ? 2 : 1 });
    element("a", { href, download: `polycode.${format}` }).click();
  }

  download(name, text) {
    const href = URL.createObjectURL(new Blob([text]));
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /** An export waits for the run to end. Pause cuts it short, and exports the steps so far. */
  draw() {
    if (!this.exporting || this.stage.player.goal) return;
    this.exporting = false;
    this.stage.command("export");
  }
}
