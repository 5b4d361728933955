// Buttons, keys and the timeline that move the cursor.

import { fixed, onDrag, setOptions, setText } from "../core/dom.js";
import { minus, size } from "../core/model.js";
import { isSolved, STOPS } from "../core/player.js";
import { STEP_COLOURS } from "../drawing/palette.js";
import { isPoorStart, isStalled } from "../pictures/story.js";
import { turnOf } from "../pictures/timeline.js";

const TAKES_KEYS =
  "input:not([type=checkbox]), select, textarea, [role=slider], [role=listbox], [role=dialog]:not(.pc-tour), dialog, [role=tab]";
const BUTTONS = {
  " ": "play",
  ArrowLeft: "back",
  ArrowRight: "next",
  Home: "reset",
  End: "run",
  e: "embeddingStep",
  c: "codeStep",
  j: "refine",
  s: "scramble",
};

const hasMoved = ({ code, parent }) => code.some((word, c) => size(minus(word, parent.code[c])) > 0.005);

export class Transport {
  constructor(stage) {
    this.stage = stage;
    const { ui, player } = stage;
    const toggle = () => (player.busy ? player.pause() : player.play());
    const toEnd = () => player.forward(() => false);
    for (const [turn, colour] of Object.entries(STEP_COLOURS))
      stage.root.style.setProperty(`--${turn}`, colour);
    ui.reset.onclick = () => player.jump(0);
    ui.back.onclick = () => player.back();
    ui.play.onclick = toggle;
    ui.next.onclick = () => player.forward();
    ui.run.onclick = toEnd;
    ui.embeddingStep.onclick = () => this.embeddingStep();
    ui.codeStep.onclick = () => this.codeStep();
    ui.refine.onclick = () => stage.command("refine");
    ui.scramble?.addEventListener("click", () => stage.command("scramble"));
    ui.undo.onclick = () => stage.command("undo");
    ui.redo.onclick = () => stage.command("redo");
    ui.speed.onchange = () => player.configure({ stepsPerSecond: Number(ui.speed.value) });
    ui.stride.onchange = () => player.configure({ stride: ui.stride.value });
    ui.branches.onchange = () => this.switchTo(stage.run.branch(Number(ui.branches.value)), Infinity);
    this.keys = {
      " ": toggle,
      ArrowLeft: (event) => player.back(event.shiftKey ? STOPS["half-step"] : undefined),
      ArrowRight: (event) => player.forward(event.shiftKey ? STOPS["half-step"] : undefined),
      // These two are what a clicker sends.
      PageUp: () => player.back(stage.mode.presenting ? undefined : STOPS.round),
      PageDown: () => player.forward(stage.mode.presenting ? undefined : STOPS.round),
      Home: () => player.jump(0),
      End: toEnd,
      e: () => this.embeddingStep(),
      c: () => this.codeStep(),
      j: () => ui.refine.click(),
      s: () => stage.hasServer && ui.scramble?.click(),
    };
    stage.listen("keydown", (event) => this.press(event));
    stage.listen("pointerdown", () => (this.byPointer = true), { capture: true });
    stage.listen("keyup", ({ key }) => key === "Tab" && (this.byPointer = false));
    stage.root.addEventListener("change", () => this.takeKeysBack());
    ui.transport.addEventListener("click", () => stage.say(""), { capture: true });
    this.listenToCurve(stage.plots.objective);
  }

  /** A list chosen from with the mouse keeps the focus, and would swallow Space and the arrows. */
  takeKeysBack() {
    const focused = document.activeElement;
    if (this.stage.mode.inNotebook && !this.stage.root.contains(focused)) return;
    if (this.byPointer && focused.matches("select, [role=combobox]:not([aria-expanded=true])"))
      focused.blur();
  }

  adopt() {
    this.takeKeysBack();
  }

  press(event) {
    const { stage } = this;
    const { target } = event;
    if (!stage.run || !stage.root.isConnected || event.defaultPrevented || event.altKey) return;
    if (stage.mode.inNotebook && !stage.root.contains(target)) return;
    // A clicker must work wherever the last click left the focus.
    const isClicker = stage.mode.presenting && event.key.startsWith("Page");
    if (target.closest(isClicker ? "[role=listbox]" : TAKES_KEYS)) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (event.ctrlKey || event.metaKey) {
      if (key === "z" || key === "y") stage.ui[key === "y" || event.shiftKey ? "redo" : "undo"].click();
      return;
    }
    // Space presses a button reached by keyboard, but not one that a click left in focus.
    const pressable = target.matches("button:not(.pc-handle), summary, input") && !this.byPointer;
    if (!(key === " " && pressable)) this.obeyKey(key, event);
  }

  /** A lesson answers only the keys of the buttons that it shows. */
  obeyKey(key, event) {
    const { ui, mode } = this.stage;
    if (!this.keys[key] || (mode.isLesson && !ui[BUTTONS[key]]?.offsetParent)) return;
    event.preventDefault();
    this.keys[key](event);
  }

  /** A turn that the user asks for is one that Undo takes back. */
  takeTurn(goal) {
    const { stage } = this;
    if (stage.hasServer && !stage.player.goal) stage.command("mark");
    stage.player.forward(goal);
  }

  embeddingStep() {
    const { player } = this.stage;
    if (!isSolved(player.node) && !player.atEnd) return this.takeTurn(isSolved);
    this.stage.say(
      "The embedding is already learned for these code words. Move the words next, or drag one yourself.",
    );
  }

  codeStep() {
    const { stage } = this;
    const { player, run } = stage;
    const { node } = player;
    const isCode = ({ kind }) => kind === "code";
    const next = player.branch.path[player.index + 1];
    // Where only the rescaling will move the words, that is the step to show.
    const isPassedOver = (step) => isCode(step) && run.setup.rescales && !node.pins.length && !hasMoved(step);
    const showsTheMove = (step) => (isCode(step) ? !isPassedOver(step) : isPassedOver(step.parent));
    if (!run.setup.learnCode)
      stage.say("The code words are held fixed. Turn on “Learn the code” under More.");
    else if (node.pins.length === node.code.length)
      stage.say("Every word is pinned. Unpin one to let it move.");
    else if (!node.fields.length || node.reason === "collapsed")
      stage.say(
        "Learn the embedding first. While all points sit on one spot, the words would only shrink to nothing.",
      );
    else if (["code", "rescaled"].includes(node.kind))
      stage.say("The words are already in the best places for this f. Learn the embedding next.");
    else if (next ? isCode(next) : isSolved(node) && node.evidence && !player.atEnd)
      this.takeTurn(showsTheMove);
    else if (stage.hasServer) stage.command("code step");
    else player.forward(isCode);
  }

  switchTo(branch, index) {
    const { player } = this.stage;
    player.pause();
    player.enter(branch);
    player.jump(index);
    this.stage.report();
  }

  listenToCurve(plot) {
    const { stage } = this;
    /** The step of a curve that is nearest to the pointer, and how many pixels above or below it. */
    const nearestOn = ({ branch, places }, event) => {
      const [[place], [, top]] = [plot.pointOf(event), plot.pixelOf(event)];
      const gaps = places.map((other) => Math.abs(other - place));
      const index = gaps.indexOf(Math.min(...gaps));
      const height = stage.pictures.objective.heightOf(branch.path[index].total);
      const isBeyond = plot.scale.x(place) > plot.scale.x(places.at(-1)) + 8;
      return { branch, index, gap: isBeyond ? Infinity : Math.abs(plot.scale.y(height) - top) };
    };
    const onOwn = (event) =>
      nearestOn(
        stage.pictures.objective.curves.find(({ branch }) => branch.id === stage.player.branch.id),
        event,
      );
    const scrub = (event) => stage.player.jump(onOwn(event).index);
    onDrag(plot.area, {
      start: (event) => {
        const others = stage.pictures.objective.curves.map((curve) => nearestOn(curve, event));
        const nearest = others.reduce((best, next) => (next.gap < best.gap - 2 ? next : best), onOwn(event));
        if (nearest.branch.id !== stage.player.branch.id && nearest.gap < 6)
          this.switchTo(nearest.branch, nearest.index);
        else scrub(event);
      },
      // A click glides to its step. Under a moving hand, the pictures follow at once.
      move: (event) => {
        if (!stage.handBusy) stage.grab();
        scrub(event);
      },
      end: () => stage.letGo(),
    });
    Object.assign(plot.area, { tabIndex: 0, role: "slider", ariaLabel: "Step", ariaValueMin: 0 });
    plot.area.addEventListener("keydown", (event) => {
      if (!event.ctrlKey && !event.metaKey) this.obeyKey(event.key, event);
    });
  }

  draw(frame) {
    const { node } = frame;
    const { ui, player, run, plots, canUndo, canRedo, canRefine, mode } = this.stage;
    ui.undo.hidden = !canUndo;
    ui.redo.hidden = !canRedo;
    setText(ui.play, player.busy ? "Pause" : "Play");
    ui.play.classList.toggle("pc-playing", player.busy);
    const turn = node.kind === "stopped" ? null : turnOf(node);
    ui.embeddingStep.ariaCurrent = turn === "embedding" || turn === "joint" ? "step" : null;
    ui.codeStep.ariaCurrent = turn === "code" || turn === "joint" ? "step" : null;
    const hasStalled = isStalled(frame);
    this.hasPlayed ||= player.playing || node.kind === "stopped";
    ui.playHint.hidden = this.hasPlayed || mode.isLesson || mode.presenting || !isPoorStart(frame);
    ui.refine.classList.toggle(
      "pc-primary",
      hasStalled && frame.training.wrong > 0.05 * frame.training.count,
    );
    ui.refine.hidden = !canRefine || !(hasStalled || mode.isLesson || !ui.maths.hidden);
    ui.reset.disabled = ui.back.disabled = player.index === 0 && !player.busy;
    ui.next.disabled = ui.run.disabled = player.atEnd;
    ui.play.disabled =
      ui.embeddingStep.disabled =
      ui.codeStep.disabled =
      ui.refine.disabled =
        !run.setup.canLearn;
    ui.branches.hidden = run.branches.length < 2;
    const named = ({ id, label, path }, i) => [
      id,
      `${i + 1}. ${label}, ${path.at(-1).kind === "stopped" ? `J = ${fixed(path.at(-1).total)}` : "unfinished"}`,
    ];
    setOptions(ui.branches, run.branches.map(named), player.branch.id);
    Object.assign(plots.objective.area, {
      ariaValueNow: player.index,
      ariaValueMax: player.branch.path.length - 1,
    });
  }
}
