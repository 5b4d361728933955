// @ts-check
// The map's message as the pictures and lists use it: with all its rows, and as one model has it.

/** @import { MapLink, MapMessage, MapRow } from "./messages.js" */

/**
 * A row with `columns` has the cells of only those. Where two models are compared, it has the
 * `answers` of both, and the chart `shows` one of them or the changes.
 * @typedef {MapRow & { columns?: number[], answers?: number[] }} Row
 * @typedef {"first" | "second" | "changes"} Showing
 * @typedef {Omit<MapMessage, "rows"> & { rows: Row[], shows?: Showing }} Chart
 */

/**
 * One class, two classes, a family, one row, or the rows in a lasso.
 * @typedef {{ classes?: number[], family?: number, row?: Row, rows?: Row[] }} Choice
 */

/** @type {(row: Row) => boolean} */
export const isWrong = ({ own, predicted }) => !own.includes(predicted);

/** @type {(link: { counts: number[] }) => number} */
export const mistakesOf = ({ counts }) => counts[0] + counts[1];

/** @type {(chart: Chart, c: number) => number} How many rows were given to a class, rightly or not. */
export const claimsOf = ({ classes, links }, c) =>
  links.reduce(
    (sum, { classes: [a, b], counts }) => sum + (b === c ? counts[0] : a === c ? counts[1] : 0),
    classes[c].right,
  );

/**
 * What a list of classes says of each. With several labels, recall and precision are about the
 * predicted set, which the map does not show.
 * @type {(chart: Chart) => { name: string, of: (c: number) => number[] }}
 */
export function ratesOf(chart) {
  const share = (/** @type {number} */ c) => chart.classes[c].right / chart.classes[c].count;
  return chart.graded
    ? { name: "how often the top score went to one of a row's best classes", of: (c) => [share(c)] }
    : { name: "recall and precision", of: (c) => [share(c), chart.classes[c].right / claimsOf(chart, c)] };
}

/** @type {(link: MapLink) => number} How many more mistakes the second model makes. */
export const changeOf = ({ change }) => (change ? change.made - change.mended : 0);

/** @type {(rows: Row[]) => Row[]} Older lessons hold rows with no `doubt`. */
export const byDoubt = (rows) => rows.toSorted((a, b) => (b.doubt ?? b.miss) - (a.doubt ?? a.miss));

/**
 * @param {MapMessage} message
 * @param {Showing} [shows]
 * @returns {Chart}
 */
export function chartOf(message, shows = "changes") {
  const { rest, models, classes, links } = message;
  const more = (rest?.name ?? []).map((name, i) => {
    const { columns, ids, cells, at, own, predicted, doubt, chances, second, secondAt } =
      /** @type {NonNullable<typeof rest>} */ (rest);
    return {
      name,
      columns,
      ids: ids[i],
      cells: cells[i],
      at: at[i],
      own: own[i],
      predicted: predicted[i],
      rival: predicted[i],
      doubt: doubt[i],
      chances: chances?.[i],
      second: second?.[i],
      secondAt: secondAt?.[i],
      drawn: false,
      miss: 0,
      tipped: [],
      shares: [],
      nearest: [],
    };
  });
  const rows = [...message.rows, ...more];
  if (!models) return { ...message, rows };

  const isSecond = shows === "second";
  const own = links.map((link) =>
    isSecond
      ? { ...link, counts: link.change?.counts ?? [0, 0], inseparable: link.change?.inseparable }
      : link,
  );
  /** @type {(link: MapLink) => number} */
  const weight = shows === "changes" ? (link) => Math.abs(changeOf(link)) : mistakesOf;
  return {
    ...message,
    shows,
    classes: isSecond ? classes.map((one) => ({ ...one, right: one.secondRight ?? 0 })) : classes,
    links: own
      .filter((link) => shows === "changes" || mistakesOf(link))
      .sort((a, b) => weight(b) - weight(a)),
    rows: rows.map((row) => {
      const { predicted, second = predicted, at, secondAt = at } = row;
      const seen = isSecond && { predicted: second, rival: second, at: secondAt, chances: undefined };
      return { ...row, answers: [predicted, second], ...seen };
    }),
  };
}

/**
 * The rows that a choice is about, or null for all.
 * @param {Chart} chart
 * @param {Choice} choice
 */
export function rowsOf({ rows: all, shows }, { classes, rows }) {
  if (!classes) return rows ?? null;
  const [a, b] = classes;
  if (classes.length === 1) return all.filter(({ own }) => own.includes(a));
  /** @type {(own: number[], answer: number) => boolean} */
  const isConfused = (own, answer) =>
    ((answer === a && own.includes(b)) || (answer === b && own.includes(a))) && !own.includes(answer);
  return all.filter(({ own, predicted, second = predicted }) =>
    shows === "changes" ? isConfused(own, predicted) || isConfused(own, second) : isConfused(own, predicted),
  );
}

/**
 * The name of the model on show, to stand within a sentence.
 * @param {Chart} chart
 */
export const modelOf = ({ models, shows }) => models?.[Number(shows === "second")] ?? "the model";
