// @ts-check
// The map's complete lists, a page at a time: pairs of classes, and rows. Each can be downloaded.

import { csvOf } from "../core/csv.js";
import { commas, download, element, percent, setText } from "../core/dom.js";
import { byDoubt, changeOf, mistakesOf } from "../core/map-chart.js";
import { clamp, sumOf } from "../core/model.js";
import { rowButton } from "./map-row.js";
import { bar, choiceButton, namedClasses, note, paragraph, span, tableRow } from "./map-text.js";

/** @import { Chart, Row } from "../core/map-chart.js" */
/** @import { MapLink } from "../core/messages.js" */
/** @import { MapView } from "./map-view.js" */

/**
 * `shown` is the value on the page, if that differs. Numbers are sorted from the largest down,
 * unless the column `rises`.
 * @typedef {object} Column
 * @property {string} title
 * @property {string} help
 * @property {(link: MapLink) => number} value
 * @property {(link: MapLink) => string} [shown]
 * @property {boolean} [rises]
 */

const PAGE = 25;

/**
 * Fills `list` with a page of the items, and returns the buttons that turn the pages.
 * @template Item
 * @param {HTMLElement} list
 * @param {Item[]} items
 * @param {(item: Item) => Node} line
 * @param {string} noun
 */
function pager(list, items, line, noun) {
  const last = Math.max(Math.ceil(items.length / PAGE), 1);
  const back = element("button", { ariaLabel: `Previous page of ${noun}` }, "‹");
  const on = element("button", { ariaLabel: `Next page of ${noun}` }, "›");
  const number = element("input", { inputMode: "numeric", ariaLabel: `Page of ${noun}` });
  const told = note();
  let page = 1;
  const turn = (/** @type {number} */ wanted) => {
    number.value = page = clamp(Math.round(wanted) || 1, 1, last);
    const [from, to] = [(page - 1) * PAGE, Math.min(page * PAGE, items.length)];
    list.replaceChildren(...items.slice(from, to).map(line));
    list.closest(".pc-scrolls")?.scrollTo(0, 0);
    setText(told, `${commas(from + 1)} to ${commas(to)} of ${commas(items.length)}`);
    // A button that is disabled would lose the keyboard's focus.
    [back.ariaDisabled, on.ariaDisabled] = [String(page === 1), String(page === last)];
  };
  back.onclick = () => turn(page - 1);
  on.onclick = () => turn(page + 1);
  number.onchange = () => turn(Number(number.value));
  turn(1);
  return element("div", { className: "pc-bar pc-pager", hidden: last === 1 }, back, number, on, told);
}

/** @type {(text: string, name: string, lines: () => Array<Array<string | number | null>>) => HTMLButtonElement} */
function saveButton(text, name, lines) {
  const onclick = () => download(name, new Blob([csvOf(lines())], { type: "text/csv" }));
  return element("button", { onclick }, text);
}

/**
 * @param {Chart} chart
 * @param {Row[]} rows
 * @param {string} text
 */
function rowsDownload({ idColumns, columns, classes, models }, rows, text) {
  const kept = rows.find((row) => row.columns)?.columns ?? [...columns.keys()];
  const answers = models?.map((model) => `predicted by ${model}`) ?? ["predicted"];
  const button = saveButton(text, "polycode-rows.csv", () => [
    [...idColumns, "true", ...answers, ...kept.map((j) => columns[j]), "label doubt"],
    ...rows.map((row) => [
      ...row.ids,
      row.own.map((c) => classes[c].name).join("; "),
      ...(row.answers ?? [row.predicted]).map((c) => classes[c].name),
      ...(row.columns ? row.cells : kept.map((j) => row.cells[j])),
      row.doubt ?? null,
    ]),
  ]);
  button.disabled = !rows.length;
  return bar(
    button,
    note(kept.length < columns.length && `It has ${kept.length} of the ${columns.length} columns.`),
  );
}

/**
 * Some of the rows, the most doubtful first.
 * @param {MapView} map
 * @param {Row[]} rows
 */
export function rowList(map, rows) {
  const [sorted, list] = [byDoubt(rows), element("div", { className: "pc-map-text" })];
  const pages = pager(list, sorted, (row) => rowButton(map, row), "these rows");
  const hasFigures = map.chart.source !== "labels" && rows.some(({ doubt }) => doubt !== undefined);
  const key = element("small", { hidden: !hasFigures }, "The figure is how likely the label is to be wrong.");
  return [rowsDownload(map.chart, sorted, "Download these rows"), key, list, pages];
}

/** @param {MapView} map All its rows, the most doubtful first. */
export function doubtfulRows(map) {
  const { chart } = map;
  const [rows, list] = [byDoubt(chart.rows), element("div", { className: "pc-map-text pc-scrolls" })];
  list.dataset.part = "hardest";
  const judges = chart.models ? "the two models" : "the model";
  const told =
    chart.source === "labels"
      ? `With no probabilities to go by, the mistakes that few other rows share come first. Probabilities would give a better order.`
      : `The figure is how likely the label is to be wrong, going by ${judges}. Check a row before you change it.`;
  const pages = pager(list, rows, (row) => rowButton(map, row), "rows");
  const save = rowsDownload(chart, rows, `Download all ${commas(rows.length)} rows`);
  return [element("p", { className: "pc-note" }, told), list, bar(pages, save)];
}

/**
 * @param {Chart} chart
 * @returns {Column[]}
 */
function columnsOf({ source, shows, classes, models = [], holds }) {
  if (source === "code") {
    const help = "The angle between the two words, seen from the mean of all words";
    const shown = (/** @type {MapLink} */ { angle }) => `${angle?.toFixed(1)}°`;
    return [{ title: "Angle", help, value: ({ angle = 0 }) => angle, shown, rises: true }];
  }
  if (shows === "changes")
    return [
      {
        title: "Mended",
        help: `Mistakes of ${models[0]} that ${models[1]} does not make`,
        value: ({ change }) => change?.mended ?? 0,
      },
      {
        title: "Made",
        help: `Mistakes of ${models[1]} that ${models[0]} does not make`,
        value: ({ change }) => change?.made ?? 0,
      },
      {
        title: "Change",
        help: "Those made, less those mended",
        value: changeOf,
        shown: (link) => changeOf(link).toLocaleString("en", { signDisplay: "exceptZero" }).replace("-", "−"),
        rises: true,
      },
    ];
  /** @type {(link: MapLink) => number} */
  const share = (link) => mistakesOf(link) / sumOf(link.classes.map((c) => classes[c].count));
  return [
    { title: "Rows", help: "Rows of either class that were taken for the other", value: mistakesOf },
    {
      title: "Share",
      help: "As a share of the two classes' rows",
      value: share,
      shown: (link) => percent(share(link)),
    },
    {
      title: "Holds",
      help: `The share of resamples in which the two are close. Trust ${100 * holds}% or more.`,
      value: ({ support }) => support,
      shown: ({ support }) => (support ? `${Math.round(100 * support)}%` : "–"),
    },
  ];
}

/**
 * Every pair, sorted by the column whose title is pressed, and narrowed by a name.
 * @param {MapView} map
 */
export function pairList(map) {
  const { chart } = map;
  const [{ classes, shows, source }, columns] = [chart, columnsOf(chart)];
  const isChange = shows === "changes";
  /** @type {(link: MapLink) => string} */
  const remark = ({ change, inseparable }) =>
    isChange ? (change?.clear ? "beyond chance" : "") : inseparable ? "hardly told apart" : "";
  const all = chart.links
    .filter(({ change }) => !isChange || change?.mended || change?.made)
    .map((link) => ({ link, names: link.classes.map((c) => classes[c].name) }));
  if (isChange) all.sort((a, b) => Number(b.link.change?.clear) - Number(a.link.change?.clear));
  if (!all.length)
    return paragraph(isChange ? "The two models make the same mistakes." : "No two classes were confused.");

  /** @param {typeof all[number]} pair */
  const line = ({ link }) => {
    const told = span(
      namedClasses(chart, link.classes),
      remark(link) && [" ", element("em", {}, remark(link))],
    );
    const figures = columns.map(({ value, shown }) => shown?.(link) ?? commas(value(link)));
    const cells = [choiceButton(map, { classes: link.classes }, told), ...figures];
    return tableRow(cells.map((cell) => element("td", {}, cell)));
  };
  const [body, pages] = [element("tbody"), span()];
  const filter = element("input", {
    placeholder: "Only a class",
    ariaLabel: "List only the pairs of a class",
  });
  const fill = () => {
    const typed = filter.value.trim().toLowerCase();
    const kept = all.filter(({ names }) => names.some((name) => name.toLowerCase().includes(typed)));
    pages.replaceChildren(kept.length ? pager(body, kept, line, "pairs") : "No pair has such a class.");
    if (!kept.length) body.replaceChildren();
  };
  filter.oninput = fill;

  const { compare } = new Intl.Collator("en", { numeric: true });
  const heads = [null, ...columns].map((column) => {
    const { title = "Pair", help = "" } = column ?? {};
    const button = element("button", { className: "pc-quiet", title: help }, title);
    const head = element("th", { scope: "col" }, button);
    button.onclick = () => {
      const rises = head.ariaSort ? head.ariaSort === "descending" : (column?.rises ?? !column);
      for (const other of heads) other.removeAttribute("aria-sort");
      head.setAttribute("aria-sort", rises ? "ascending" : "descending");
      /** @type {(a: typeof all[number], b: typeof all[number]) => number} */
      const rising = (a, b) =>
        column ? column.value(a.link) - column.value(b.link) : compare(a.names.join(), b.names.join());
      all.sort((a, b) => (rises ? rising(a, b) : rising(b, a)));
      fill();
    };
    return head;
  });
  if (!isChange) heads[1].setAttribute("aria-sort", columns[0].rises ? "ascending" : "descending");
  fill();

  const ways = source === "code" || isChange ? [] : ["first taken for second", "second taken for first"];
  const save = saveButton(`Download all ${commas(all.length)} pairs`, "polycode-pairs.csv", () => [
    ["first class", "second class", ...ways, ...columns.map(({ title }) => title.toLowerCase()), "remark"],
    ...all.map(({ link, names }) => [
      ...names,
      ...link.counts.slice(0, ways.length),
      ...columns.map(({ value }) => value(link)),
      remark(link),
    ]),
  ]);
  const table = element("table", {}, element("thead", {}, tableRow(heads)), body);
  return [filter, element("div", { className: "pc-scrolls" }, table), bar(pages, save)];
}
