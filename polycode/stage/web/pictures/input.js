// Input space, as a pure function of a frame and of how the user wants to look at it.

import { counted, fixed, listed, sentences, shortened } from "../core/dom.js";
import { clamp, extent, leastOf, margin, middleOf, minus, size } from "../core/model.js";
import { boundaries, contour } from "../drawing/geometry.js";
import { label, lines, markedRows, points, raster, regionRaster, rowMarks } from "../drawing/marks.js";
import { NEUTRAL, SIGNS } from "../drawing/palette.js";
import { classesOf, learnerRaster, pointedTerm } from "./learners.js";

export const MOST_IN_LEGEND = 6;

const subscript = (number) => String(number).replace(/\d/g, (digit) => "₀₁₂₃₄₅₆₇₈₉"[digit]);
export const coordinateName = (axis) => `f${subscript(axis + 1)}`;

export const inputViews = ({ length, classes, grades }) => [
  ["regions", grades ? "The class that comes first" : "The predicted class"],
  ["learner", "The weak learner's task"],
  ...Array.from({ length }, (_, axis) => [`coordinate ${axis}`, `Coordinate ${axis + 1} of f`]),
  ...classes.map(({ name }, c) => [`confidence ${c}`, `Confidence in ${name}`]),
];

/** The grid lines that code space shows bent, each as a list of grid points. */
export function gridLines([width, height]) {
  const run = (count, at) => Array.from({ length: count }, (_, i) => at(i));
  return [
    ...run((width - 1) / 10 + 1, (i) => run(height, (j) => j * width + 10 * i)),
    ...run((height - 1) / 10 + 1, (j) => run(width, (i) => 10 * j * width + i)),
  ];
}

function signedRaster({ grid, box }, values, colours, full) {
  const strength = (i) => 0.5 * Math.min(Math.abs(values[i]) / full, 1);
  return raster(grid, box, colours, (i) => Number(values[i] > 0), strength);
}

const VIEWS = {
  regions(frame, look, theme) {
    const { setup, node, regions, edited } = frame;
    const { grid, box, classes } = setup;
    const marks = [
      regionRaster(grid, box, classes, regions),
      lines(boundaries(regions, grid, box), theme.text, { alpha: 0.45 }),
    ];
    const absent = classes.filter((_, c) => !regions.winners.includes(c)).map(({ name }) => name);
    let caption = setup.grades
      ? "Each colour is the class that the model puts first. It fades where the second is close."
      : "Fainter colours mean that the model is less sure.";
    if (absent.length === classes.length) caption = "The model does not prefer any class yet.";
    // A slice's own note leaves no room for both.
    else if (absent.length && setup.note) caption = `It has no region for ${listed(absent)}.`;
    else if (absent.length) caption += ` There is no region for ${listed(absent)}.`;
    if (node.kind === "column" && !edited) {
      const values = node.evidence.field.grid;
      const [least, most] = extent(values);
      marks.push(lines(contour(values, (least + most) / 2, grid, box), theme.text, { width: 2.2 }));
      if (most > least) caption = "The bold line outlines the new weak learner.";
    }
    return { marks: [...marks, ...rowMarks(frame, setup.positions, look)], caption };
  },

  learner(frame, look) {
    const { setup, node } = frame;
    if (!node.evidence || frame.edited) {
      const caption = "No weak learner was sought at this step. Go to a step that adds one.";
      return { marks: rowMarks(frame, setup.positions, look), caption };
    }
    const { field, targets } = node.evidence;
    const side = (sign, marker) => {
      const rows = [...targets.keys()].filter((i) => sign * targets[i] > 0);
      const xy = rows.flatMap((i) => [setup.positions[2 * i], setup.positions[2 * i + 1]]);
      const sizes = rows.map((i) => 4 + 9 * Math.sqrt(Math.abs(targets[i]) / 127));
      return points(xy, { colour: SIGNS[(sign + 1) / 2], marker }, sizes);
    };
    return {
      marks: [
        signedRaster(setup, field.grid, SIGNS, 45000),
        points(setup.positions, { colour: NEUTRAL }, 3, { alpha: 0.6 }),
        side(-1, "circle"),
        side(1, "cross"),
      ],
      caption:
        "The weak learner had to tell crosses from dots, above all the large ones. The colours show its answer.",
    };
  },

  coordinate(frame, look, theme, axis) {
    const { setup } = frame;
    const values = frame.grid.filter((_, i) => i % setup.length === axis);
    const full = Math.max(...extent(values).map(Math.abs));
    return {
      marks: [
        signedRaster(setup, values, SIGNS, full),
        lines(contour(values, 0, setup.grid, setup.box), theme.text, { alpha: 0.6 }),
        ...rowMarks(frame, setup.positions, look),
      ],
      caption: `Coordinate ${axis + 1} of f runs from ${fixed(-full)} (brown) to ${fixed(full)} (purple). It is 0 on the line.`,
    };
  },

  confidence(frame, look, theme, c) {
    const { setup, regions } = frame;
    const values = regions.leads.map((_, i) => margin(regions, i, c));
    const level = (at, width) =>
      lines(contour(values, at, setup.grid, setup.box), theme.text, { width, alpha: 0.7 });
    const { name } = setup.classes[c];
    return {
      marks: [
        signedRaster(setup, values, [NEUTRAL, setup.classes[c].colour], 2),
        level(0, 1.8),
        level(1, 0.7),
        ...rowMarks(frame, setup.positions, look),
      ],
      caption: setup.grades
        ? `The colour shows how far ${name} leads all other classes, which is not a probability. In the grey it is not first, but may still be relevant.`
        : `The colour shows the margin of ${name}, which is not a probability. It loses in the grey, and the lines mark 0 and 1.`,
    };
  },
};

function oneLearner(frame, look, term) {
  const [below, above] = classesOf(frame, term).map((c) => frame.setup.classes[c].name);
  const [least, most] = extent(term.field.grid);
  const both = least < 0 && most > 0 ? ` on one side, and towards ${below} on the other` : "";
  return {
    marks: [learnerRaster(frame, term), ...rowMarks(frame, frame.setup.positions, look)],
    caption: `This is ${term.field.name}. It pushes points towards ${most > 0 ? above : below}${both}.`,
  };
}

/** Where the classes are too many for the legend, each is named at its most central point. */
function classNames(setup, { low, high }, { width, height }, theme) {
  const { classes, labels, positions, toy } = setup;
  if (classes.length <= MOST_IN_LEGEND || toy) return [];
  const pixels = [width / (high[0] - low[0]), height / (high[1] - low[1])];
  setup.middles ??= classes.map((_, c) => {
    const own = [...labels.keys()]
      .filter((i) => labels[i] === c)
      .map((i) => [positions[2 * i], positions[2 * i + 1]]);
    const middle = own.length && middleOf(own);
    return leastOf(own, (point) =>
      size(minus(point, middle).map((value, axis) => value / setup.units[axis])),
    );
  });
  const named = [];
  setup.middles.forEach((at, c) => {
    const text = shortened(classes[c].name, 12);
    const covers = (other) =>
      Math.abs(at[0] - other.at[0]) * pixels[0] < 6 * (text.length + other.text.length) + 4 &&
      Math.abs(at[1] - other.at[1]) * pixels[1] < 18;
    if (at && !named.some(covers)) named.push(label(at, text, theme.text, { size: 18, bold: true }));
  });
  return named;
}

/** The view that holds the focus, and fills an area of this size. Its `headroom` is kept free. */
export function inputAxes({ focus, units, titles }, { width, height: whole, headroom = 0 }) {
  const height = whole - headroom;
  const spans = [0, 1].map((axis) => (focus.high[axis] - focus.low[axis]) / units[axis]);
  const pixel = Math.max(spans[0] / width, spans[1] / height);
  const edge = (sign) =>
    [width, height].map(
      (side, axis) => (focus.low[axis] + focus.high[axis] + sign * side * pixel * units[axis]) / 2,
    );
  const [right, top] = edge(1);
  return { low: edge(-1), high: [right, top + headroom * pixel * units[1]], titles };
}

/** The rows' places, with those that are out of view moved onto the frame, and how many those are. */
function withinFrame({ positions }, { low, high: [right, top] }, { height, headroom = 0 }, look) {
  const high = [right, top - ((top - low[1]) * headroom) / height];
  const rows = positions.map((value, i) => clamp(value, low[i % 2], high[i % 2]));
  let strays = 0;
  for (let i = 0; i < rows.length; i += 2)
    if ((rows[i] !== positions[i] || rows[i + 1] !== positions[i + 1]) && look.shown?.[i / 2] !== 0) strays++;
  return { rows, strays };
}

/** `views` adds a layout's own ways to look. */
export function inputPicture(whole, area, look, theme, views = {}) {
  const { box, grid, note } = whole.setup;
  const axes = inputAxes(whole.setup, area);
  const { rows, strays } = withinFrame(whole.setup, axes, area, look);
  const frame = strays ? { ...whole, setup: { ...whole.setup, positions: rows } } : whole;
  const [view, which] = look.show.split(" ");
  const pointed = pointedTerm(frame, look);
  const { marks, caption } = pointed
    ? oneLearner(frame, look, pointed)
    : (views[view] ?? VIEWS[view])(frame, look, theme, Number(which));
  if (look.bend) {
    const along = (axis, place) =>
      box.low[axis] + (place / (grid[axis] - 1)) * (box.high[axis] - box.low[axis]);
    const at = (point) => [along(0, point % grid[0]), along(1, Math.floor(point / grid[0]))];
    const xy = gridLines(grid).flatMap((line) => [...at(line[0]), ...at(line.at(-1)), NaN, NaN]);
    marks.splice(1, 0, lines(xy, theme.text, { alpha: 0.22 }));
  }
  marks.push(...classNames(whole.setup, axes, area, theme), ...markedRows(rows, look, theme));
  const beyond = strays && `${counted(strays, "point")} ${strays > 1 ? "lie" : "lies"} beyond the frame.`;
  return { axes, marks, rows, caption: sentences(note, caption, beyond) };
}
