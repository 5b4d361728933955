// @ts-check
// The Figure view: the step on show as polycode.plot draws it, the Python for that, and its export.

import { copySelection, download, element, rgbOf, setOptions, setText } from "../core/dom.js";
import { RIVALS } from "../pictures/rival.js";

/** @import { FigureEvent, FigureOptions, StageEvent } from "../core/messages.js" */
/** @import { StageActions, StageView } from "../core/part.js" */

// A figure is laid out on about this many square pixels and then enlarged, so fewer means larger type.
const AREAS = { usual: 1280 * 720, large: 896 * 504 };
const TALL = "1080 1920";
const CONFIG = {
  displayModeBar: true,
  displaylogo: false,
  showSendToCloud: false,
  scrollZoom: true,
  doubleClick: "reset",
  showTips: false,
  modeBarButtonsToRemove: ["toImage"],
};

/** @type {(a: number, b: number) => number} */
const commonFactor = (a, b) => (b ? commonFactor(b, a % b) : a);

export class FigureView {
  /** @type {Map<string, HTMLInputElement>} */ #boxes = new Map();
  /** The user's own choices of panels, which outlast the step. @type {Map<string, boolean>} */
  #chosen = new Map();
  /** @type {any} */ #plotly;
  /** @type {Promise<any> | undefined} */ #loading;
  /** @type {FigureEvent | undefined} */ #latest;
  #isWaiting = false;

  /** @param {StageView & StageActions} stage */
  constructor(stage) {
    this.stage = stage;
    const { ui } = stage;
    ui.figure.hidden = !stage.loadPlotly;
    ui.figure.onclick = () => this.#open();
    ui.figureChoices.onchange = () => this.#ask();
    ui.closeFigure.onclick = () => ui.figureView.close();
    ui.png.onclick = () => this.#save("png");
    ui.svg.onclick = () => this.#save("svg");
    ui.pdf.onclick = () => this.#print();
    ui.stepFile.onclick = () => stage.command("save step", { rival: stage.look.rival });
    ui.copyPython.onclick = () => {
      getSelection()?.selectAllChildren(ui.python);
      copySelection(ui.copyPython);
    };
    new ResizeObserver(() => this.#fit()).observe(ui.figureRoom);
    stage.retired.signal.addEventListener("abort", () => this.#plotly?.purge(ui.plot));
    if (innerWidth < 600) [ui.figureSize.value, ui.largeType.checked] = [TALL, true];
  }

  #open() {
    const { ui, look, frame, player } = this.stage;
    player.pause();
    this.#listPanels();
    const classes = frame.setup.classes.map((/** @type {any} */ { name }) => [name, name]);
    const usual = frame.setup.toy?.missing.length ? "the missing class" : "the predicted class";
    const [view, which] = look.show.split(" ");
    setOptions(ui.whose, [["", usual], ...classes], view === "confidence" ? classes[Number(which)][0] : "");
    ui.figureView.showModal();
    this.#ask();
  }

  /** What the stage shows beyond the usual is on offer too, and chosen. */
  #listPanels() {
    const { ui, look, frame, layout, run } = this.stage;
    const panels = { ...layout.panels };
    const [view, which] = look.show.split(" ");
    if (view === "coordinate")
      panels.coordinate = { title: `Coordinate ${Number(which) + 1} of f`, usual: true };
    if (view === "learner" && frame.node.evidence)
      panels.task = { title: "The weak learner's task", usual: true };
    if (look.rival && run.rivals.has(look.rival))
      panels.rival = { title: RIVALS[look.rival].title, usual: true };
    this.#boxes.clear();
    ui.panels.replaceChildren(
      ...Object.entries(panels).map(([name, { title, usual }]) => {
        const box = element("input", { type: "checkbox", checked: this.#chosen.get(name) ?? usual });
        box.oninput = () => this.#chosen.set(name, box.checked);
        this.#boxes.set(name, box);
        return element("label", {}, box, title);
      }),
    );
  }

  /** The pixels of the file, and those of the smaller page that is enlarged to make it. */
  get #sizes() {
    const { figureSize, largeType } = this.stage.ui;
    const [width, height] = figureSize.value.split(" ").map(Number);
    const factor = commonFactor(width, height);
    const area = largeType.checked ? AREAS.large : AREAS.usual;
    const scale = factor / Math.round(factor * Math.sqrt(area / (width * height)));
    return { width, height, page: [width, height].map((side) => Math.round(side / scale)) };
  }

  #ask() {
    const { stage } = this;
    const { ui, look, theme } = stage;
    const panels = [...this.#boxes].filter(([, box]) => box.checked).map(([name]) => name);
    ui.whose.disabled = !panels.includes("confidence");
    this.#latest = undefined;
    this.#isWaiting = panels.length > 0;
    if (!panels.length) return this.#tell("Choose at least one panel.");
    this.#tell("Drawing the figure…", true);
    // Its failure is told once the figure has come.
    (this.#loading ??= stage.loadPlotly?.())?.catch(() => {});
    /** @type {FigureOptions} */
    const options = {
      panels,
      of: ui.whose.value || null,
      coordinate: panels.includes("coordinate") ? Number(look.show.split(" ")[1]) + 1 : 1,
      size: this.#sizes.page,
      dark: rgbOf(theme.background)[1] < 128,
      duals: look.duals,
      bend: look.bend,
      revealed: Boolean(look.revealed),
      caption: ui.withSentence.checked ? ui.sentence.textContent.trim() : "",
    };
    stage.command("figure", { options, rival: look.rival });
  }

  /**
   * While there is something to tell, the figure on show is not the one that was chosen.
   * @param {string} text
   */
  #tell(text, isBusy = false) {
    const { ui } = this.stage;
    setText(ui.figureStatus, text);
    ui.figureView.ariaBusy = String(isBusy);
    ui.figureView.classList.toggle("pc-outdated", Boolean(text));
    for (const name of ["png", "svg", "pdf", "copyPython"]) ui[name].disabled = Boolean(text);
  }

  /** @param {StageEvent} event */
  obey(event) {
    const isLast = !this.stage.unanswered.some(({ type }) => type === "figure");
    if (event.type !== "figure" || !isLast || !this.#isWaiting) return;
    this.#isWaiting = false;
    this.#show((this.#latest = event));
  }

  /** @param {FigureEvent} event */
  async #show(event) {
    const { ui } = this.stage;
    try {
      this.#plotly = (await this.#loading).default;
    } catch {
      this.#loading = undefined;
      return this.#tell("Plotly could not be loaded. Check the connection, and press Figure again.");
    }
    if (event !== this.#latest) return;
    const { data, layout } = JSON.parse(event.figure);
    // A class stays hidden while the other choices change.
    const hidden = ui.plot.data?.filter((/** @type {any} */ { visible }) => visible === "legendonly") ?? [];
    const groups = new Set(hidden.map((/** @type {any} */ { legendgroup }) => legendgroup));
    for (const trace of data) if (groups.has(trace.legendgroup)) trace.visible = "legendonly";
    // Plotly measures the scale as it draws, to place the pointer.
    this.#fit(layout);
    await this.#plotly.newPlot(ui.plot, data, layout, CONFIG);
    // The last entries only explain the markers.
    for (const click of ["plotly_legendclick", "plotly_legenddoubleclick"])
      ui.plot.on(click, (/** @type {any} */ { curveNumber }) => /\d$/.test(data[curveNumber].legendgroup));
    if (event !== this.#latest) return;
    setText(ui.python, event.python);
    setText(ui.copyPython, "Copy");
    this.#tell("");
  }

  /** The view shows just what is saved, enlarged or reduced to the room that it has. */
  #fit(layout = this.stage.ui.plot.layout) {
    const { plot, figureRoom } = this.stage.ui;
    if (!layout || !figureRoom.clientWidth) return;
    const { width, height } = layout;
    figureRoom.style.setProperty("aspect-ratio", `${width} / ${height}`);
    const scale = Math.min(figureRoom.clientWidth / width, figureRoom.clientHeight / height);
    const left = (figureRoom.clientWidth - scale * width) / 2;
    const transform = `translateX(${left}px) scale(${scale})`;
    Object.assign(plot.style, { width: `${width}px`, height: `${height}px`, transform });
  }

  draw() {
    const { ui, unanswered } = this.stage;
    if (!this.#isWaiting || unanswered.length) return;
    this.#isWaiting = false;
    this.#tell(ui.message.textContent || "The figure could not be drawn.");
  }

  adopt() {
    // Other classes may have taken the places of those that were hidden.
    this.#plotly?.purge(this.stage.ui.plot);
    if (this.stage.ui.figureView.open) queueMicrotask(() => this.stage.ui.figureView.close());
  }

  /** With the user's zoom, and without the classes that they have hidden. */
  async #drawing() {
    const { width, height, page } = this.#sizes;
    const options = { format: "svg", width: page[0], height: page[1], imageDataOnly: true };
    const text = await this.#plotly.toImage(this.stage.ui.plot, options);
    const drawing = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    for (const [name, value] of Object.entries({ width, height })) drawing.setAttribute(name, String(value));
    return drawing;
  }

  /** @param {"png" | "svg"} format */
  async #save(format) {
    const { width, height } = this.#sizes;
    const text = new XMLSerializer().serializeToString(await this.#drawing());
    const blob = new Blob([text], { type: "image/svg+xml" });
    if (format === "svg") return download("polycode.svg", blob);
    const image = element("img", { src: URL.createObjectURL(blob) });
    await image.decode();
    const canvas = element("canvas", { width, height });
    canvas.getContext("2d").drawImage(image, 0, 0, width, height);
    URL.revokeObjectURL(image.src);
    canvas.toBlob((/** @type {Blob} */ png) => download("polycode.png", png));
  }

  /** Every browser can print to a PDF, in which the lines and the text stay sharp. */
  async #print() {
    const { width, height } = this.#sizes;
    const { figureView } = this.stage.ui;
    const style = `@page { size: ${width}px ${height}px; margin: 0 } body { margin: 0 }
      body > svg { display: block; width: 100%; height: auto; max-height: 100vh }`;
    const srcdoc = `<!doctype html><title>polycode</title><style>${style}</style>`;
    const paper = element("iframe", { className: "pc-print", title: "The figure to print", srcdoc });
    const drawing = await this.#drawing();
    paper.onload = () => {
      paper.contentDocument.body.append(drawing);
      paper.contentWindow.print();
    };
    figureView.querySelector(".pc-print")?.remove();
    figureView.append(paper);
  }
}
