// A canvas that shows one picture. Its sizes are in pixels before presenter mode enlarges them.

import { element, zoomOf } from "../core/dom.js";
import { clamp } from "../core/model.js";
import { axisMarks, pixelScale, scaleOf } from "./axes.js";
import { paint } from "./canvas.js";

export class Plot {
  width = 0;
  height = 0;
  zoom = 1;

  /** It fills as much of its container as it can, with a ratio of width to height between the `aspects`. */
  constructor(container, aspects = [0, Infinity]) {
    Object.assign(this, { container, aspects });
    this.canvas = element("canvas");
    this.area = element("div", { className: "pc-area" }, this.canvas);
    container.append(this.area);
    this.measure();
  }

  measure() {
    const { clientWidth, clientHeight } = this.container;
    const zoom = (this.zoom = zoomOf(this.container));
    this.isVisible = clientWidth > 20 && clientHeight > 20;
    if (!this.isVisible) return;
    const [width, height, [least, most]] = [clientWidth / zoom, clientHeight / zoom, this.aspects];
    this.width = Math.floor(Math.min(width, most * height));
    this.height = Math.floor(Math.min(height, width / least));
    Object.assign(this.area.style, { width: `${this.width * zoom}px`, height: `${this.height * zoom}px` });
  }

  /** @param {{ axes: object, marks: any[], overlay?: any[], caption: string }} picture The overlay is in pixels. */
  draw({ axes, marks, overlay = [], caption }, theme) {
    this.axes = axes;
    this.scale = scaleOf(axes, this);
    // It is an image only once it has something to tell.
    if (this.canvas.ariaLabel !== caption)
      Object.assign(this.canvas, { role: caption ? "img" : null, ariaLabel: caption });
    const above = { marks: [...axisMarks(axes, this, theme), ...overlay], scale: pixelScale(this) };
    paint(this.canvas, [{ marks, scale: this.scale }, above], theme, this.zoom);
  }

  /** Put an element of the plot's area at a point in data coordinates. */
  place(target, [x, y]) {
    const { scale, zoom } = this;
    // A plot that has never had room has not been drawn.
    if (!scale) return;
    Object.assign(target.style, { left: `${scale.x(x) * zoom}px`, top: `${scale.y(y) * zoom}px` });
  }

  /** The nearest point that lies at least `inset` within the axes. */
  within(point, inset) {
    const { low, high } = this.axes;
    return point.map((value, axis) => clamp(value, low[axis] + inset, high[axis] - inset));
  }

  /** Where a pointer event falls, in pixels from the plot area's top left corner. */
  pixelOf(event) {
    const { left, top } = this.area.getBoundingClientRect();
    return [(event.clientX - left) / this.zoom, (event.clientY - top) / this.zoom];
  }

  /** Where a pointer event falls, in data coordinates. */
  pointOf(event) {
    return this.pointAt(this.pixelOf(event));
  }

  /** @type {(pixel: number[]) => number[]} */
  pointAt([x, y]) {
    const { low, high } = this.axes;
    return [low[0] + (x / this.width) * (high[0] - low[0]), high[1] - (y / this.height) * (high[1] - low[1])];
  }
}
