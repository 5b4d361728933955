// How code space of any length is put on the screen: two orthonormal axes, and a window on them.

import { Tween } from "../core/glide.js";
import { clamp, dot, embed, plus, size, towards, unitAt } from "../core/model.js";

// k words on a ring can still be picked up one by one while the view is this / k times its radius.
const CROWDING = 50;
const MOVE_MS = 500;
const PLANE = [
  [1, 0],
  [0, 1],
];

/** A window is its centre, and half its width and height: [x, y, across, up]. */
export class Camera {
  /** The window of the camera `before` is where this one's first move starts. */
  constructor(setup, before) {
    Object.assign(this, { setup, yaw: 0.5, pitch: 0.4 });
    this.window = before?.setup.length === setup.length ? before.window : null;
    // Until the user zooms, the window follows the content.
    this.automatic = true;
  }

  /** Half the view's shorter side. */
  get radius() {
    return Math.max(this.window[2], this.window[3]);
  }

  /** Across, up and, at length 3, towards the eye. At length 1, up means nothing. */
  get axes() {
    const { length, codeAxes } = this.setup;
    if (length === 1) return [[1], [0]];
    if (length === 2) return PLANE;
    if (length > 3) return codeAxes;
    const [[cy, sy], [cp, sp]] = [unitAt(this.yaw), unitAt(this.pitch)];
    return [
      [-sy, cy, 0],
      [-sp * cy, -sp * sy, cp],
      [cp * cy, cp * sy, sp],
    ];
  }

  /** A view of this size that holds the window, with equal scales. */
  box({ width, height }, [x, y, across, up] = this.window ?? [0, 0, 1, 1]) {
    const pixel = 2 * Math.max(across / width, up / height);
    const half = [(pixel * width) / 2, (pixel * height) / 2];
    this.halfHeight = half[1];
    return { low: [x - half[0], y - half[1]], high: [x + half[0], y + half[1]], pixel };
  }

  /** At length 1 each class has a lane of its own, so that rows do not hide each other. */
  lane(c, jitter = 0) {
    if (this.setup.length > 1) return 0;
    return this.halfHeight * 0.9 * (1 - (2 * (c + 0.5 + jitter)) / this.setup.classes.length);
  }

  word(vector, c) {
    const [across, up] = this.axes;
    return [dot(across, vector), dot(up, vector) + this.lane(c)];
  }

  /** Project many points. With `labels`, they are spread within their classes' lanes. */
  points(flat, labels = null) {
    const { length } = this.setup;
    const [across, up] = this.axes;
    const xy = new Float64Array((2 * flat.length) / length);
    for (let i = 0; i < xy.length / 2; i++) {
      for (let axis = 0; axis < length; axis++) {
        xy[2 * i] += across[axis] * flat[i * length + axis];
        xy[2 * i + 1] += up[axis] * flat[i * length + axis];
      }
      if (labels) xy[2 * i + 1] += this.lane(labels[i], 0.7 * (((i * 0.618034) % 1) - 0.5));
    }
    return xy;
  }

  /** A word after a move on the screen. What the screen does not show of it stays the same. */
  moved(word, [dx, dy]) {
    const [across, up] = this.axes;
    return plus(plus(word, across, dx), up, dy);
  }

  turn(across, up = 0) {
    this.yaw += across;
    this.pitch = clamp(this.pitch + up, -Math.PI / 2, Math.PI / 2);
  }

  zoom(factor) {
    const [x, y, across, up] = this.move?.to ?? this.window;
    this.moveTo([x, y, across / factor, up / factor]);
    this.automatic = false;
  }

  /** Follow the content again. */
  fit() {
    Object.assign(this, { automatic: true, followed: null });
  }

  /**
   * Keep the content in view. While f grows, the window is that of its solution, so that the axes
   * hold still through an embedding step. `ahead` has the steps from the frame's own onwards.
   */
  follow(frame, ahead, area) {
    const isGrowing = (node) => ["start", "column", "reweighted", "joint"].includes(node.kind) && !node.edit;
    const startsEmpty = !frame.node.parent && !frame.node.fields.length;
    const solved = startsEmpty ? frame.node : (ahead.find((node) => !isGrowing(node)) ?? ahead.at(-1));
    if (this.followed?.solved === solved && this.followed.frame === frame) return;
    const [isFirst, isThere] = [!this.followed, solved === frame.node];
    const isKnown = this.followed?.solved === solved;
    const solvedRows = isKnown
      ? this.followed.solvedRows
      : embed(solved, "rows", frame.margins.length, this.setup.length);
    this.followed = { solved, solvedRows, frame };
    // On its way there, f can overshoot so far that the view must give way.
    const overshoots = !isThere && this.window && this.shareOutside(frame.rows, area) > 0.3;
    if (isKnown && !isThere && !overshoots) return;
    const wanted = this.windowAround([...frame.code, ...solved.code], overshoots ? frame.rows : solvedRows);
    if (!this.window) return (this.window = wanted);
    if (!this.automatic || !area.isVisible) return;
    const { low, high, pixel } = this.box(area, this.move?.to);
    // A word should stay where it was dropped, unless much would then be out of view.
    this.wasHeld &&= !["code", "rescaled", "stopped"].includes(solved.kind);
    const sticksOut = [0, 1].some((axis) => {
      const [middle, half] = [wanted[axis], (this.wasHeld ? 0.7 : 0.92) * wanted[axis + 2]];
      return middle - half < low[axis] || middle + half > high[axis];
    });
    if (isFirst || sticksOut || this.box(area, wanted).pixel < (this.wasHeld ? 0.55 : 0.72) * pixel)
      this.moveTo(wanted);
  }

  shareOutside(rows, area) {
    const [{ low, high }, xy] = [this.box(area, this.move?.to), this.points(rows)];
    const isOutside = (i) => [0, 1].some((axis) => xy[i + axis] < low[axis] || xy[i + axis] > high[axis]);
    let count = 0;
    for (let i = 0; i < xy.length; i += 2) if (isOutside(i)) count++;
    return (2 * count) / xy.length;
  }

  /** All the words, and nearly all rows, but not so many that the words would crowd. */
  windowAround(words, rows) {
    const { length, classes } = this.setup;
    const longest = Math.max(...words.map(size)) || 1;
    const [spots, xy] = [this.points(words.flat()), this.points(rows)];
    const reach = Math.min(CROWDING / classes.length, 8) * longest;
    const sides = [0, 1].map((axis) => {
      const along = (values) => values.filter((_, i) => i % 2 === axis).sort();
      const [ofWords, ofRows] = [along(spots), along(xy)];
      const trimmed = Math.floor(0.01 * ofRows.length);
      const low = Math.min(ofWords[0] - 0.3 * longest, Math.max(ofRows[trimmed] ?? 0, -reach));
      const high = Math.max(ofWords.at(-1) + 0.3 * longest, Math.min(ofRows.at(-1 - trimmed) ?? 0, reach));
      return [(low + high) / 2, 0.56 * (high - low)];
    });
    if (length === 1) return [sides[0][0], 0, sides[0][1], 0];
    // The bowl is centred on the origin, and the view can be turned about it.
    const radius = Math.max(1.35 * longest, ...sides.map(([middle, half]) => Math.abs(middle) + half));
    return length === 3 ? [0, 0, radius, radius] : [sides[0][0], sides[1][0], sides[0][1], sides[1][1]];
  }

  moveTo(to) {
    this.move = { from: this.window, to, tween: new Tween(MOVE_MS) };
  }

  /** Returns whether the window is still on its way. */
  advance() {
    if (!this.move) return false;
    const { from, to, tween } = this.move;
    const { share } = tween;
    this.window = towards(from, to, share);
    if (share === 1) this.move = null;
    return share < 1;
  }

  /** The hand has taken hold of something, which must stay under it. */
  stop() {
    this.wasHeld = true;
    this.move = null;
  }
}
