// The little mathematics that must keep up with the hand: f from its fields, scores, margins, J.
// Arrays of points are flat, one point after another.

/** Scores this close are a tie. It is well above the rounding of the samples sent. */
export const TIE = 1e-5;

export const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
export const minus = (a, b) => a.map((value, i) => value - b[i]);
export const size = (a) => Math.hypot(...a);
/** @type {(a: number[], b: number[], times?: number) => number[]} */
export const plus = (a, b, times = 1) => a.map((value, i) => value + times * b[i]);
/** @type {(a: number[], factor: number) => number[]} */
export const scaled = (a, factor) => a.map((value) => factor * value);
/** @type {(from: number[], to: number[], share: number) => number[]} */
export const towards = (from, to, share) => from.map((value, i) => value + share * (to[i] - value));
/** @type {(a: number[], b: number[]) => number} */
export const gapOf = (a, b) => size(minus(a, b));
/** @type {(values: number[]) => number} */
export const sumOf = (values) => values.reduce((sum, value) => sum + value, 0);
/** @type {(angle: number) => number[]} */
export const unitAt = (angle) => [Math.cos(angle), Math.sin(angle)];
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
export const middleOf = (points) =>
  points[0].map((_, axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);

export function extent(values) {
  let [least, most] = [Infinity, -Infinity];
  for (const value of values) {
    least = Math.min(least, value);
    most = Math.max(most, value);
  }
  return [least, most];
}

/** @type {(points: number[][]) => number[][]} The extent along each axis of the plane. */
export const spansOf = (points) => [0, 1].map((axis) => extent(points.map((point) => point[axis])));

/**
 * The first item with the least cost, if that is `below` the limit.
 * @type {<Item>(items: Iterable<Item>, costOf: (item: Item) => number, below?: number) => Item | undefined}
 */
export function leastOf(items, costOf, below = Infinity) {
  let best;
  for (const item of items) {
    const cost = costOf(item);
    if (cost < below) [best, below] = [item, cost];
  }
  return best;
}

/** @type {<Key, Value>(kept: Map<Key, Value>, key: Key, make: () => Value) => Value} It is made only once. */
export const cached = (kept, key, make) => kept.get(key) ?? kept.set(key, make()).get(key);

/** @type {<Item>(items: Item[], keyOf: (item: Item) => unknown) => Item[][]} Those that share each key. */
export function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) cached(groups, keyOf(item), () => []).push(item);
  return [...groups.values()];
}

/** @type {(...items: any[]) => any[]} One list, in which `condition && item` may leave an item out. */
export const flat = (...items) => items.flat(Infinity).filter(Boolean);

/** f on the "rows" or on the "grid". */
export function embed(node, where, count, length) {
  const embedded = new Float64Array(count * length);
  node.fields.forEach((field, j) => {
    const values = field[where];
    const unit = where === "grid" ? field.unit : 1;
    for (let axis = 0; axis < length; axis++) {
      const weight = node.weights[j * length + axis] * unit;
      for (let i = 0, at = axis; i < count; i++, at += length) embedded[at] += weight * values[i];
    }
  });
  return embedded;
}

/** Each class's score as slope . f + offset, less a term that all classes share. */
export function affine(code, distance) {
  return code.map((word) =>
    distance === "dot" ? { slope: word, offset: 0 } : { slope: scaled(word, 2), offset: -dot(word, word) },
  );
}

/** All scores, the winner of each point (-1 in a tie), and its lead over the runner-up. */
export function decide(embedded, classes) {
  const k = classes.length;
  const length = classes[0].slope.length;
  const count = embedded.length / length;
  const slopes = Float64Array.from(classes.flatMap(({ slope }) => slope));
  const offsets = Float64Array.from(classes, ({ offset }) => offset);
  const scores = new Float64Array(count * k);
  const winners = new Int8Array(count);
  const leads = new Float64Array(count);
  for (let i = 0; i < count; i++) {
    let best = -Infinity;
    let second = -Infinity;
    for (let c = 0; c < k; c++) {
      let score = offsets[c];
      for (let axis = 0; axis < length; axis++)
        score += slopes[c * length + axis] * embedded[i * length + axis];
      scores[i * k + c] = score;
      if (score > best) {
        second = best;
        best = score;
        winners[i] = c;
      } else if (score > second) second = score;
    }
    leads[i] = best - second;
    if (leads[i] <= TIE) winners[i] = -1;
  }
  return { scores, winners, leads, k };
}

/** The margin (2) at point i for class c: its score less the best other. */
export function margin({ scores, winners, leads, k }, i, c) {
  if (winners[i] === c) return leads[i];
  let best = -Infinity;
  for (let other = 0; other < k; other++) best = Math.max(best, scores[i * k + other]);
  return scores[i * k + c] - best;
}

/** By how much preference p's better class leads its worse one. */
export const leadOf = ({ row, better, worse }, { scores, k }, p) =>
  scores[row[p] * k + better[p]] - scores[row[p] * k + worse[p]];

function slackOf(preferences, onRows) {
  const { group, margin, cost } = preferences;
  const slacks = new Float64Array(cost.length);
  group.forEach((g, p) => (slacks[g] = Math.max(slacks[g], margin[p] - leadOf(preferences, onRows, p))));
  return dot(slacks, cost);
}

/** With grades: the least lead of any of a row's classes over one with a lower grade. */
function gradedMargin({ scores, k }, i, grades) {
  let least = Infinity;
  for (let a = 0; a < k; a++) {
    for (let b = 0; b < k; b++) {
      if (grades[b] !== null && grades[a] > grades[b])
        least = Math.min(least, scores[i * k + a] - scores[i * k + b]);
    }
  }
  return least;
}

/** The mean share of a test row's differently graded pairs that are out of order. A tie counts half. */
function pairsOutOfOrder({ setup, onRows: { scores, k } }) {
  const shares = [];
  setup.grades.forEach((grades, i) => {
    if (!setup.heldOut[i]) return;
    let [wrong, count] = [0, 0];
    for (let a = 0; a < k; a++) {
      for (let b = 0; b < k; b++) {
        if (grades[b] === null || !(grades[a] > grades[b])) continue;
        const lead = scores[i * k + a] - scores[i * k + b];
        wrong += lead < -TIE ? 1 : lead <= TIE ? 0.5 : 0;
        count++;
      }
    }
    shares.push(wrong / count);
  });
  return sumOf(shares) / shares.length;
}

/** How a code does on the rows, with f on them. */
export function judge(setup, rows, code) {
  const { labels, heldOut, costs, grades } = setup;
  const classes = affine(code, setup.distance);
  const onRows = decide(rows, classes);
  const margins = new Float64Array(labels.length);
  const [training, held] = [0, 1].map(() => ({ wrong: 0, count: 0 }));
  let slack = 0;
  for (let i = 0; i < margins.length; i++) {
    margins[i] = grades ? gradedMargin(onRows, i, grades[i]) : margin(onRows, i, labels[i]);
    const tally = heldOut[i] ? held : training;
    tally.count++;
    if (margins[i] <= TIE) tally.wrong++;
    slack += costs[i] * Math.max(0, 1 - margins[i]);
  }
  if (setup.preferences) slack = slackOf(setup.preferences, onRows);
  const testError = grades ? pairsOutOfOrder({ setup, onRows }) : held.wrong / held.count;
  return { code, rows, classes, onRows, margins, training, held, slack, testError };
}

let embedded = { node: null };

/** Everything that the pictures show of one step, with this code in place of its own. */
export function frameOf(setup, node, code) {
  const { labels, length, grid } = setup;
  if (embedded.node !== node) {
    const rows = embed(node, "rows", labels.length, length);
    embedded = { node, rows, grid: embed(node, "grid", grid[0] * grid[1], length) };
  }
  const judged = judge(setup, embedded.rows, code);
  const edited = code !== node.code;
  const squares = code.reduce((sum, word) => sum + dot(word, word), 0);
  const objective = edited ? [node.objective[0], squares, judged.slack] : node.objective;
  return {
    ...judged,
    setup,
    node,
    edited,
    objective,
    total: sumOf(objective),
    grid: embedded.grid,
    regions: decide(embedded.grid, judged.classes),
  };
}

/** The steps since the words were last put in place, at the start or by hand, up to this one. */
export function sincePlaced(node) {
  const steps = [node];
  while (steps.at(-1).parent && steps.at(-1).edit !== "moved") steps.push(steps.at(-1).parent);
  return steps.reverse();
}

/** The test error once f was learned for the words as they were placed, if that is behind this step. */
export function fixedCodeError(setup, node) {
  const steps = sincePlaced(node);
  const solved = steps.find(({ kind }) => kind === "embedding");
  if (!solved || String(solved.code) !== String(steps[0].code)) return undefined;
  const rows = () => embed(solved, "rows", setup.labels.length, setup.length);
  return (solved.testError ??= judge(setup, rows(), solved.code).testError);
}

/** How far the farthest word has to go, as a share of the code's radius, up to 1. */
export function travel(from, to) {
  const radius = Math.max(...[...from, ...to].map(size)) || 1;
  return Math.min(Math.max(...to.map((word, c) => gapOf(word, from[c]))) / radius, 1);
}

/** The weak learners that f is summed from, each with its weight α and its vector α u. */
export function termsOf({ node, setup: { length, norm } }) {
  const { fields, weights, count } = node.terms ?? node;
  const terms = fields.map((field, j) => {
    const push = [...weights.subarray(j * length, (j + 1) * length)];
    const sizes = push.map(Math.abs);
    const alpha = { 1: sumOf(sizes), 2: size(push), inf: Math.max(...sizes) }[norm];
    return { field, push, alpha };
  });
  const inUse = terms.filter(({ alpha }) => alpha > 0);
  return { terms: inUse, count: count ?? inUse.length };
}

/** f at a point of input space, interpolated from the grid. */
export function landing({ setup, grid }, point) {
  const { box, length } = setup;
  const [[i, s], [j, t]] = point.map((value, axis) => {
    const last = setup.grid[axis] - 1;
    const place = ((value - box.low[axis]) / (box.high[axis] - box.low[axis])) * last;
    const cell = clamp(Math.floor(place), 0, last - 1);
    return [cell, place - cell];
  });
  return Array.from({ length }, (_, axis) => {
    const at = (di, dj) => grid[((j + dj) * setup.grid[0] + i + di) * length + axis];
    return (1 - t) * ((1 - s) * at(0, 0) + s * at(1, 0)) + t * ((1 - s) * at(0, 1) + s * at(1, 1));
  });
}
