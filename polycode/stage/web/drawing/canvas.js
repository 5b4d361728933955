// Paints marks on a canvas.

import { element } from "../core/dom.js";
import { cached } from "../core/model.js";
import { markerPolygons } from "./markers.js";

const [sprites, labels, widths, scratch] = [new Map(), new Map(), new Map(), new Map()];
let ruler;

const fontOf = ({ size, bold }, theme, ratio) => `${bold ? 600 : 400} ${size * ratio}px ${theme.font}`;

// Copying a small bitmap is several times faster than filling a path for each of many points.
function sprite(mark, size, theme, ratio) {
  const { marker, colour, colours, hollow, outline } = mark;
  const key = [marker, colour, colours, hollow, outline, size, theme.background, ratio].join();
  return cached(sprites, key, () => {
    const side = 2 * Math.ceil((0.7 * size + 2) * ratio);
    const canvas = element("canvas", { width: side, height: side });
    const context = canvas.getContext("2d");
    context.setTransform(ratio, 0, 0, ratio, side / 2, side / 2);
    context.lineJoin = "round";
    for (const { points, fill, stroke, width } of markerPolygons(mark, size, theme)) {
      context.beginPath();
      for (const [x, y] of points) context.lineTo(x, y);
      context.closePath();
      Object.assign(context, fill ? { fillStyle: fill } : { strokeStyle: stroke, lineWidth: width });
      context[fill ? "fill" : "stroke"]();
    }
    return { canvas, side };
  });
}

/** Text with a halo is slow to draw, and mostly the same from frame to frame. */
function labelSprite({ text, size, bold, align, colour, bare }, theme, ratio) {
  const font = fontOf({ size, bold }, theme, ratio);
  const key = [text, font, align, colour, bare, theme.background, document.fonts.status].join();
  if (labels.size > 1500) labels.clear();
  return cached(labels, key, () => {
    const canvas = element("canvas");
    const context = Object.assign(canvas.getContext("2d"), { font });
    const [width, halo] = [context.measureText(text).width, Math.ceil((size * ratio) / 4)];
    Object.assign(canvas, { width: Math.ceil(width) + 2 * halo, height: 2 * Math.ceil(0.8 * size * ratio) });
    Object.assign(context, { font, textBaseline: "middle", fillStyle: colour ?? theme.text });
    Object.assign(context, {
      strokeStyle: theme.background,
      lineJoin: "round",
      lineWidth: (size * ratio) / 3.5,
    });
    if (!bare) context.strokeText(text, halo, canvas.height / 2);
    context.fillText(text, halo, canvas.height / 2);
    return { canvas, anchor: halo + width * { left: 0, center: 0.5, right: 1 }[align] };
  });
}

/** In pixels, with its halo. */
export function labelWidth(mark, theme) {
  const key = [mark.text, mark.size, mark.bold, theme.font, document.fonts.status].join();
  return cached(widths, key, () => {
    ruler ??= element("canvas").getContext("2d");
    ruler.font = fontOf(mark, theme, 1);
    return Math.ceil(ruler.measureText(mark.text).width) + 2 * Math.ceil(mark.size / 4);
  });
}

/** A canvas with these pixels. It is used again for the next pixels of the same size. */
function canvasWith(pixels) {
  const { width, height } = pixels;
  if (scratch.size > 12) scratch.clear();
  const canvas = cached(scratch, `${width} ${height}`, () => element("canvas", { width, height }));
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  return canvas;
}

/** Calls `put` with each point's sprite, and the device pixel of its top left corner. */
function eachPoint(mark, { x, y }, theme, ratio, put) {
  const bySize = [];
  for (let i = 0; i < mark.xy.length; i += 2) {
    const size = Math.round(2 * (mark.sizes[i / 2] ?? mark.sizes));
    const one = (bySize[size] ??= sprite(mark, size / 2, theme, ratio));
    const half = one.side / 2;
    put(one, Math.round(x(mark.xy[i]) * ratio) - half, Math.round(y(mark.xy[i + 1]) * ratio) - half);
  }
}

/** A sprite's solid pixels as x, y, colour, ... Its faint edge would not show in a crowd. */
function solidPixels({ canvas, side }) {
  const { data } = canvas.getContext("2d").getImageData(0, 0, side, side);
  const colours = new Uint32Array(data.buffer);
  const solid = [...colours.keys()].filter((at) => data[4 * at + 3] > 100);
  return Uint32Array.from(
    solid.flatMap((at) => [at % side, Math.floor(at / side), colours[at] | 0xff000000]),
  );
}

const crowds = new WeakMap();

const PAINTERS = {
  raster(context, mark, { x, y }) {
    const [left, top] = [x(mark.low[0]), y(mark.high[1])];
    context.drawImage(canvasWith(mark.pixels), left, top, x(mark.high[0]) - left, y(mark.low[1]) - top);
  },
  polygons(context, { shapes }, { x, y }) {
    for (const points of shapes)
      points.forEach((point, i) => context[i ? "lineTo" : "moveTo"](x(point[0]), y(point[1])));
    context.fill();
  },
  boxes(context, { xy }, { x, y }) {
    for (let i = 0; i < xy.length; i += 4) {
      const [left, top] = [Math.round(x(xy[i])), Math.round(y(xy[i + 1]))];
      context.fillRect(left, top, Math.round(x(xy[i + 2])) - left, Math.round(y(xy[i + 3])) - top);
    }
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
  points(context, mark, scale, theme, ratio) {
    context.resetTransform();
    eachPoint(mark, scale, theme, ratio, ({ canvas }, left, top) => context.drawImage(canvas, left, top));
  },
  // With thousands of points even a call for each is too slow, so their pixels are written directly.
  crowd(context, { groups }, scale, theme, ratio) {
    const { width, height } = context.canvas;
    let pixels = crowds.get(context.canvas);
    if (pixels?.width !== width || pixels.height !== height)
      crowds.set(context.canvas, (pixels = new ImageData(width, height)));
    const colours = new Uint32Array(pixels.data.buffer).fill(0);
    const put = (one, left, top) => {
      const solid = (one.solid ??= solidPixels(one));
      for (let i = 0; i < solid.length; i += 3) {
        const [x, y] = [left + solid[i], top + solid[i + 1]];
        if (x >= 0 && x < width && y >= 0 && y < height) colours[y * width + x] = solid[i + 2];
      }
    };
    for (const group of groups) eachPoint(group, scale, theme, ratio, put);
    context.resetTransform();
    context.drawImage(canvasWith(pixels), 0, 0);
  },
  label(context, mark, { x, y }, theme, ratio) {
    const { canvas, anchor } = labelSprite(mark, theme, ratio);
    const [across, down] = [x(mark.at[0]) * ratio, y(mark.at[1]) * ratio];
    // A turned label reads upwards.
    const [along, aside] = mark.turned ? [-down, across] : [across, down];
    context.setTransform(...(mark.turned ? [0, -1, 1, 0] : [1, 0, 0, 1]), 0, 0);
    context.drawImage(canvas, Math.round(along - anchor), Math.round(aside - canvas.height / 2));
  },
};

/** Each layer has its `marks` and their `scale`. */
export function paint(canvas, layers, theme, zoom) {
  const [ratio, size] = [devicePixelRatio * zoom, layers[0].scale];
  const [width, height] = [size.width, size.height].map((side) => Math.round(side * ratio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.resetTransform();
  context.clearRect(0, 0, width, height);
  for (const { marks, scale } of layers) {
    for (const mark of marks) {
      context.setTransform(ratio, 0, 0, ratio, 0, 0);
      context.globalAlpha = mark.alpha ?? 1;
      context.fillStyle = context.strokeStyle = mark.colour ?? theme.text;
      context.beginPath();
      PAINTERS[mark.type](context, mark, scale, theme, ratio);
    }
  }
}
