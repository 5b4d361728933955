// The File menu: scenes, pictures, and the run as a page.

import { element } from "./dom.js";
import { exportFigure } from "./figure.js";

// One byte past the server's limit, which it then refuses without our sending more.
const MOST_BYTES = 5_000_001;

const KEPT = "polycode-scene";

export class Files {
  constructor(stage) {
    this.stage = stage;
    const { ui, root } = stage;
    ui.save.onclick = () => stage.command("save");
    ui.open.onclick = () => ui.file.click();
    ui.file.onchange = () => this.open(ui.file.files[0]);
    ui.png.onclick = () => this.picture("png");
    ui.svg.onclick = () => this.picture("svg");
    ui.html.onclick = () => {
      this.exporting = true;
      stage.player.forward(() => false);
    };
    const closeMenus = (keep) =>
      root.querySelectorAll("details[open]").forEach((menu) => (menu.open = keep(menu)));
    document.addEventListener("click", ({ target }) =>
      closeMenus((menu) => menu.contains(target) && !target.matches("button")),
    );
    document.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus(() => false));
  }

  async open(file) {
    if (!file) return;
    const bytes = new Uint8Array(await file.slice(0, MOST_BYTES).arrayBuffer());
    this.stage.ui.file.value = "";
    this.send(bytes);
  }

  send(bytes) {
    // One character for each byte: the server works out the encoding.
    this.stage.command("open", { bytes: Array.from(bytes, (byte) => String.fromCharCode(byte)).join("") });
  }

  /** Painted rows do not fit in the URL, so the tab keeps them in case it is reloaded. */
  keep(text) {
    try {
      sessionStorage.setItem(KEPT, text);
    } catch {
      this.stage.say("This browser cannot keep your edits over a reload. Use File, Save scene.");
    }
  }

  restore() {
    const text = sessionStorage.getItem(KEPT);
    if (text) this.send(new TextEncoder().encode(text));
    else
      this.stage.say(
        "This link came from edited data, which links cannot carry. Open its scene file to see the edits.",
      );
  }

  async picture(format) {
    const { pictures, plots, run, ui, theme, plotly } = this.stage;
    const spaces = ["input", "code"].map((name) => ({ ...pictures[name], scale: plots[name].scale }));
    const figure = exportFigure(spaces, run.setup.classes, ui.sentence.textContent, theme);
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
