// J in its three parts over the steps, with other branches as faint curves.

import { label, lines, points, polygon } from "../drawing/marks.js";
import { PARTS_OF_J } from "../drawing/palette.js";

export const PARTS = [
  { name: "embedding Σα", colour: PARTS_OF_J[0] },
  { name: "code Σ‖t‖²", colour: PARTS_OF_J[1] },
  { name: "errors CΣξ", colour: PARTS_OF_J[2] },
];

function roundedUp(value) {
  const decade = 10 ** Math.floor(Math.log10(value));
  return decade * [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10].find((step) => step * decade >= value);
}

export function objectivePicture(run, player, frame, theme) {
  const { branch, index } = player;
  const others = run.branches.filter(({ id }) => id !== branch.id);
  const last = roundedUp(Math.max(10, ...run.branches.map(({ path }) => path.length - 1)));
  const totals = branch.path.map(({ total }) => total);
  const firstSolved = branch.path.find(({ reason }) => reason)?.total ?? Infinity;
  // With a large C the first steps would flatten all the others, so they may run off the top.
  const top = roundedUp(
    Math.max(1.05 * Math.min(Math.max(...totals), Math.max(5 * totals.at(-1), 2.5 * firstSolved)), 1e-6),
  );
  const [left, right] = [-0.008 * last, 1.008 * last];

  const traces = () => [
    ...PARTS.map(({ name, colour }, part) => ({
      name,
      y: branch.path.map(({ objective }) => objective[part]),
      stackgroup: "J",
      mode: "none",
      fillcolor: colour,
    })),
    ...others.map(({ path }) => ({
      name: "other branch",
      y: path.map(({ total }) => total),
      mode: "lines",
      line: { color: theme.text, width: 1.3, dash: "dot" },
      opacity: 0.75,
    })),
    { name: "J", y: totals, mode: "lines", line: { color: theme.text, width: 1.5 } },
  ];
  const ticks = branch.path.flatMap((node, i) =>
    node.kind === "code" || node.edit ? [i, 0, i, top, NaN, NaN] : [],
  );
  const note = (at, text) =>
    label([Math.min(Math.max(at, 0.11 * last), 0.89 * last), 0.85 * top], text, theme.text, { size: 12 });
  const joint = branch.path.flatMap((node, i) => (node.kind === "joint" ? [i] : []));
  const notes = joint.length ? [note((joint[0] + joint.at(-1)) / 2, "joint descent")] : [];
  // Where another branch ended, carried on so that this one can be held against it.
  const levels = others.flatMap(({ done, path }) =>
    done ? [path.length - 1, path.at(-1).total, right, path.at(-1).total, NaN, NaN] : [],
  );
  const marks = [
    lines(ticks, theme.text, { alpha: 0.25 }),
    polygon(
      [
        [index, 0],
        [right, 0],
        [right, top],
        [index, top],
      ],
      theme.background,
      0.5,
    ),
    lines(levels, theme.text, { alpha: 0.45, dashed: true }),
    ...notes,
    lines([index, 0, index, top], theme.text, { width: 2 }),
    points([index, Math.min(frame.total, top)], { colour: theme.text }, 9),
  ];
  const version = [run.view, branch.id, ...run.branches.map(({ tip }) => tip)].join();
  const axes = {
    low: [left, 0],
    high: [right, top],
    titles: ["step (drag to scrub; thin lines: code steps, edits)", "J"],
  };
  return { axes, marks, traces, version, caption: "The objective J and its three parts over the steps" };
}
