// @ts-check
// One row of the map's table: its line in a list, and all that is known of it.

import { capital, element, percent, sentences, shortened } from "../core/dom.js";
import { isWrong, modelOf } from "../core/map-chart.js";
import { leastOf } from "../core/model.js";
import { PROOF } from "../drawing/palette.js";
import {
  bullets,
  choiceButton,
  heading,
  named,
  paragraph,
  quotedClasses,
  span,
  tableRow,
  title,
} from "./map-text.js";

/** @import { Chart, Row } from "../core/map-chart.js" */
/** @import { MapView } from "./map-view.js" */

/** @type {(cell: unknown) => string} */
const shownCell = (cell) =>
  typeof cell === "number" && !Number.isInteger(cell)
    ? String(Number(cell.toPrecision(6)))
    : String(cell ?? "missing");

/** @type {(chart: Chart, row: Row) => string} It never claims to be sure. Labels alone give only an order. */
function likelihood({ source }, { doubt }) {
  if (doubt === undefined || source === "labels") return "";
  return doubt > 0.99 ? "over 99%" : doubt < 0.01 ? "under 1%" : `${Math.round(100 * doubt)}%`;
}

/**
 * Nothing, unless the features are the pixels of a square image.
 * @param {MapView} map
 * @param {unknown[]} cells
 * @param {number} em Its side.
 * @param {number[]} outlined
 */
export function image({ chart: { side }, shades: [low, high] }, cells, em, outlined = []) {
  if (!side || cells.length < side ** 2) return null;
  const step = Math.ceil((28 * em) / side);
  const width = side * step;
  const canvas = element("canvas", { width, height: width, style: `width: ${em}em`, ariaHidden: "true" });
  const context = canvas.getContext("2d");
  const square = (/** @type {number} */ j) => [step * (j % side), step * Math.floor(j / side), step, step];
  cells.forEach((value, j) => {
    context.fillStyle = `hsl(0 0% ${100 - (100 * (Number(value) - low)) / (high - low || 1)}%)`;
    context.fillRect(...square(j));
  });
  Object.assign(context, { strokeStyle: PROOF, lineWidth: 3 });
  for (const j of outlined) context.strokeRect(...square(j));
  return canvas;
}

/** @type {(chart: Chart, row: Row) => string} What was answered for a row, to follow its class. */
function answered(chart, row) {
  const { models, shows } = chart;
  if (!models || !row.answers || shows !== "changes")
    return isWrong(row) ? `, taken for ${quotedClasses(chart, [row.predicted])}` : "";
  const [first, second] = row.answers.map((c) => quotedClasses(chart, [c]));
  if (first === second) return isWrong(row) ? `, and both take it for ${first}` : "";
  return `; ${models[0]} says ${first}, and ${models[1]} ${second}`;
}

/**
 * A row in a list: its class, the answer, the start of its longest text, and the doubt.
 * @param {MapView} map
 * @param {Row} row
 */
export function rowButton(map, row) {
  const { chart } = map;
  const isText = (/** @type {unknown} */ cell) =>
    typeof cell === "string" && Number.isNaN(Number(cell)) && (chart.source || cell.length > 30);
  const text = leastOf(row.cells.filter(isText).map(String), ({ length }) => -length);
  const told = span(
    element("b", {}, capital(row.name)),
    ` is ${quotedClasses(chart, row.own)}${answered(chart, row)}`,
    text && element("span", { className: "pc-excerpt" }, shortened(text.slice(0, 500), 220)),
  );
  const doubt = likelihood(chart, row);
  const figure = doubt && element("small", { title: "How likely its label is to be wrong" }, doubt);
  return choiceButton(map, { row }, image(map, row.cells, 2), told, figure);
}

/** @type {(chart: Chart, row: Row) => string} */
function verdict(chart, row) {
  const { models } = chart;
  const [own, winner, rival] = [row.own, [row.predicted], [row.rival]].map((c) => quotedClasses(chart, c));
  const [first, second] = (row.answers ?? []).map((c) => quotedClasses(chart, [c]));
  if (models) return `It is ${own}. ${capital(models[0])} answered ${first}, and ${models[1]} ${second}.`;
  if (isWrong(row)) return `It is ${own}, but the model answered ${winner}.`;
  return `It is ${own}, and the model answered ${winner}.${row.nearest.length ? ` Its rival was ${rival}.` : ""}`;
}

/**
 * Why a model that polycode fitted answered as it did.
 * @param {MapView} map
 * @param {Row} row
 * @param {number[]} tipping The columns that made a difference.
 */
function explanation(map, row, tipping) {
  const { columns, classes, side } = map.chart;
  const [winner, rival] = [row.predicted, row.rival].map((c) => quotedClasses(map.chart, [c]));
  const effects = tipping.map((column) => {
    const [share, usual] = [row.shares[row.tipped.indexOf(column)], classes[row.rival].usual[column]];
    const effect = share > 1 ? `${rival} would lead` : `${Math.round(100 * share)}% of the lead would go`;
    return span(
      element("b", {}, columns[column]),
      ` is ${shownCell(row.cells[column])}. At ${usual}, ${effect}.`,
    );
  });
  const method = `Each ${side ? "outlined pixel" : "feature"} was set in turn to its usual value for ${rival}.`;
  return [
    heading(`What tipped it towards ${winner}`),
    effects.length
      ? [paragraph(method), bullets(effects)]
      : paragraph("No single feature made much difference."),
    heading("Its nearest training rows"),
    row.nearest.map(({ name, own, cells }) => {
      const told = span(`${capital(name)} is `, ...own.map((c) => named(classes[c])));
      return element("p", { className: "pc-bar" }, image(map, cells, 2), told);
    }),
  ];
}

/**
 * @param {MapView} map
 * @param {Row} row
 */
export function rowPanel(map, row) {
  const { chart } = map;
  const { idColumns, columns, classes } = chart;
  const tipping = row.tipped.filter((_, i) => row.shares[i] >= 0.03);
  const doubt = likelihood(chart, row);
  const told = sentences(verdict(chart, row), doubt && `The chance that its label is wrong is ${doubt}.`);
  /** @type {(name: Node | string, value: string) => HTMLElement} */
  const line = (name, value) => tableRow(element("th", {}, name), element("td", {}, value));
  const chances = (row.chances ?? [])
    .toSorted((a, b) => b[1] - a[1])
    .map(([c, chance]) => line(named(classes[c]), percent(chance)));
  const values = [
    ...idColumns.map((name, j) => line(name, shownCell(row.ids[j]))).slice(2),
    ...row.cells.map((cell, j) => line(columns[row.columns?.[j] ?? j], shownCell(cell))),
  ];
  const which = row.cells.length < columns.length ? `${row.cells.length} of its ${columns.length}` : "Its";
  const folded = [element("summary", {}, `${which} values`), element("table", {}, values)];
  return [
    title(capital(row.name)),
    element("div", { className: "pc-bar" }, image(map, row.cells, 6, tipping), paragraph(told)),
    chances.length && [heading(`The probabilities from ${modelOf(chart)}`), element("table", {}, chances)],
    row.nearest.length && explanation(map, row, tipping),
    values.length && element("details", { open: values.length <= 20, className: "pc-values" }, folded),
  ];
}
