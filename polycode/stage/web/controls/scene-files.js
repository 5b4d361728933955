// Saving and opening scenes, and keeping an edited one over a reload.

// One byte past the server's limit, which it then refuses without our sending more.
const MOST_BYTES = 30_000_001;

const MOST_KEPT = 8;
const KEPT = "polycode-scenes";

export class SceneFiles {
  constructor(stage) {
    this.stage = stage;
    const { ui } = stage;
    ui.save.onclick = () => stage.command("save");
    ui.open.onclick = () => ui.file.click();
    ui.file.onchange = () => this.open(ui.file.files[0]);
  }

  obey(event) {
    if (event.type === "keep") this.keep(event.name, event.text);
    if (event.type === "restore") this.restore(event.name);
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

  /** Painted points do not fit in the URL, so the tab keeps its latest scenes in case it is reloaded. */
  keep(name, text) {
    for (
      const scenes = [...kept().filter(([other]) => other !== name), [name, text]].slice(-MOST_KEPT);
      scenes.length;
      scenes.shift()
    ) {
      try {
        return sessionStorage.setItem(KEPT, JSON.stringify(scenes));
      } catch {
        // The storage is full, so the oldest scene makes way.
      }
    }
    this.stage.say(
      "This scene is too large for the browser to keep over a reload. To keep it, choose Share, then Save the scene.",
    );
  }

  restore(name) {
    const text = new Map(kept()).get(name);
    if (text) this.send(new TextEncoder().encode(text));
    else
      this.stage.say(
        "This link was made from someone's own points, which links cannot carry. Ask for their scene file, and open it under Share.",
      );
  }
}

function kept() {
  try {
    return JSON.parse(sessionStorage.getItem(KEPT)) ?? [];
  } catch {
    return [];
  }
}
