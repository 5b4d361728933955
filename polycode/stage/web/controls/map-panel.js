// @ts-check
// The words beside the map: how far to trust it, and all about a class, a pair of classes or a row.

import { csvOf } from "../core/csv.js";
import { counted, download, element, joined, percent } from "../core/dom.js";
import { extent } from "../core/model.js";
import { PROOF } from "../drawing/palette.js";
import { isWrong, mistakesOf, rowsOf } from "../pictures/class-map.js";
import { swatch } from "./classes.js";

/** @import { MapLink, MapMessage, MapRow } from "../core/messages.js" */
/** @import { Choice } from "../pictures/class-map.js" */

const MOST_LISTED = 40;

/** @type {(tag: string) => (...children: Array<Node | string>) => HTMLElement} */
const make =
  (tag) =>
  (...children) =>
    element(tag, {}, ...children);
const [heading, title, paragraph, item, bold, span] = ["h3", "h2", "p", "li", "b", "span"].map(make);
const list = (/** @type {Array<Node | string>} */ items) =>
  element("ul", {}, ...items.map((one) => item(one)));
const whole = (/** @type {number} */ count) => Math.max(Math.round(count), Number(count > 0));
const shownCell = (/** @type {unknown} */ cell) =>
  typeof cell === "number" ? String(Number(cell.toPrecision(6))) : String(cell ?? "missing");

export class MapPanel {
  /**
   * @param {MapMessage} chart
   * @param {(choice: Choice) => void} choose
   */
  constructor(chart, choose) {
    this.chart = chart;
    this.choose = choose;
    const pixels = chart.side ? chart.rows.flatMap(({ cells }) => cells.map(Number)) : [];
    this.range = extent(pixels);
  }

  /** @param {Choice} choice */
  about(choice) {
    const { classes, row, rows } = choice;
    if (row) return this.#row(row);
    if (rows) return [title(`You selected ${counted(rows.length, "row")}`), ...this.#rows(rows)];
    if (!classes) return this.#overview();
    return classes.length === 1
      ? this.#class(classes[0])
      : this.#pair(classes, rowsOf(this.chart, choice) ?? []);
  }

  hardest() {
    const wrong = this.chart.rows.filter(isWrong).sort((a, b) => b.miss - a.miss);
    if (!wrong.length) return [paragraph("The model got every held-out row right.")];
    return wrong.slice(0, 25).map((row) => this.#rowButton(row));
  }

  /** @param {number} c */
  #named(c) {
    return element(
      "span",
      { className: "pc-named" },
      swatch(this.chart.classes[c]),
      this.chart.classes[c].name,
    );
  }

  /** @param {number[]} own */
  #names(own) {
    return joined(own.map((c) => `“${this.chart.classes[c].name}”`));
  }

  /**
   * @param {Choice} choice
   * @param {...(Node | string)} children
   */
  #button(choice, ...children) {
    return element("button", { className: "pc-line", onclick: () => this.choose(choice) }, ...children);
  }

  /**
   * @param {MapLink} link
   * @param {number[]} named
   */
  #linkButton(link, named) {
    const names = named.flatMap((c, i) => (i ? [" and ", this.#named(c)] : [this.#named(c)]));
    return this.#button({ classes: link.classes }, span(...names), counted(whole(mistakesOf(link)), "row"));
  }

  /** @param {MapRow} row */
  #rowButton(row) {
    const mistake = isWrong(row) ? `, taken for ${this.#names([row.predicted])}` : "";
    const told = ` is ${this.#names(row.own)}${mistake}`;
    return this.#button({ row }, ...this.#image(row.cells, 2), span(bold(capital(row.name)), told));
  }

  /** @param {number} support */
  #trust(support) {
    if (!support) return "Chance alone could make them this close, so do not count on it.";
    const share = `${Math.round(100 * support)}% of resamples`;
    return support >= this.chart.holds
      ? `They stay close in ${share}.`
      : `They are close in only ${share}, so do not count on it.`;
  }

  #overview() {
    const { trust, links, classes } = this.chart;
    return [
      title(classes.length > 2 ? "Classes that lie close are alike" : "The two classes"),
      paragraph(`Click a class${this.chart.rows.length ? ", a line or a row" : ""} to learn more.`),
      ...(links.length ? [heading("Most often confused")] : []),
      ...links.slice(0, 5).map((link) => this.#linkButton(link, link.classes)),
      heading("How far to trust the map"),
      paragraph(
        trust.join(" ") +
          (links.some(({ torn }) => torn) ? " A dashed line joins a pair that had no room." : ""),
      ),
    ];
  }

  /** @param {number} c */
  #class(c) {
    const { count, right, traits, usual, nearest, support } = this.chart.classes[c];
    const neighbour = `Its nearest neighbour on the map is ${this.#names([nearest])}.`;
    if (!this.chart.rows.length) return [title(this.#named(c)), paragraph(neighbour)];
    const links = this.chart.links.filter(({ classes }) => classes.includes(c));
    const [rows, rightRows] = [counted(count, "held-out row"), right.toLocaleString("en")];
    // With several labels, recall is about the predicted set, which the map does not show.
    const record = this.chart.graded
      ? `It is a best class of ${rows}. In ${rightRows} of them, the top score went to one of the row's best classes.`
      : `The model got ${rightRows} of its ${rows} right, which is a recall of ${percent(right / count)}.`;
    return [
      title(this.#named(c)),
      paragraph(count ? record : "None of its rows was held out, so its place says little."),
      ...(this.chart.classes.length > 2 ? [paragraph(`${neighbour} ${this.#trust(support)}`)] : []),
      heading(links.length ? "Its rivals, counting mistakes both ways" : "Its rivals"),
      ...links.slice(0, 6).map((link) =>
        this.#linkButton(
          link,
          link.classes.filter((other) => other !== c),
        ),
      ),
      ...(links.length ? [] : [paragraph("It was never confused with another class.")]),
      heading("What sets it apart"),
      ...this.#image(usual, 5),
      traits.length ? list(traits) : paragraph("No single feature clearly does."),
    ];
  }

  /**
   * @param {number[]} pair
   * @param {MapRow[]} rows
   */
  #pair(pair, rows) {
    const link = this.chart.links.find(({ classes }) => pair.every((c) => classes.includes(c)));
    const head = title(this.#named(pair[0]), " and ", this.#named(pair[1]));
    if (!link) return [head, paragraph("No held-out row of either was taken for the other.")];
    const [a, b] = link.classes.map((c) => this.#names([c]));
    const [there, back] = link.counts.map(whole);
    const torn = link.torn ? " The plane had no room to show that." : "";
    const trust = this.chart.classes.length > 2 ? this.#trust(link.support) + torn : "";
    const part =
      rows.length < Math.round(mistakesOf(link)) ? ` This page holds ${rows.length} of those rows.` : "";
    return [
      head,
      paragraph(
        `The model took ${counted(there, "row")} of ${a} for ${b}, and ${back} the other way. ${trust}${part}`,
      ),
      ...this.#rows(rows),
    ];
  }

  /** @param {MapRow[]} rows */
  #rows(rows) {
    const { idColumns, columns, classes } = this.chart;
    const lines = rows.map(({ ids, own, predicted, cells }) => [
      ...ids,
      own.map((c) => classes[c].name).join("; "),
      classes[predicted].name,
      ...cells,
    ]);
    const save = () =>
      download(
        "polycode-rows.csv",
        new Blob([csvOf([[...idColumns, "true", "predicted", ...columns], ...lines])], { type: "text/csv" }),
      );
    return [
      span(element("button", { onclick: save, disabled: !rows.length }, "Download these rows")),
      ...rows.slice(0, MOST_LISTED).map((row) => this.#rowButton(row)),
      ...(rows.length > MOST_LISTED
        ? [paragraph(`The download has ${rows.length - MOST_LISTED} more.`)]
        : []),
    ];
  }

  /** @param {MapRow} row */
  #row(row) {
    const { columns, classes, side } = this.chart;
    const [winner, rival] = [row.predicted, row.rival].map((c) => this.#names([c]));
    const tipping = row.tipped
      .map((column, i) => ({ column, share: row.shares[i] }))
      .filter(({ share }) => share >= 0.03);
    const tipped = tipping.map(({ column, share }) => {
      const effect = share > 1 ? `${rival} would lead` : `${Math.round(100 * share)}% of the lead would go`;
      return span(
        bold(columns[column]),
        ` is ${shownCell(row.cells[column])}. At ${classes[row.rival].usual[column]}, ${effect}.`,
      );
    });
    const values = columns.map((name, j) =>
      element("tr", {}, element("th", {}, name), element("td", {}, shownCell(row.cells[j]))),
    );
    return [
      title(capital(row.name)),
      element(
        "div",
        { className: "pc-bar" },
        ...this.#image(
          row.cells,
          6,
          tipping.map(({ column }) => column),
        ),
        paragraph(
          isWrong(row)
            ? `It is ${this.#names(row.own)}, but the model answered ${winner}.`
            : `It is ${this.#names(row.own)}, and the model answered ${winner}. Its rival was ${rival}.`,
        ),
      ),
      heading(`What tipped it towards ${winner}`),
      ...(tipped.length
        ? [
            paragraph(
              `Each ${side ? "outlined pixel" : "feature"} was set in turn to its usual value for ${rival}.`,
            ),
            list(tipped),
          ]
        : [paragraph("No single feature made much difference.")]),
      heading("Its nearest training rows"),
      ...row.nearest.map(({ name, own, cells }) =>
        element(
          "p",
          { className: "pc-bar" },
          ...this.#image(cells, 2),
          span(`${capital(name)} is `, ...own.map((c) => this.#named(c))),
        ),
      ),
      element(
        "details",
        { open: columns.length <= 20 },
        element("summary", {}, "Its values"),
        element("table", {}, ...values),
      ),
    ];
  }

  /**
   * Nothing, unless the features are the pixels of a square image.
   * @param {unknown[]} cells
   * @param {number} em Its side.
   * @param {number[]} outlined
   */
  #image(cells, em, outlined = []) {
    const [{ side }, [low, high]] = [this.chart, this.range];
    if (!side) return [];
    const step = Math.ceil((28 * em) / side);
    const canvas = element("canvas", {
      width: side * step,
      height: side * step,
      style: `width: ${em}em`,
      ariaHidden: "true",
    });
    const context = canvas.getContext("2d");
    const square = (/** @type {number} */ j) => [step * (j % side), step * Math.floor(j / side), step, step];
    cells.forEach((value, j) => {
      context.fillStyle = `hsl(0 0% ${100 - (100 * (Number(value) - low)) / (high - low || 1)}%)`;
      context.fillRect(...square(j));
    });
    Object.assign(context, { strokeStyle: PROOF, lineWidth: 3 });
    for (const j of outlined) context.strokeRect(...square(j));
    return [canvas];
  }
}

/** @param {string} text */
const capital = (text) => text[0].toUpperCase() + text.slice(1);
