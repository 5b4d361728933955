// How code space of any length is put on the screen: two orthonormal axes and a radius.

import { dot, size } from "../core/model.js";

// k words on a ring can still be picked up one by one while the view is this / k times its radius.
const CROWDING = 55;

export class Camera {
  constructor(setup, code) {
    Object.assign(this, { setup, yaw: 0.5, pitch: 0.4 });
    // Until the user takes over, the view may be fitted whenever a long jump has ended.
    this.automatic = true;
    // Many words need a long f to reach margin 1, but they also need room to be picked up.
    const k = code.length;
    const room = Math.min(Math.max(2.6, 0.6 * k), CROWDING / k);
    this.radius = room * (Math.max(...code.map((word) => size(this.points(word)))) || 1);
  }

  /** Across, up and, at length 3, towards the eye. At length 1, up means nothing. */
  get axes() {
    const { length, codeAxes } = this.setup;
    if (length === 1) return [[1], [0]];
    if (length === 2)
      return [
        [1, 0],
        [0, 1],
      ];
    if (length > 3) return codeAxes;
    const [cy, sy, cp, sp] = [
      Math.cos(this.yaw),
      Math.sin(this.yaw),
      Math.cos(this.pitch),
      Math.sin(this.pitch),
    ];
    return [
      [-sy, cy, 0],
      [-sp * cy, -sp * sy, cp],
      [cp * cy, cp * sy, sp],
    ];
  }

  /** The view, with the radius along the shorter side and equal scales. */
  box({ width, height }) {
    const pixel = (2 * this.radius) / (this.setup.length === 1 ? width : Math.min(width, height));
    const high = [(pixel * width) / 2, (pixel * height) / 2];
    this.halfHeight = high[1];
    return { low: high.map((value) => -value), high, pixel };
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
    return word.map((value, axis) => value + dx * across[axis] + dy * up[axis]);
  }

  turn(across, up = 0) {
    this.yaw += across;
    this.pitch = Math.min(Math.max(this.pitch + up, -Math.PI / 2), Math.PI / 2);
  }

  zoom(factor) {
    this.radius /= factor;
    this.automatic = false;
  }

  /** Zoom to all words and nearly all rows. With `forHand`, not so far that the words crowd. */
  fit({ code, rows }, forHand = false) {
    const reach = this.points(rows).map(Math.abs).sort();
    const longest = Math.max(...code.map(size));
    const most = reach[Math.floor(0.99 * reach.length)] ?? 0;
    const wanted = Math.min(1.05 * (reach.at(-1) ?? 0), 1.4 * most);
    this.radius = Math.max(
      1.4 * longest,
      Math.min(wanted, forHand ? (CROWDING / code.length) * longest : Infinity),
      1e-3,
    );
  }
}
