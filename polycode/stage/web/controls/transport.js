// Buttons, keys and the timeline that move the cursor.

import { fixed, onDrag, setOptions, setText } from "../core/dom.js";
import { gapOf, leastOf } from "../core/model.js";
import { isSolved, STOPS } from "../core/player.js";
import { STEP_COLOURS } from "../drawing/palette.js";
import { isPoorStart, isStalled } from "../pictures/story.js";
import { turnOf } from "../pictures/timeline.js";

const TAKES_KEYS =
  "input:not([type=checkbox]), select, textarea, [role=slider], [role=listbox], [role=dialog]:not(.pc-tour), dialog, [role=tab]";

const hasMoved = ({ code, parent }) => code.some((word, c) => gapOf(word, parent.code[c]) > 0.005);

export class Transport {
  constructor(stage) {
    this.stage = stage;
    const { ui, player } = stage;
    for (const [turn, colour] of Object.entries(STEP_COLOURS))
      stage.root.style.setProperty(`--${turn}`, colour);
    const byTurn = ({ key, shiftKey }) => (key && shiftKey ? STOPS["half-step"] : undefined);
    const byRound = () => (stage.mode.presenting ? undefined : STOPS.round);
    // What each key does, and the button that does the same.
    this.keys = {
      " ": [() => (player.busy ? player.pause() : player.play()), ui.play],
      ArrowLeft: [(event) => player.back(byTurn(event)), ui.back],
      ArrowRight: [(event) => player.forward(byTurn(event)), ui.next],
      // These two are what a clicker sends.
      PageUp: [() => player.back(byRound())],
      PageDown: [() => player.forward(byRound())],
      Home: [() => player.jump(0), ui.reset],
      End: [() => player.forward(() => false), ui.run],
      e: [() => this.embeddingStep(), ui.embeddingStep],
      c: [() => this.codeStep(), ui.codeStep],
      j: [() => ui.refine.disabled || stage.command("refine"), ui.refine],
      s: [() => stage.hasServer && ui.scramble && stage.command("scramble"), ui.scramble],
    };
    for (const [act, button] of Object.values(this.keys)) button?.addEventListener("click", act);
    ui.undo.onclick = () => stage.command("undo");
    ui.redo.onclick = () => stage.command("redo");
    ui.speed.onchange = () => player.configure({ stepsPerSecond: Number(ui.speed.value) });
    ui.stride.onchange = () => player.configure({ stride: ui.stride.value });
    ui.branches.onchange = () => this.switchTo(stage.run.branch(Number(ui.branches.value)), Infinity);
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
    const [act, button] = this.keys[key] ?? [];
    if (!act || (this.stage.mode.isLesson && !button?.offsetParent)) return;
    event.preventDefault();
    act(event);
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
      const index = leastOf(places.keys(), (i) => Math.abs(places[i] - place));
      const height = stage.pictures.objective.heightOf(branch.path[index].total);
      const isBeyond = plot.scale.x(place) > plot.scale.x(places.at(-1)) + 8;
      return { branch, index, gap: isBeyond ? Infinity : Math.abs(plot.scale.y(height) - top) };
    };
    const isOwn = ({ branch }) => branch.id === stage.player.branch.id;
    const onOwn = (event) => nearestOn(stage.pictures.objective.curves.find(isOwn), event);
    const scrub = (event) => stage.player.jump(onOwn(event).index);
    onDrag(plot.area, {
      start: (event) => {
        const others = stage.pictures.objective.curves.map((curve) => nearestOn(curve, event));
        const nearest = others.reduce((best, next) => (next.gap < best.gap - 2 ? next : best), onOwn(event));
        if (!isOwn(nearest) && nearest.gap < 6) this.switchTo(nearest.branch, nearest.index);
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
    // The list of branches or the maths would push the readouts under the hint.
    const isExploring = run.branches.length > 1 || !ui.maths.hidden;
    ui.playHint.hidden =
      this.hasPlayed || isExploring || mode.isLesson || mode.presenting || !isPoorStart(frame);
    const isPoor = frame.training.wrong > 0.05 * frame.training.count;
    ui.refine.classList.toggle("pc-primary", hasStalled && isPoor);
    ui.refine.hidden = !canRefine || !(hasStalled || mode.isLesson || !ui.maths.hidden);
    ui.reset.disabled = ui.back.disabled = player.index === 0 && !player.busy;
    ui.next.disabled = ui.run.disabled = player.atEnd;
    for (const part of ["play", "embeddingStep", "codeStep", "refine"])
      ui[part].disabled = !run.setup.canLearn;
    ui.branches.hidden = run.branches.length < 2;
    const named = ({ id, label, path }, i) => [
      id,
      `${i + 1}. ${label}, ${path.at(-1).kind === "stopped" ? `ends at J = ${fixed(path.at(-1).total)}` : "unfinished"}`,
    ];
    setOptions(ui.branches, run.branches.map(named), player.branch.id);
    plots.objective.area.ariaValueNow = player.index;
    plots.objective.area.ariaValueMax = player.branch.path.length - 1;
  }
}
