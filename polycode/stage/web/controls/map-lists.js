// @ts-check
// The map's complete lists, a page at a time: pairs of classes, and rows. Each can be downloaded.

import { csvOf } from "../core/csv.js";
import { download, element, joined, percent, setText, shortened } from "../core/dom.js";
import { byDoubt, changeOf, isWrong, mistakesOf } from "../core/map-chart.js";
import { clamp } from "../core/model.js";
import { swatch } from "./classes.js";

/** @import { Chart, Choice, Row } from "../core/map-chart.js" */
/** @import { MapLink } from "../core/messages.js" */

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

/** @type {(text: string) => string} */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(chart: Chart, c: number) => HTMLElement} */
export const namedClass = ({ classes }, c) =>
  element("span", { className: "pc-named" }, swatch(classes[c]), classes[c].name);

/** @type {(chart: Chart, own: number[]) => string} */
export const quotedClasses = ({ classes }, own) => joined(own.map((c) => `“${classes[c].name}”`));

/** @type {(share: number) => string} It never claims to be sure. */
export const likelihood = (share) =>
  share > 0.99 ? "over 99%" : share < 0.01 ? "under 1%" : `${Math.round(100 * share)}%`;

/** @type {(chart: Chart, row: Row) => boolean} With labels alone, a doubt gives only an order. */
export const hasLikelihood = ({ source }, { doubt }) => doubt !== undefined && source !== "labels";

/**
 * Fills `list` with a page of the items, and returns the buttons that turn the pages.
 * @template Item
 * @param {HTMLElement} list
 * @param {Item[]} items
 * @param {(item: Item) => Node} line
 * @param {string} noun
 */
export function pager(list, items, line, noun) {
  const [last, count] = [Math.max(Math.ceil(items.length / PAGE), 1), items.length.toLocaleString("en")];
  const [back, on] = [
    ["‹", "Previous"],
    ["›", "Next"],
  ].map(([sign, way]) => element("button", { ariaLabel: `${way} page of ${noun}` }, sign));
  const number = element("input", { inputMode: "numeric", ariaLabel: `Page of ${noun}` });
  const told = element("span", { className: "pc-note" });
  let page = 1;
  const turn = (/** @type {number} */ wanted) => {
    number.value = page = clamp(Math.round(wanted) || 1, 1, last);
    const [from, to] = [(page - 1) * PAGE, Math.min(page * PAGE, items.length)];
    list.replaceChildren(...items.slice(from, to).map(line));
    list.closest(".pc-scrolls")?.scrollTo(0, 0);
    setText(told, `${(from + 1).toLocaleString("en")} to ${to.toLocaleString("en")} of ${count}`);
    // A button that is disabled would lose the keyboard's focus.
    [back.ariaDisabled, on.ariaDisabled] = [String(page === 1), String(page === last)];
  };
  back.onclick = () => turn(page - 1);
  on.onclick = () => turn(page + 1);
  number.onchange = () => turn(Number(number.value));
  turn(1);
  return element("div", { className: "pc-bar pc-pager", hidden: last === 1 }, back, number, on, told);
}

/**
 * @param {string} text
 * @param {string} name
 * @param {() => Array<Array<string | number | null>>} lines
 */
const saveButton = (text, name, lines) =>
  element(
    "button",
    { onclick: () => download(name, new Blob([csvOf(lines())], { type: "text/csv" })) },
    text,
  );

/**
 * @param {Chart} chart
 * @param {Row[]} rows
 * @param {string} text
 */
export function rowsDownload({ idColumns, columns, classes, models }, rows, text) {
  const button = saveButton(text, "polycode-rows.csv", () => {
    const kept = rows.find((row) => row.columns)?.columns ?? [...columns.keys()];
    const answers = models?.map((model) => `predicted by ${model}`) ?? ["predicted"];
    return [
      [...idColumns, "true", ...answers, ...kept.map((j) => columns[j]), "label doubt"],
      ...rows.map((row) => [
        ...row.ids,
        row.own.map((c) => classes[c].name).join("; "),
        ...(row.answers ?? [row.predicted]).map((c) => classes[c].name),
        ...(row.columns ? row.cells : kept.map((j) => row.cells[j])),
        row.doubt ?? null,
      ]),
    ];
  });
  const kept = rows.find((row) => row.columns)?.columns?.length ?? columns.length;
  const note = kept < columns.length ? `It has ${kept} of the ${columns.length} columns.` : "";
  button.disabled = !rows.length;
  return element(
    "span",
    { className: "pc-bar pc-wrap" },
    button,
    element("span", { className: "pc-note" }, note),
  );
}

/**
 * What was answered for a row, to follow its class.
 * @param {Chart} chart
 * @param {Row} row
 */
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
 * @param {Chart} chart
 * @param {Row} row
 */
export function rowLine(chart, row) {
  const texts = row.cells
    .filter(
      (cell) => typeof cell === "string" && Number.isNaN(Number(cell)) && (chart.source || cell.length > 30),
    )
    .map(String);
  const text = texts.reduce((longest, one) => (one.length > longest.length ? one : longest), "");
  const told = element(
    "span",
    {},
    element("b", {}, capital(row.name)),
    ` is ${quotedClasses(chart, row.own)}${answered(chart, row)}`,
  );
  if (text) told.append(element("span", { className: "pc-excerpt" }, shortened(text.slice(0, 500), 220)));
  const title = "How likely its label is to be wrong";
  return [
    told,
    ...(hasLikelihood(chart, row) ? [element("small", { title }, likelihood(row.doubt ?? 0))] : []),
  ];
}

/**
 * All the rows, the most doubtful first.
 * @param {Chart} chart
 * @param {(row: Row) => HTMLElement} button
 */
export function doubtfulRows(chart, button) {
  const [rows, list] = [byDoubt(chart.rows), element("div", { className: "pc-map-text pc-scrolls" })];
  list.dataset.part = "hardest";
  const judges = chart.models ? "the two models" : "the model";
  const note =
    chart.source === "labels"
      ? `With no probabilities to go by, the mistakes that few other rows share come first. Probabilities would give a better order.`
      : `The figure is how likely the label is to be wrong, going by ${judges}. Check a row before you change it.`;
  const pages = pager(list, rows, button, "rows");
  const save = rowsDownload(chart, rows, `Download all ${rows.length.toLocaleString("en")} rows`);
  return [
    element("p", { className: "pc-note" }, note),
    list,
    element("div", { className: "pc-bar pc-wrap" }, pages, save),
  ];
}

/**
 * @param {Chart} chart
 * @returns {Column[]}
 */
function columnsOf({ source, shows, classes, models = [], holds }) {
  if (source === "code") {
    const help = "The angle between the two words, seen from the mean of all words";
    return [
      {
        title: "Angle",
        help,
        value: ({ angle = 0 }) => angle,
        shown: ({ angle }) => `${angle?.toFixed(1)}°`,
        rises: true,
      },
    ];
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
  const share = (link) => mistakesOf(link) / link.classes.reduce((sum, c) => sum + classes[c].count, 0);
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
 * @param {Chart} chart
 * @param {(choice: Choice) => void} choose
 */
export function pairList(chart, choose) {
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
    return [
      element("p", {}, isChange ? "The two models make the same mistakes." : "No two classes were confused."),
    ];

  /** @param {typeof all[number]} pair */
  const line = ({ link }) => {
    const [a, b] = link.classes.map((c) => namedClass(chart, c));
    const button = element(
      "button",
      { className: "pc-line", onclick: () => choose({ classes: link.classes }) },
      element("span", {}, a, " and ", b),
    );
    if (remark(link)) button.firstChild.append(" ", element("em", {}, remark(link)));
    const cells = columns.map(({ value, shown }) =>
      element("td", {}, shown?.(link) ?? value(link).toLocaleString("en")),
    );
    return element("tr", {}, element("td", {}, button), ...cells);
  };
  const [body, pages] = [element("tbody"), element("span")];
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
    const button = element(
      "button",
      { className: "pc-quiet", title: column?.help ?? "" },
      column?.title ?? "Pair",
    );
    const head = element("th", { scope: "col" }, button);
    button.onclick = () => {
      const rises = head.ariaSort ? head.ariaSort === "descending" : (column?.rises ?? !column);
      for (const other of heads) other.removeAttribute("aria-sort");
      head.setAttribute("aria-sort", rises ? "ascending" : "descending");
      all.sort(
        (a, b) =>
          (rises ? 1 : -1) *
          (column ? column.value(a.link) - column.value(b.link) : compare(a.names.join(), b.names.join())),
      );
      fill();
    };
    return head;
  });
  if (!isChange) heads[1].setAttribute("aria-sort", columns[0].rises ? "ascending" : "descending");
  fill();

  const ways = source === "code" || isChange ? [] : ["first taken for second", "second taken for first"];
  const save = saveButton(
    `Download all ${all.length.toLocaleString("en")} pairs`,
    "polycode-pairs.csv",
    () => [
      ["first class", "second class", ...ways, ...columns.map(({ title }) => title.toLowerCase()), "remark"],
      ...all.map(({ link, names }) => [
        ...names,
        ...link.counts.slice(0, ways.length),
        ...columns.map(({ value }) => value(link)),
        remark(link),
      ]),
    ],
  );
  const table = element("table", {}, element("thead", {}, element("tr", {}, ...heads)), body);
  return [
    filter,
    element("div", { className: "pc-scrolls" }, table),
    element("div", { className: "pc-bar pc-wrap" }, pages, save),
  ];
}
