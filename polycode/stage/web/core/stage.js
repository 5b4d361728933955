// @ts-check
// The stage: holds what is on show, and draws it once a frame. part.js says what parts may do to it.

import { Camera } from "../drawing/camera.js";
import { prefersStillness, setText } from "./dom.js";
import { between, canGlide, Tween } from "./glide.js";
import { frameOf, travel } from "./model.js";
import { isSolved, Player } from "./player.js";
import { hasRivals, Run } from "./run.js";
import { View } from "./view.js";
import { readFields, readSetup } from "./wire.js";

/** @import { Command, GotoEvent, HeldStep, HeldWords, ModeMessage, Reply, Request, Until, Words } from "./messages.js" */
/** @import { Recording } from "./recording.js" */
/** @import { Frame, Layout, Look, Part, StageActions, StageView } from "./part.js" */

const GLIDE_MS = 450;
/** Until the host gives one. @type {ModeMessage} */
const PLAIN_MODE = {
  hidden: [],
  isLesson: false,
  presenting: false,
  resolves: true,
  showsMaths: false,
  inNotebook: false,
  look: null,
};

/** @implements {StageActions} */
export class Stage extends View {
  // These are set by the first reply and the first frame.
  /** @type {Run} */ run = /** @type {any} */ (undefined);
  /** @type {Camera} */ camera = /** @type {any} */ (undefined);
  /** @type {Frame} */ frame = /** @type {any} */ (undefined);
  /** @type {Frame} */ shown = /** @type {any} */ (undefined);
  mode = PLAIN_MODE;
  /** While a word is in hand, or the server has yet to hear of its move. @type {StageView["draft"]} */
  draft = null;
  handBusy = false;
  selected = 0;
  canUndo = false;
  canRedo = false;
  /** In order, with those that are on their way first. @type {Command[]} */ unanswered = [];
  isAsking = false;
  /** It stands in for the server, where there is none. @type {Recording | null} */ recording = null;

  /** @type {{ from: Frame, tween: Tween } | null} */ #glide = null;
  #mustAsk = false;
  /** The held words for which f needs no more solving. @type {Words | undefined} */ #followed;
  /** @type {unknown} */ #reported;
  /** @type {number | undefined} */ #firstId;
  /** @type {number | undefined} */ #messageTimer;
  /** @type {Promise<unknown>} */ #inbox = Promise.resolve();

  /**
   * @param {Element} parent
   * @param {((request: Request) => Promise<Reply>) | null} ask Without it, nothing can be solved anew.
   * @param {Layout} layout
   * @param {() => Promise<any>} [loadPlotly] Without it, there are no figures.
   */
  constructor(parent, ask, layout, loadPlotly) {
    super(parent, "stage", { ...layout, className: `pc-${layout.name}` });
    this.ask = ask;
    this.layout = layout;
    this.loadPlotly = loadPlotly;
    // Its controls would have nothing to act on.
    this.root.style.visibility = "hidden";
    /** @type {Look} */
    this.look = {
      show: layout.show,
      duals: true,
      bend: false,
      hover: null,
      shown: null,
      panel: layout.panel,
    };
    this.player = new Player(() => this.changed());
    // It would wait for ever for steps that nobody asks for, and keep the whole run in memory.
    this.retired.signal.addEventListener("abort", () => this.player.pause());
    /** @type {Record<string, Part>} */
    this.parts = {};
    for (const [name, Kind] of Object.entries(layout.parts)) this.parts[name] = new Kind(this);
  }

  get hasServer() {
    return Boolean(this.ask);
  }

  get canRefine() {
    return this.hasServer || Boolean(this.recording?.canRefine);
  }

  /** Whether f is learned while a word is still held. */
  get follows() {
    return this.hasServer && this.run.setup.follows && this.ui.resolve.checked;
  }

  /** @type {StageActions["listen"]} */
  listen(type, listener, options = {}) {
    document.addEventListener(type, listener, { ...options, signal: this.retired.signal });
  }

  /** @type {StageActions["setLook"]} */
  setLook(changes) {
    this.look = { ...this.look, ...changes };
    this.changed();
  }

  /** @type {StageActions["select"]} */
  select(label) {
    this.selected = label;
    this.changed();
  }

  /** @param {Words} [words] */
  grab(words) {
    this.player.pause();
    this.handBusy = true;
    this.camera.stop();
    this.setLook({ hover: null });
    if (!words) return;
    this.draft = { node: this.frame.node, ...this.draft, code: words };
  }

  letGo() {
    this.handBusy = false;
    this.changed();
  }

  /** @type {StageActions["command"]} */
  command(type, details = {}) {
    const { player } = this;
    player.pause();
    this.say("");
    if (!this.ask) return this.#doAlone(type);
    const node = (this.draft?.node ?? player.node).id;
    const solve = this.ui.resolve.checked;
    this.unanswered.push(
      /** @type {Command} */ ({ type, node, branch: player.branch.id, solve, ...details }),
    );
  }

  /**
   * With no server, moved words stay a draft over the same f, until the cursor moves on.
   * @param {Command["type"]} type
   */
  #doAlone(type) {
    if (type === "undo") this.draft = null;
    else if (type === "refine" && this.canRefine) this.recording?.refine();
    else if (type !== "move") this.say("That needs the solver, which only the full polycode app has.");
  }

  report() {
    if (this.#reported !== this.#place()) this.refresh();
  }

  /** Ask the server for news, since its host may have changed the scene. */
  refresh() {
    this.#mustAsk = true;
    this.changed();
  }

  /** @type {StageActions["say"]} */
  say(text) {
    setText(this.ui.message, text);
    clearTimeout(this.#messageTimer);
    this.#messageTimer = setTimeout(() => setText(this.ui.message, ""), 4000 + 60 * text.length);
  }

  changed() {
    if (this.run) super.changed();
    queueMicrotask(() => {
      if (this.player.busy) this.recording?.release();
      this.#converse();
    });
  }

  /** One request is under way at a time, and each says what the last one brought. */
  async #converse() {
    const { ask, player } = this;
    // While the hand is busy the line is kept for it, so that its release is answered at once.
    const isFree = !this.handBusy && !this.retired.signal.aborted;
    const wants = isFree && (this.#mustAsk || (this.run && (player.wanted || this.#wantedRival())));
    if (!ask || this.isAsking || !(wants || this.unanswered.length || this.#held())) return;
    [this.isAsking, this.#mustAsk] = [true, false];
    const [request, began] = [this.#request(), performance.now()];
    try {
      const reply = await ask(request);
      player.lookAhead -= performance.now() - began;
      await this.#absorb(reply, request.commands.length);
      if (request.held) this.#follow(request.held, reply.held);
      // The reply may have moved the cursor, and a stage that is mounted anew resumes from there.
      this.report();
    } catch (error) {
      // Asking again would only fail again. Commands that were given meanwhile still get their turn.
      this.unanswered = this.unanswered.filter((command) => !request.commands.includes(command));
      [this.draft, player.lookAhead] = [null, 0];
      player.pause();
      if (request.rival) this.setLook({ rival: undefined });
      this.say(/** @type {Error} */ (error).message);
      reportError(error);
    }
    this.isAsking = false;
    this.changed();
  }

  /** The classic method on show, if it has yet to be fitted. */
  #wantedRival() {
    const { run, look } = this;
    return look.rival && hasRivals(run.setup) && !run.rivals.has(look.rival) ? look.rival : undefined;
  }

  /** @returns {HeldWords | undefined} The words in hand, if f has yet to be learned for them. */
  #held() {
    const { draft } = this;
    if (!draft || !this.handBusy || this.unanswered.length || this.retired.signal.aborted) return;
    if (this.follows && draft.code !== this.#followed) return { node: draft.node.id, words: draft.code };
  }

  /**
   * Decoding takes a frame or two, in which the server can already solve for the next words.
   * @param {HeldWords} asked
   * @param {HeldStep} [answer]
   */
  #follow(asked, answer) {
    if (!answer || answer.isSettled) this.#followed = asked.words;
    // Once the word is dropped, drawing this would only delay the answer to the drop.
    if (!answer || !this.handBusy) return;
    const { run } = this;
    this.#inbox = Promise.all([readFields(answer, run.setup), this.#inbox])
      .then(([fields]) => {
        if (run !== this.run || this.draft?.node.id !== asked.node) return;
        this.draft = { ...this.draft, solved: run.readAside(answer.step, fields) };
        this.changed();
      })
      .catch(reportError);
  }

  /**
   * For a stage with no server. Replies are decoded off the main thread, so they queue to stay in order.
   * @param {Reply} reply
   */
  receive(reply) {
    return (this.#inbox = this.#inbox.then(() => this.#absorb(reply)).catch(reportError));
  }

  /** @param {ModeMessage} mode */
  setMode(mode) {
    const isFirst = this.mode === PLAIN_MODE;
    this.mode = mode;
    for (const part of this.#allParts) part.setMode?.(mode, isFirst);
  }

  get #allParts() {
    return Object.values(this.parts);
  }

  /**
   * @param {Reply} reply
   * @param {number} answered How many commands it answers.
   */
  async #absorb(reply, answered = 0) {
    const { player } = this;
    const run = reply.setup ? new Run(reply.view, await readSetup(reply.setup)) : this.run;
    run.absorb(reply, await readFields(reply, run.setup));
    const isNew = run !== this.run;
    const progress = this.#progress();
    [this.run, this.canUndo, this.canRedo] = [run, reply.canUndo, reply.canRedo];
    if (player.branch) player.update(run.branch(player.branch.id));
    else player.enter(run.branch(reply.cursor.branch), reply.cursor.node);
    this.root.style.visibility = "";
    if (isNew) this.#adopt(run);
    // What was said of another run may no longer be true.
    if (isNew && !this.unanswered.length) this.say("");

    this.unanswered.splice(0, answered);
    for (const event of reply.events) {
      if (event.type === "message") this.say(event.text);
      for (const part of this.#allParts) part.obey?.(event);
      if (event.type === "goto") this.#goTo(event, progress);
    }
    if (!this.handBusy && !this.unanswered.length) {
      this.draft = null;
      for (const part of this.#allParts) part.settled?.();
    }
    this.changed();
  }

  /** @param {Run} run */
  #adopt({ setup, branches }) {
    const [first] = branches[0].path;
    // Renaming, slicing and undoing can return to the same run, and the view should not jump.
    if (this.camera && first.id === this.#firstId) Object.assign(this.camera, { setup });
    else this.camera = new Camera(setup, this.camera);
    // A word in hand stays in hand, but the f under it must be the new run's.
    const code = this.draft?.code;
    const fits = code && code.length === first.code.length && code[0].length === setup.length;
    this.draft = fits ? { node: first, code } : null;
    this.#firstId = first.id;
    this.selected = Math.min(this.selected, setup.classes.length - 1);
    this.setLook({ hover: null, learner: undefined });
    for (const part of this.#allParts) part.adopt?.(setup);
  }

  /**
   * How far a new run should go by itself, to show about as much as is on show now.
   * @returns {Until}
   */
  #progress() {
    const { player } = this;
    if (!player.branch || player.playing || !this.ui.resolve.checked) return "";
    if (player.atEnd && player.index > 0) return "stopped";
    return player.index > 0 || player.goal ? "embedding" : "";
  }

  /**
   * @param {GotoEvent} event
   * @param {Until} progress
   */
  #goTo(event, progress) {
    const { player } = this;
    const isPaced = event.pace && !prefersStillness() && !player.playing;
    player.enter(this.run.branch(event.branch), event.node);
    const until = event.until === "resume" ? progress : event.until;
    const isEnd = (/** @type {any} */ node) => node.kind === until || node.column === event.column;
    if (isPaced) player.play(/** @type {any} */ (event.pace), /** @type {any} */ (isEnd));
    else if (until) player.forward(until === "embedding" ? isSolved : isEnd);
  }

  #place() {
    return `${this.player.branch.id} ${this.player.node.id}`;
  }

  /** @returns {Request} */
  #request() {
    const { run, player } = this;
    const commands = [...this.unanswered];
    if (!run) return { commands, view: null, have: null, branch: null, node: null, solve: false };
    this.#reported = this.#place();
    const cursor = { branch: player.branch.id, node: player.node.id };
    const held = this.#held();
    const rival = held ? undefined : this.#wantedRival();
    return {
      commands,
      ...cursor,
      view: run.view,
      have: run.newest,
      solve: !held && player.wanted,
      held,
      rival,
    };
  }

  #takeFrame() {
    const { run, player } = this;
    if (!this.ask) {
      if (player.playing || player.node !== this.draft?.node) this.draft = null;
      this.canUndo = Boolean(this.draft);
    }
    const { draft } = this;
    const node = draft?.solved ?? draft?.node ?? player.node;
    const code = draft?.code ?? node.code;
    if (this.frame?.node === node && this.frame.code === code && this.frame.setup === run.setup) return;
    this.frame = frameOf(run.setup, node, code);
    const glides = !draft && !this.handBusy && canGlide(this.shown, this.frame);
    this.#glide = glides ? { from: this.shown, tween: new Tween(this.#glideTime()) } : null;
  }

  #glideTime() {
    const { player, shown, frame } = this;
    if (!player.playing) return GLIDE_MS * (1 + travel(shown.code, frame.code));
    return Math.max(Math.min(GLIDE_MS, 2 * player.beat), player.timeOf(shown.code, frame.code));
  }

  draw() {
    this.#takeFrame();
    const { frame, camera, player } = this;
    if (!this.handBusy && !this.draft)
      camera.follow(frame, player.branch.path.slice(player.index), this.plots.code);
    const share = this.#glide?.tween.share ?? 1;
    this.shown = this.#glide && share < 1 ? between(this.#glide.from, frame, share) : frame;
    if (camera.advance() || share < 1) this.changed();

    this.drawPlots((name, plot) => this.layout.plots[name].picture(this, plot, this.look));
    for (const part of this.#allParts) part.draw?.(frame);
  }
}
