// Paints marks on a canvas. Plotly's own traces are too slow to redraw for each move of the hand.

import { zoomOf } from "../core/dom.js";

const regular = (sides, radius, turn) =>
  Array.from({ length: sides }, (_, i) => {
    const angle = 2 * Math.PI * (turn + i / sides);
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });

/** Outlines of the Plotly markers in use, for a size of 2. */
export const SHAPES = {
  circle: regular(32, 1, 0),
  square: regular(4, 1.3, 1 / 8),
  diamond: regular(4, 1.3, 0),
  "triangle-up": regular(3, 1.35, 0),
  "triangle-down": regular(3, 1.35, 1 / 2),
  pentagon: regular(5, 1.12, 0),
  cross: [
    [1, 1],
    [1, -1],
    [-1, -1],
    [-1, 1],
  ].flatMap(([x, y], i) => {
    const arm = [
      [0.4 * x, 1.2 * y],
      [0.4 * x, 0.4 * y],
      [1.2 * x, 0.4 * y],
    ];
    return i % 2 ? arm.reverse() : arm;
  }),
};

const sprites = new Map();

// Copying a small bitmap is several times faster than filling a path for each of many points.
function sprite({ marker, colour, hollow, outline }, size, theme, ratio) {
  const key = [marker, colour, hollow, outline, size, theme.background, ratio].join();
  if (!sprites.has(key)) {
    const side = 2 * Math.ceil((0.7 * size + 3) * ratio);
    const context = new OffscreenCanvas(side, side).getContext("2d");
    context.setTransform(ratio, 0, 0, ratio, side / 2, side / 2);
    for (const [x, y] of SHAPES[marker]) context.lineTo((x * size) / 2, (y * size) / 2);
    context.closePath();
    context.lineJoin = "round";
    context.fillStyle = colour;
    context.strokeStyle = hollow ? colour : (outline ?? theme.background);
    context.lineWidth = outline || size > 15 ? 2 : hollow ? 1.3 : 0.6;
    if (!hollow) context.fill();
    context.stroke();
    sprites.set(key, context.canvas.transferToImageBitmap());
  }
  return sprites.get(key);
}

export function rasterCanvas({ pixels }) {
  const canvas = Object.assign(document.createElement("canvas"), {
    width: pixels.width,
    height: pixels.height,
  });
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  return canvas;
}

const PAINTERS = {
  raster(context, mark, { x, y }) {
    const [left, top] = [x(mark.low[0]), y(mark.high[1])];
    context.drawImage(rasterCanvas(mark), left, top, x(mark.high[0]) - left, y(mark.low[1]) - top);
  },

  polygon(context, mark, { x, y }) {
    for (const point of mark.points) context.lineTo(x(point[0]), y(point[1]));
    context.fill();
  },

  lines(context, { xy, width, dashed }, { x, y }) {
    for (let i = 0; i < xy.length; i += 2) {
      if (Number.isNaN(xy[i])) continue;
      if (i === 0 || Number.isNaN(xy[i - 2])) context.moveTo(x(xy[i]), y(xy[i + 1]));
      else context.lineTo(x(xy[i]), y(xy[i + 1]));
    }
    context.lineWidth = width;
    context.setLineDash(dashed ? [4, 4] : []);
    context.stroke();
  },

  points(context, mark, { x, y }, theme, ratio) {
    const bySize = [];
    context.save();
    context.resetTransform();
    for (let i = 0; i < mark.xy.length; i += 2) {
      const size = Math.round(2 * (mark.sizes[i / 2] ?? mark.sizes));
      const bitmap = (bySize[size] ??= sprite(mark, size / 2, theme, ratio));
      const half = bitmap.width / 2;
      context.drawImage(
        bitmap,
        Math.round(x(mark.xy[i]) * ratio) - half,
        Math.round(y(mark.xy[i + 1]) * ratio) - half,
      );
    }
    context.restore();
  },

  label(context, { at, text, size, bold }, { x, y }, theme) {
    context.font = `${bold ? 600 : 400} ${size}px ${theme.font}`;
    Object.assign(context, {
      textAlign: "center",
      textBaseline: "middle",
      lineJoin: "round",
      lineWidth: 4.5,
    });
    context.strokeStyle = theme.background;
    context.setLineDash([]);
    context.strokeText(text, x(at[0]), y(at[1]));
    context.fillText(text, x(at[0]), y(at[1]));
  },
};

export function paint(canvas, marks, scale, theme) {
  const ratio = devicePixelRatio * zoomOf(canvas);
  const [width, height] = [scale.width, scale.height].map((side) => Math.round(side * ratio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.clearRect(0, 0, scale.width, scale.height);
  for (const mark of marks) {
    context.globalAlpha = mark.alpha ?? 1;
    context.fillStyle = context.strokeStyle = mark.colour ?? theme.text;
    context.beginPath();
    PAINTERS[mark.type](context, mark, scale, theme, ratio);
  }
}
