// A Plotly chart with a canvas over its plot area. Plotly draws what seldom changes.
// We set the chart's size, margins and ranges ourselves, so we know where every point falls.

import { paint } from "./canvas.js";
import { element, zoomOf } from "../core/dom.js";
import { axis, plainLayout } from "./figure.js";

const MARGIN = { l: 46, r: 8, t: 3, b: 35 };

export class Plot {
  /** With `aspect`, the plot area keeps that ratio of width to height. */
  constructor(container, aspect = null) {
    Object.assign(this, { container, aspect });
    this.chart = element("div", { className: "pc-chart" });
    this.canvas = element("canvas", { role: "img" });
    this.area = element("div", { className: "pc-area" }, this.canvas);
    container.append(this.chart, this.area);
    this.measure();
  }

  measure() {
    const room = [
      this.container.clientWidth - MARGIN.l - MARGIN.r,
      this.container.clientHeight - MARGIN.t - MARGIN.b,
    ];
    let [width, height] = room.map((side) => Math.max(side, 40));
    if (this.aspect)
      [width, height] = [Math.min(width, height * this.aspect), Math.min(height, width / this.aspect)];
    [this.width, this.height] = [Math.floor(width), Math.floor(height)];
    Object.assign(this.area.style, {
      left: `${MARGIN.l}px`,
      top: `${MARGIN.t}px`,
      width: `${this.width}px`,
      height: `${this.height}px`,
    });
  }

  /** `traces` is called only when `version` or the axes change. */
  draw({ axes, marks, caption, traces = () => [], version = "" }, theme, plotly) {
    const { width, height } = this;
    const { low, high } = (this.axes = axes);
    const key = JSON.stringify([axes, width, height, theme, version]);
    if (plotly && key !== this.key) {
      this.key = key;
      const layout = {
        ...plainLayout(theme),
        width: width + MARGIN.l + MARGIN.r,
        height: height + MARGIN.t + MARGIN.b,
        margin: { ...MARGIN, autoexpand: false },
        xaxis: axis(axes, 0, theme),
        yaxis: axis(axes, 1, theme),
      };
      plotly.react(this.chart, traces(), layout, { staticPlot: true, showSendToCloud: false });
    }
    const [perX, perY] = [width / (high[0] - low[0]), height / (high[1] - low[1])];
    this.scale = {
      width,
      height,
      x: (value) => (value - low[0]) * perX,
      y: (value) => (high[1] - value) * perY,
    };
    this.canvas.ariaLabel = caption;
    paint(this.canvas, marks, this.scale, theme);
  }

  /** Where a pointer event falls, in pixels from the plot area's top left corner. */
  pixelOf(event) {
    const { left, top } = this.area.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top].map((length) => length / zoomOf(this.area));
  }

  /** Where a pointer event falls, in data coordinates. */
  pointOf(event) {
    const [x, y] = this.pixelOf(event);
    const { low, high } = this.axes;
    return [low[0] + (x / this.width) * (high[0] - low[0]), high[1] - (y / this.height) * (high[1] - low[1])];
  }
}
