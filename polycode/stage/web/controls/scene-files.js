// Saving and opening scenes.

// One byte past the server's limit, which it then refuses without our sending more.
const MOST_BYTES = 30_000_001;

export class SceneFiles {
  constructor(stage) {
    this.stage = stage;
    const { ui } = stage;
    ui.save.onclick = () => stage.command("save");
    ui.open.onclick = () => ui.file.click();
    ui.file.onchange = () => this.open(ui.file.files[0]);
  }

  async open(file) {
    if (!file) return;
    const bytes = new Uint8Array(await file.slice(0, MOST_BYTES).arrayBuffer());
    this.stage.ui.file.value = "";
    // One character for each byte: the server works out the encoding.
    this.stage.command("open", { bytes: Array.from(bytes, (byte) => String.fromCharCode(byte)).join("") });
  }
}
