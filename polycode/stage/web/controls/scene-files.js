// Saving and opening scenes, and keeping an edited one over a reload.

// One byte past the server's limit, which it then refuses without our sending more.
const MOST_BYTES = 5_000_001;

const KEPT = "polycode-scene";

export class SceneFiles {
  constructor(stage) {
    this.stage = stage;
    const { ui } = stage;
    ui.save.onclick = () => stage.command("save");
    ui.open.onclick = () => ui.file.click();
    ui.file.onchange = () => this.open(ui.file.files[0]);
  }

  obey(event) {
    if (event.type === "keep") this.keep(event.text);
    if (event.type === "restore") this.restore();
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
}
