// The stage: holds what is on show, draws it once a frame, and lets its parts change it.

import { Camera } from "./camera.js";
import { Channel } from "./channel.js";
import { codePicture } from "./code-picture.js";
import { element, fillWindow, setText, themeOf } from "./dom.js";
import { Files } from "./files.js";
import { Hover } from "./hover.js";
import { Manner } from "./manner.js";
import { missing } from "./missing-layout.js";
import { frameOf } from "./model.js";
import { objectivePicture } from "./objective-picture.js";
import { isSolved, Player } from "./player.js";
import { playground } from "./playground-layout.js";
import { Plot } from "./plot.js";
import { Readouts } from "./readouts.js";
import { Run } from "./run.js";
import { Transport } from "./transport.js";
import { Views } from "./views.js";
import { readFields, readSetup } from "./wire.js";
import { Words } from "./words.js";

// A layout gives the markup, the plots, and the parts and pictures beyond those of every stage.
const LAYOUTS = { playground, missing };
const PARTS = {
  manner: Manner,
  files: Files,
  transport: Transport,
  views: Views,
  words: Words,
  hover: Hover,
  readouts: Readouts,
};

export class Stage {
  /** Without `send` there is no server: the run can be played but not edited. */
  constructor(parent, send, layoutName) {
    const layout = (this.layout = LAYOUTS[layoutName]);
    this.retired = new AbortController();
    this.root = element("div", {
      className: `pc-stage pc-${layoutName}`,
      innerHTML: layout.markup,
      stage: this,
    });
    parent.append(this.root);
    fillWindow(this.root, this.retired.signal);
    this.ui = Object.fromEntries(
      [...this.root.querySelectorAll("[data-part]")].map((part) => [part.dataset.part, part]),
    );
    this.plots = Object.fromEntries(
      Object.entries(layout.plots).map(([name, aspect]) => [name, new Plot(this.ui[name], aspect)]),
    );
    this.theme = themeOf(this.root);
    this.look = { show: layout.show, duals: true, bend: false, hover: null, shown: null };
    this.selected = 0;
    this.seen = 0;
    // While a word is in hand, or the server has yet to hear of its move: { node, code }.
    this.draft = null;
    this.handBusy = false;
    this.player = new Player(() => this.changed());
    this.channel =
      send &&
      new Channel(
        send,
        () => this.describe(),
        () => this.root.isConnected,
      );
    this.inbox = Promise.resolve();
    this.parts = Object.fromEntries(
      Object.entries({ ...PARTS, ...layout.parts }).map(([name, Part]) => [name, new Part(this)]),
    );

    const resizes = new ResizeObserver(() => {
      for (const plot of Object.values(this.plots)) plot.measure();
      this.changed();
    });
    for (const plot of Object.values(this.plots)) resizes.observe(plot.container);
    this.root.addEventListener("transitionend", () => {
      this.theme = themeOf(this.root);
      this.changed();
    });
  }

  /** Listen on the whole page, until this stage is retired. */
  listen(type, listener, options = {}) {
    document.addEventListener(type, listener, { ...options, signal: this.retired.signal });
  }

  /** Call a method on every part that has it. */
  tell(method, argument) {
    for (const part of Object.values(this.parts)) part[method]?.(argument);
  }

  /** Replies are decoded off the main thread, so they queue to stay in order. */
  receive(reply, send) {
    if (send) this.channel.send = send;
    if (reply.manner) this.tell("behave", reply.manner);
    return (this.inbox = this.inbox.then(() => this.absorb(reply)).catch(reportError));
  }

  usePlotly(plotly) {
    this.plotly = plotly;
    this.changed();
  }

  async absorb(reply) {
    const { player, channel } = this;
    // After a restart the server knows nothing of this tab, and counts from 0 again.
    if (reply.session !== this.session) {
      Object.assign(this, { session: reply.session, seen: 0, stale: true });
      channel?.forget();
    }
    let { run } = this;
    if (reply.setup && (this.stale || reply.view !== run.view))
      run = new Run(reply.view, await readSetup(reply.setup));
    if (run?.view !== reply.view || (this.stale && !reply.setup)) return channel.post();
    const fields = await readFields(reply, run.setup);

    run.absorb(reply, fields);
    const isNew = run !== this.run;
    const progress = this.progress();
    Object.assign(this, { run, stale: false, canUndo: reply.canUndo, canRedo: reply.canRedo });
    if (player.branch) player.update(run.branch(player.branch.id));
    else player.enter(run.branch(reply.cursor.branch), reply.cursor.node);
    if (isNew) this.adopt(run);
    const spent = channel?.settle(reply) ?? 0;
    player.lookAhead -= spent;
    for (const event of reply.events.filter(({ id }) => id > this.seen)) {
      this.seen = event.id;
      this.obey(event, progress);
    }
    if (!this.handBusy && !channel?.commands.length) {
      this.draft = null;
      this.tell("settled");
    }
    this.mustReport ||= reply.events.length > 0 || Boolean(reply.setup);
    this.changed();
  }

  adopt({ setup, branches }) {
    const [first] = branches[0].path;
    // Renaming, slicing and undoing can return to the same run, and the view should not jump.
    if (this.camera && first.id === this.firstId) this.camera.setup = setup;
    else this.camera = new Camera(setup, first.code);
    // A word in hand stays in hand, but the f under it must be the new run's.
    const code = this.draft?.code;
    const fits = code?.length === first.code.length && code[0].length === setup.length;
    this.draft = fits ? { node: first, code } : null;
    this.firstId = first.id;
    this.selected = Math.min(this.selected, setup.classes.length - 1);
    this.look.hover = null;
    this.tell("adopt", setup);
  }

  /** How far a new run should go by itself, to show about as much as is on show now. */
  progress() {
    const { player } = this;
    if (!player.branch || player.playing || !this.ui.resolve.checked) return "";
    if (player.atEnd && player.index > 0) return "stopped";
    return player.index > 0 || player.goal ? "embedding" : "";
  }

  obey(event, progress) {
    const { player } = this;
    if (event.type === "message") this.say(event.text);
    this.tell("obey", event);
    if (event.type !== "goto") return;
    const animates = !matchMedia("(prefers-reduced-motion)").matches;
    const isPaced = event.pace && animates && !player.playing;
    player.enter(this.run.branch(event.branch), event.node);
    const until = event.until === "resume" ? progress : event.until;
    const isEnd = (node) => node.kind === until || node.column === event.column;
    if (isPaced) player.play(event.pace, isEnd);
    else if (until) player.forward(until === "embedding" ? isSolved : isEnd);
    if (event.play && animates) player.play();
  }

  describe() {
    const { run, player, seen, session } = this;
    this.mustReport = false;
    if (!run || this.stale)
      return { view: null, have: null, branch: null, node: null, solve: false, seen, session };
    this.reported = player.node;
    return {
      view: run.view,
      have: run.newest,
      branch: player.branch.id,
      node: player.node.id,
      solve: player.wanted,
      seen,
      session,
    };
  }

  /** Ask the server for an edit at the step on show. */
  command(type, details = {}) {
    const { player } = this;
    player.pause();
    this.say("");
    const node = (this.draft?.node ?? player.node).id;
    this.channel?.command({
      type,
      node,
      branch: player.branch.id,
      solve: this.ui.resolve.checked,
      ...details,
    });
  }

  say(text) {
    setText(this.ui.message, text);
    clearTimeout(this.messageTimer);
    this.messageTimer = setTimeout(() => setText(this.ui.message, ""), 4000 + 60 * text.length);
  }

  changed() {
    if (!this.run) return;
    this.pending ??= requestAnimationFrame(() => this.draw());
    // While the hand is busy the line is kept free, so that its release is answered at once.
    queueMicrotask(() => {
      const { channel } = this;
      // Until Plotly has started, the solver would only compete with it for the processor.
      if (!channel || channel.waiting || !this.plotly) return;
      if (channel.commands.length || (!this.handBusy && (this.player.wanted || this.mustReport)))
        channel.post();
    });
  }

  /** The axes hold still, unless that would lose a word, or most rows after a jump to a solution. */
  keepInView() {
    const { camera, frame, player } = this;
    const { high } = camera.box(this.plots.code);
    const outside = (value, i) => Math.abs(value) > high[i % 2];
    const lostWord = frame.code.some((word, c) => camera.word(word, c).some(outside));
    const lostRows = () => camera.points(frame.rows).filter(outside).length > 0.3 * frame.margins.length;
    const opensFitted = !frame.node.parent && frame.node.fields.length > 0;
    const arrived =
      camera.automatic &&
      (opensFitted || (player.arrived && frame.node.reason) || (this.parts.manner.isLesson && player.atEnd));
    if (!this.handBusy && (lostWord || (arrived && (this.layout.fitsOnArrival || lostRows()))))
      camera.fit(frame, true);
  }

  draw() {
    this.pending = null;
    const { run, player, draft, look, theme, plots, camera } = this;
    const node = draft?.node ?? player.node;
    const code = draft?.code ?? node.code;
    if (this.frame?.node !== node || this.frame.code !== code) {
      this.frame = frameOf(run.setup, node, code);
      this.keepInView();
    }
    const { frame } = this;
    this.pictures = {
      ...this.layout.pictures(this),
      code: codePicture(frame, camera, plots.code, look, theme),
      objective: objectivePicture(run, player, frame, theme),
    };
    for (const [name, picture] of Object.entries(this.pictures))
      plots[name].draw(picture, theme, this.plotly);
    this.tell("draw", frame);
  }
}
