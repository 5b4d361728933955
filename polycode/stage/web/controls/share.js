// The Share menu: the step on show as a link or a slide, the run as a page, and the scene as a file.

import { copySelection, download, setText } from "../core/dom.js";
import { bytesOf } from "../core/wire.js";

// One byte past the server's limit, which it then refuses without our sending more.
const MOST_BYTES = 30_000_001;

export class Share {
  constructor(stage) {
    this.stage = stage;
    const { ui } = stage;
    ui.html.onclick = () => {
      this.exporting = true;
      stage.player.forward(() => false);
    };
    ui.slide.onclick = () => {
      const { show, duals, bend, revealed = false, panel = "", rival } = stage.look;
      const look = { show, duals, bend, revealed, panel, rival };
      stage.command("slide", { look, showsMaths: !ui.maths.hidden });
    };
    ui.share.ontoggle = () => {
      ui.link.value = "";
      if (ui.share.open && stage.hasServer) stage.command("link");
    };
    ui.link.onfocus = () => ui.link.select();
    ui.copy.onclick = () => {
      ui.link.select();
      copySelection(ui.copy);
    };
    // Only some layouts have scene files.
    ui.save?.addEventListener("click", () => stage.command("save"));
    ui.open?.addEventListener("click", () => ui.file.click());
    ui.file?.addEventListener("change", () => this.open(ui.file.files[0]));
  }

  async open(file) {
    if (!file) return;
    const bytes = new Uint8Array(await file.slice(0, MOST_BYTES).arrayBuffer());
    this.stage.ui.file.value = "";
    // One character for each byte: the server works out the encoding.
    this.stage.command("open", { bytes: Array.from(bytes, (byte) => String.fromCharCode(byte)).join("") });
  }

  obey(event) {
    if (event.type === "file") download(event.name, new Blob([bytesOf(event.content)]));
    if (event.type === "link") this.showLink(event);
  }

  showLink({ query, note }) {
    const { ui } = this.stage;
    ui.link.value = location.origin + location.pathname + (query ? `?${query}` : "");
    ui.linkLine.hidden = query === null;
    setText(ui.copy, "Copy");
    setText(ui.linkNote, note);
  }

  /** An export waits for the run to end. Pause cuts it short, and exports the steps so far. */
  draw() {
    if (!this.exporting || this.stage.player.goal) return;
    this.exporting = false;
    this.stage.command("export");
  }
}
