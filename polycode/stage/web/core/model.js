// The little mathematics that must keep up with the hand: f from its fields, scores, margins, J.
// Arrays of points are flat, one point after another.

/** Scores this close are a tie. It is well above the rounding of the samples sent. */
export const TIE = 1e-5;

export const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
export const minus = (a, b) => a.map((value, i) => value - b[i]);
export const size = (a) => Math.hypot(...a);
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
export const middleOf = (points) =>
  points[0].map((_, axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);

export function extent(values) {
  let [least, most] = [Infinity, -Infinity];
  for (const value of values) [least, most] = [Math.min(least, value), Math.max(most, value)];
  return [least, most];
}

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
    distance === "dot"
      ? { slope: word, offset: 0 }
      : { slope: word.map((value) => 2 * value), offset: -dot(word, word) },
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

/** With grades: the best score among a row's top classes, less the best among its lower ones. */
function gradedMargin({ scores, k }, i, grades) {
  const top = Math.max(...grades);
  const best = [-Infinity, -Infinity];
  grades.forEach((grade, c) => {
    const side = grade === top ? 0 : 1;
    if (grade !== null) best[side] = Math.max(best[side], scores[i * k + c]);
  });
  return best[0] - best[1];
}

/** The mean share of a test row's differently graded pairs that are out of order. A tie counts half. */
export function pairsOutOfOrder({ setup, onRows: { scores, k } }) {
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
  return shares.reduce((sum, share) => sum + share, 0) / shares.length;
}

let embedded = { node: null };

/** Everything that the pictures show of one step, with this code in place of its own. */
export function frameOf(setup, node, code) {
  const { labels, heldOut, costs, length, grid, grades } = setup;
  if (embedded.node !== node) {
    const rows = embed(node, "rows", labels.length, length);
    embedded = { node, rows, grid: embed(node, "grid", grid[0] * grid[1], length) };
  }
  const classes = affine(code, setup.distance);
  const onRows = decide(embedded.rows, classes);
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
  const edited = code !== node.code;
  const squares = code.reduce((sum, word) => sum + dot(word, word), 0);
  const objective = edited ? [node.objective[0], squares, slack] : node.objective;
  return {
    setup,
    node,
    code,
    classes,
    onRows,
    margins,
    training,
    held,
    edited,
    objective,
    total: objective[0] + objective[1] + objective[2],
    rows: embedded.rows,
    grid: embedded.grid,
    regions: decide(embedded.grid, classes),
  };
}

/** The weak learners that f is summed from, each with its weight α and its vector α u. */
export function termsOf({ node, setup: { length, norm } }) {
  const { fields, weights, count } = node.terms ?? node;
  const terms = fields.map((field, j) => {
    const push = [...weights.subarray(j * length, (j + 1) * length)];
    const sizes = push.map(Math.abs);
    const alpha = { 1: sizes.reduce((sum, one) => sum + one), 2: size(push), inf: Math.max(...sizes) }[norm];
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
