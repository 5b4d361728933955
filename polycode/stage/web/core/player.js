// The cursor on a branch: stepping, playing, and waiting for steps that are not solved yet.

import { clamp, travel } from "./model.js";

const LOOK_AHEAD_MS = 2500;
// A word that crosses the picture takes this many beats, so that the eye can follow it.
const CROSSING_BEATS = 18;

export const isSolved = (node) => node.kind === "embedding";

/** Where a move of each size comes to rest. */
export const STOPS = {
  column: () => true,
  "half-step": (node) => !["column", "reweighted", "joint"].includes(node.kind),
  round: (node) => ["start", "embedding", "stopped"].includes(node.kind),
};

export class Player {
  constructor(changed) {
    this.changed = changed;
    this.index = 0;
    this.playing = false;
    this.goal = null;
    this.stride = "column";
    this.stepsPerSecond = 6;
    this.lookAhead = 0;
    this.headStart = LOOK_AHEAD_MS;
  }

  get node() {
    return this.branch.path[this.index];
  }

  get busy() {
    return this.playing || this.goal !== null;
  }

  get atTip() {
    return this.index === this.branch.path.length - 1;
  }

  get atEnd() {
    return this.atTip && this.branch.done;
  }

  /** In milliseconds. */
  get beat() {
    return 1000 / this.stepsPerSecond;
  }

  /** How long the words take from one code to another, while it plays. */
  timeOf(from, to) {
    return CROSSING_BEATS * this.beat * travel(from, to);
  }

  /** What to ask of the solver. A little is solved in advance, so that Play starts at once. */
  get wanted() {
    if (this.branch.done) return false;
    if (this.goal === isSolved) return "embedding";
    if (this.goal) return true;
    return this.playing || this.lookAhead > 0 ? "ahead" : false;
  }

  /** Any of `stride`, `stepsPerSecond` and `headStart`. */
  configure(pacing) {
    Object.assign(this, pacing);
    this.changed();
  }

  /** Put the cursor on the given step if it lies on the branch, else at the start. */
  place(branch, nodeId) {
    const found = branch.path.findIndex((node) => node.id === nodeId);
    this.branch = branch;
    this.index = Math.max(found, 0);
  }

  /** Move to another branch. */
  enter(branch, nodeId) {
    this.place(branch, nodeId);
    this.goal = null;
    this.lookAhead = this.headStart;
  }

  /** The branch has grown. */
  update(branch) {
    this.place(branch, this.node.id);
    if (this.goal) this.seek(this.goal);
  }

  /** Go forward to the next step that meets the goal, following the solver until there is one. */
  seek(goal) {
    const { path, done } = this.branch;
    const found = path.findIndex((node, index) => index > this.index && goal(node));
    this.index = found < 0 ? path.length - 1 : found;
    this.goal = found < 0 && !done ? goal : null;
    this.changed();
  }

  forward(goal = STOPS[this.stride]) {
    this.pause();
    this.lookAhead = LOOK_AHEAD_MS;
    this.seek(goal);
  }

  back(stop = STOPS[this.stride]) {
    this.jump(this.branch.path.findLastIndex((node, index) => index < this.index && stop(node)));
  }

  jump(index) {
    this.pause();
    this.index = clamp(index, 0, this.branch.path.length - 1);
  }

  /** By the chosen stride and to the end, unless a `pace` and a last step are given. */
  play(pace = null, isLast = () => false) {
    Object.assign(this, { pace, isLast });
    const isAgain = this.atEnd;
    if (isAgain) this.index = 0;
    this.playing = true;
    this.tick(isAgain ? 4 * this.beat : 0);
    this.changed();
  }

  pause() {
    clearTimeout(this.timer);
    if (this.busy) this.lookAhead = 0;
    this.playing = false;
    this.goal = null;
    this.changed();
  }

  tick(wait) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      const before = this.node;
      if (!this.goal && !this.isLast(before)) this.seek(STOPS[this.pace ?? this.stride]);
      if (this.atEnd || this.isLast(this.node)) this.pause();
      else this.tick(Math.max(beatsOf(this.node) * this.beat, this.timeOf(before.code, this.node.code)));
    }, wait);
  }
}

/** The steps between columns are few and change the most. Most passes of joint descent only polish. */
function beatsOf(node) {
  if (node.kind === "joint" && node.parent.total - node.total < 0.005 * node.total) return 0.25;
  return STOPS["half-step"](node) ? 4 : 1;
}
