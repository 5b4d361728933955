// Input space with a missing class: filled contours of confidence in it, centres, and Bayes's answer.

import { boundaries, cell, closed, contour } from "../drawing/geometry.js";
import { extent } from "./input.js";
import { label, lines, points, raster, regionRaster, rowMarks } from "../drawing/marks.js";
import { affine, margin, minus, size } from "../core/model.js";
import { listed } from "./warnings.js";

// Bands are filled on a grid this many times finer than f's, so that their edges are sharp.
const FINER = 3;
const BANDS = 4;

/** At each grid point, the missing class with the highest margin, and that margin. */
function confidence({ setup, regions }) {
  const { missing } = setup.toy;
  const best = new Uint8Array(regions.leads.length);
  const values = regions.leads.map((_, i) => {
    let most = -Infinity;
    for (const c of missing) {
      const value = margin(regions, i, c);
      if (value > most + 0.01) [most, best[i]] = [value, c];
    }
    return most;
  });
  return { best, values };
}

function bands({ grid, box, classes }, { best, values }, step) {
  const [width, height] = grid.map((count) => (count - 1) * FINER + 1);
  const corner = (at) =>
    Math.floor(Math.floor(at / width) / FINER) * grid[0] + Math.floor((at % width) / FINER);
  const opacity = (at) => {
    const [a, s, t] = [corner(at), ((at % width) % FINER) / FINER, (Math.floor(at / width) % FINER) / FINER];
    const along = (from) => (s ? (1 - s) * values[from] + s * values[from + 1] : values[from]);
    const band = Math.floor((t ? (1 - t) * along(a) + t * along(a + grid[0]) : along(a)) / step);
    return band < 0 ? 0.045 * Math.max(band + BANDS, 0) : 0.3 + 0.11 * Math.min(band, BANDS - 1);
  };
  const colours = classes.map(({ colour }) => colour);
  return raster([width, height], box, colours, (at) => best[corner(at)], opacity);
}

/** Each level's number, as near to the frame as its line comes, where no other number is. */
function numbers(levels, { low, high }, theme) {
  const share = (point) =>
    point.map((value, axis) => (2 * (value - low[axis])) / (high[axis] - low[axis]) - 1);
  const taken = [];
  return levels.flatMap(({ level, xy }) => {
    let [spot, farthest] = [null, 0];
    for (let i = 0; i < xy.length; i += 6) {
      const at = share([xy[i], xy[i + 1]]);
      const out = Math.max(...at.map(Math.abs));
      if (out < 0.93 && out > farthest && taken.every((other) => size(minus(at, other)) > 0.15))
        [spot, farthest] = [[xy[i], xy[i + 1]], out];
    }
    if (!spot) return [];
    taken.push(share(spot));
    return label(spot, String(level).replace("-", "−"), theme.text, { size: 11 });
  });
}

/** The width of a band, such that a few of them reach the highest margin. */
export function bandWidth(frame) {
  const [, highest] = extent(confidence(frame).values);
  return [0.5, 1, 2, 5, 10, 20].find((width) => (BANDS + 2) * width >= highest) ?? 50;
}

export function missingView(frame, look, theme) {
  const { setup, regions } = frame;
  const { grid, box, classes, toy, positions } = setup;
  const drawn = [
    lines(boundaries(regions, grid, box), theme.text, { width: 2 }),
    ...rowMarks(frame, positions, look),
  ];
  if (!toy.missing.length)
    return {
      marks: [regionRaster(grid, box, classes, regions), ...drawn],
      caption: "No class is missing. Shade: the winner's margin, full from 1.",
    };
  const present = new Set(regions.winners);
  if (present.size === 1 && present.has(-1))
    return { marks: drawn, caption: "No regions: the top scores tie everywhere." };

  const found = confidence(frame);
  const step = look.bandWidth;
  const levels = [0, 1, -1, 2, -2, 3, -3].map((n) => ({
    level: n * step,
    xy: contour(found.values, n * step, grid, box),
  }));
  const named = (some) => listed(some.map((c) => classes[c].name));
  const absent = toy.missing.filter((c) => !present.has(c));
  const tie = present.has(-1) && toy.missing.length > 1 ? " Where nothing wins, they tie." : "";
  const whose = toy.missing.length > 1 ? "the best missing class" : named(toy.missing);
  return {
    marks: [
      bands(setup, found, step),
      ...levels.map(({ xy }) => lines(xy, theme.text, { width: 0.6, alpha: 0.3 })),
      ...drawn,
      ...numbers(levels, box, theme),
    ],
    caption: absent.length
      ? `No region here for ${named(absent)}.${tie} Bands: ${toy.missing.length > 1 ? "their best" : "its"} margin.`
      : `Bands: the margin of ${whose} (not a probability). Bold: the boundary.`,
  };
}

/** The centres, the circle that counts as near a missing one, and the clicked row's spokes. */
export function centreMarks({ classes, toy, grades, positions }, centres, { picked }, theme, pixel) {
  const circle = ([x, y]) =>
    Array.from({ length: 73 }, (_, i) => [
      x + toy.radius * Math.cos((Math.PI * i) / 36),
      y + toy.radius * Math.sin((Math.PI * i) / 36),
    ]).flat();
  const from = positions.subarray(2 * picked, 2 * picked + 2);
  return [
    ...toy.missing.map((c) => lines(circle(centres[c]), classes[c].colour, { width: 1.6, dashed: true })),
    ...centres.flatMap((centre, c) => [
      ...(grades[picked][c]
        ? [lines([...from, ...centre], theme.text, { width: grades[picked][c], alpha: 0.55 })]
        : []),
      points(centre, { colour: theme.background }, 19, { outline: classes[c].colour }),
      label([centre[0], centre[1] - pixel], classes[c].name, theme.text, { size: 12, bold: true }),
    ]),
  ];
}

/** With equal noise in every class, the best possible regions are those of the nearest centre. */
export function bayesMarks({ box }, centres, theme) {
  const beyond = { low: box.low.map((value) => value - 1), high: box.high.map((value) => value + 1) };
  const edges = new Map();
  // Two cells share each edge, and dashes drawn from both ends would fill each other in.
  centres.forEach((_, c) => {
    const xy = closed(cell(affine(centres, "euclidean"), c, 0, beyond));
    for (let i = 0; i < xy.length - 4; i += 2) {
      const middle = [0, 1].map((axis) => Math.round(500 * (xy[i + axis] + xy[i + 2 + axis])));
      edges.set(middle.join(), [...xy.slice(i, i + 4), NaN, NaN]);
    }
  });
  return [lines([...edges.values()].flat(), theme.text, { width: 1.5, dashed: true })];
}
