// A canvas that shows one picture. Its sizes are in pixels before presenter mode enlarges them.

import { element, zoomOf } from "../core/dom.js";
import { clamp } from "../core/model.js";
import { axisMarks, pixelScale, scaleOf } from "./axes.js";
import { paint } from "./canvas.js";

/** The largest size within the room whose ratio of width to height lies between the `aspects`. */
export const sizeWithin = ({ width, height }, [least, most] = [0, Infinity]) => ({
  width: Math.floor(Math.min(width, most * height)),
  height: Math.floor(Math.min(height, width / least)),
});

/** What a picture draws, bottom first: its marks on its axes, and the rest in pixels. */
export const layersOf = ({ axes, marks, overlay = [] }, size, theme) => [
  { marks, scale: scaleOf(axes, size) },
  { marks: [...axisMarks(axes, size, theme), ...overlay], scale: pixelScale(size) },
];

export class Plot {
  width = 0;
  height = 0;

  /** @param {number[]} [aspects] */
  constructor(container, aspects) {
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
    Object.assign(this, sizeWithin({ width: clientWidth / zoom, height: clientHeight / zoom }, this.aspects));
    Object.assign(this.area.style, { width: `${this.width * zoom}px`, height: `${this.height * zoom}px` });
  }

  draw(picture, theme) {
    const layers = layersOf(picture, this, theme);
    [this.axes, this.scale] = [picture.axes, layers[0].scale];
    // It is an image only once it has something to tell.
    if (this.canvas.ariaLabel !== picture.caption)
      Object.assign(this.canvas, { role: picture.caption ? "img" : null, ariaLabel: picture.caption });
    paint(this.canvas, layers, theme, this.zoom);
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
    const [x, y] = this.pixelOf(event);
    const { low, high } = this.axes;
    return [low[0] + (x / this.width) * (high[0] - low[0]), high[1] - (y / this.height) * (high[1] - low[1])];
  }
}
