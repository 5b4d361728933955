// The Share menu: the step on show as a link or a slide, and the run as a page.

import { download, setText } from "../core/dom.js";
import { bytesOf } from "../core/wire.js";

export class Files {
  constructor(stage) {
    this.stage = stage;
    const { ui } = stage;
    ui.html.onclick = () => {
      this.exporting = true;
      stage.player.forward(() => false);
    };
    ui.slide.onclick = () => {
      const { show, duals, bend, revealed = false, panel = "", rival } = stage.look;
      stage.command("slide", {
        look: { show, duals, bend, revealed, panel, rival },
        showsMaths: !ui.maths.hidden,
      });
    };
    ui.share.ontoggle = () => {
      ui.link.value = "";
      if (ui.share.open && stage.hasServer) stage.command("link");
    };
    ui.link.onfocus = () => ui.link.select();
    ui.copy.onclick = () => {
      ui.link.select();
      // The newer way to copy needs HTTPS, which a classroom's server does not have.
      setText(ui.copy, document.execCommand("copy") ? "Copied" : "Copy");
    };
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
