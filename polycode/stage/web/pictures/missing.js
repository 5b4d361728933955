// Input space with a missing class: filled contours of confidence in it, centres, and Bayes's answer.

import { listed, shortened } from "../core/dom.js";
import { affine, extent, flat, margin } from "../core/model.js";
import { tickText } from "../drawing/axes.js";
import { boundaries, cell, circle, closed, contour, widened } from "../drawing/geometry.js";
import {
  label,
  lines,
  outline,
  points,
  raster,
  rectangle,
  regionRaster,
  rowMarks,
} from "../drawing/marks.js";

// Bands are filled on a grid this many times finer than f's, so that their edges are sharp.
const FINER = 3;
const BANDS = 4;
export const KEY_HEIGHT = 32;

const bandOpacity = (band) =>
  band < 0 ? 0.045 * Math.max(band + BANDS, 0) : 0.3 + 0.11 * Math.min(band, BANDS - 1);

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
    return bandOpacity(band);
  };
  const colours = classes.map(({ colour }) => colour);
  return raster([width, height], box, colours, (at) => best[corner(at)], opacity);
}

/** What the bands' colours mean, as marks in pixels. It fills the picture's top `KEY_HEIGHT` pixels. */
export function colourScale({ classes, toy }, step, { width }, theme) {
  const [cell, count] = [Math.min(24, width / 22), 2 * BANDS];
  const [right, top] = [width - 10, 5];
  const left = right - count * cell;
  const [only] = toy.missing.map((c) => classes[c]);
  const [whose, colour] =
    toy.missing.length > 1 ? ["a missing class", theme.text] : [shortened(only.name, 12), only.colour];
  const title = `Confidence in ${whose}${left > 270 || whose.length < 4 ? " (margin)" : ""}`;
  return [
    rectangle([0, 0], [width, KEY_HEIGHT], theme.background),
    lines([0, KEY_HEIGHT, width, KEY_HEIGHT], theme.faint),
    label([left - 10, KEY_HEIGHT / 2], title, theme.text, { size: 12, bold: true, align: "right" }),
    ...Array.from({ length: count }, (_, i) =>
      rectangle([left + i * cell, top], [left + (i + 1) * cell, top + 10], colour, bandOpacity(i - BANDS)),
    ),
    outline([left, top], [right, top + 10], theme.faint),
    lines([left + BANDS * cell, top - 2, left + BANDS * cell, top + 12], theme.text, { width: 2 }),
    ...[-3, 0, 3].map((n) =>
      label([left + (n + BANDS) * cell, top + 19], tickText(n * step), theme.text, { size: 11 }),
    ),
  ];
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
      caption: "No class is missing. Paler colours mean that the model is less sure.",
    };
  const present = new Set(regions.winners);
  if (present.size === 1 && present.has(-1))
    return { marks: drawn, caption: "The model does not prefer any class yet." };

  const found = confidence(frame);
  const step = look.bandWidth;
  const levels = [0, 1, -1, 2, -2, 3, -3].map((n) => contour(found.values, n * step, grid, box));
  const named = (some) => listed(some.map((c) => classes[c].name));
  const absent = toy.missing.filter((c) => !present.has(c));
  const tie = present.has(-1) && toy.missing.length > 1 ? " Where nothing wins, they tie." : "";
  const whose = toy.missing.length > 1 ? "the best missing class" : named(toy.missing);
  return {
    marks: [
      bands(setup, found, step),
      ...levels.map((xy) => lines(xy, theme.text, { width: 0.6, alpha: 0.3 })),
      ...drawn,
    ],
    caption: absent.length
      ? `There is no region for ${named(absent)}.${tie}`
      : `The deeper the colour, the more ${whose} leads by. That margin is not a probability.`,
  };
}

/** The centres, the circle that counts as near a missing one, and the clicked row's spokes. */
export function centreMarks({ classes, toy, grades, positions }, centres, { picked, panel }, theme, pixel) {
  const from = positions.subarray(2 * picked, 2 * picked + 2);
  const near = (c) => circle(centres[c], toy.radius, 72).flat();
  const given = panel === "oneRow" ? grades[picked] : [];
  return flat(
    toy.missing.map((c) => lines(near(c), classes[c].colour, { width: 1.6, dashed: true })),
    centres.map((centre, c) => [
      given[c] && lines([...from, ...centre], theme.text, { width: given[c], alpha: 0.55 }),
      points(centre, { colour: theme.background }, 23, { outline: classes[c].colour }),
      label([centre[0], centre[1] - pixel], classes[c].name, theme.text, { size: 14, bold: true }),
    ]),
  );
}

/** With equal noise in every class, the best possible regions are those of the nearest centre. */
export function bayesMarks({ box }, centres, theme) {
  const edges = new Map();
  // Two cells share each edge, and dashes drawn from both ends would fill each other in.
  centres.forEach((_, c) => {
    const xy = closed(cell(affine(centres, "euclidean"), c, 0, widened(box, 1)));
    for (let i = 0; i < xy.length - 4; i += 2) {
      const middle = [0, 1].map((axis) => Math.round(500 * (xy[i + axis] + xy[i + 2 + axis])));
      edges.set(middle.join(), [...xy.slice(i, i + 4), NaN, NaN]);
    }
  });
  return [lines([...edges.values()].flat(), theme.text, { width: 1.5, dashed: true })];
}
