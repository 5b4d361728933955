// @ts-check
// The words beside the map: how far to trust it, and all about a family, a class, a pair or a row.

import { counted, element, percent } from "../core/dom.js";
import { byDoubt, changeOf, claimsOf, isWrong, mistakesOf, modelOf, rowsOf } from "../core/map-chart.js";
import { extent } from "../core/model.js";
import { PROOF } from "../drawing/palette.js";
import { swatch } from "./classes.js";
import {
  capital,
  hasLikelihood,
  likelihood,
  namedClass,
  pager,
  quotedClasses,
  rowLine,
  rowsDownload,
} from "./map-lists.js";

/** @import { Chart, Choice, Row } from "../core/map-chart.js" */
/** @import { MapFamily, MapLink, MapMessage } from "../core/messages.js" */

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
  typeof cell === "number" && !Number.isInteger(cell)
    ? String(Number(cell.toPrecision(6)))
    : String(cell ?? "missing");

export class MapPanel {
  /**
   * @param {Chart} chart
   * @param {MapMessage} message It has the figures of both models, if there are two.
   * @param {(choice: Choice) => void} choose
   */
  constructor(chart, message, choose) {
    this.chart = chart;
    this.message = message;
    this.choose = choose;
    // Only polycode knows that it held the rows out.
    this.rowNoun = chart.source ? "row" : "held-out row";
    const pixels = chart.side ? message.rows.flatMap(({ cells }) => cells.map(Number)) : [];
    this.range = extent(pixels);
  }

  /** @param {Choice} choice */
  about(choice) {
    const { classes, row, rows } = choice;
    const family = this.chart.families?.[choice.family ?? -1];
    if (row) return this.#row(row);
    if (rows) return this.#selection(rows);
    if (family) return this.#family(family);
    if (!classes) return this.#overview();
    const own = rowsOf(this.chart, choice) ?? [];
    return classes.length === 1 ? this.#class(classes[0], own) : this.#pair(classes, own);
  }

  /** @param {Row} row */
  rowButton(row) {
    return this.#button({ row }, ...this.#image(row.cells, 2), ...rowLine(this.chart, row));
  }

  /** @param {number} c */
  #named(c) {
    return namedClass(this.chart, c);
  }

  /** @param {number[]} own */
  #names(own) {
    return quotedClasses(this.chart, own);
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
    const change = `${Math.abs(changeOf(link)).toLocaleString("en")} ${changeOf(link) < 0 ? "fewer" : "more"}`;
    const count = this.chart.shows === "changes" ? change : counted(whole(mistakesOf(link)), "row");
    return this.#button(
      { classes: link.classes },
      span(...names),
      link.angle === undefined ? count : `${Math.round(link.angle)}°`,
    );
  }

  /**
   * The first few under a heading, or nothing if there are none.
   * @param {string} text
   * @param {MapLink[]} links
   */
  #someLinks(text, links) {
    const more = links.length > 5 ? ` (5 of ${links.length.toLocaleString("en")})` : "";
    return links.length
      ? [heading(text + more), ...links.slice(0, 5).map((link) => this.#linkButton(link, link.classes))]
      : [];
  }

  /** @param {number} number */
  #familyButton(number) {
    const { name, colour, members } = /** @type {MapFamily[]} */ (this.chart.families)[number];
    const named = element("span", { className: "pc-named" }, swatch({ colour, marker: "square" }), name);
    return this.#button({ family: number }, span(named), String(members.length));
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
    const { trust, links, classes, rows, families = [], shows, source } = this.chart;
    const [blurred, others] = [true, false].map((is) =>
      links.filter((link) => Boolean(link.inseparable) === is),
    );
    const often = blurred.length ? "Also often confused" : "Most often confused";
    const confusions = [
      ...this.#someLinks("Hardly told apart", blurred),
      ...(others.length ? [heading(source === "code" ? "The closest words" : often)] : []),
      ...others.slice(0, blurred.length > 2 ? 3 : 5).map((link) => this.#linkButton(link, link.classes)),
    ];
    const hasTorn = shows !== "changes" && links.some(({ torn }) => torn);
    const hasStructure = this.message.links.some(({ support }) => support >= this.chart.holds);
    const lead = hasStructure ? "Classes that lie close are alike" : "The classes";
    return [
      title(classes.length > 2 ? lead : "The two classes"),
      paragraph(`Click a class${rows.length ? ", a line or a row" : ""} to learn more.`),
      ...(shows === "changes" ? this.#changes() : confusions),
      heading("How far to trust the map"),
      paragraph(trust.join(" ") + (hasTorn ? " A dashed line joins a pair that had no room." : "")),
      ...(families.length ? [heading(`The ${families.length} families, and their sizes`)] : []),
      ...families.map((_, number) => this.#familyButton(number)),
    ];
  }

  #changes() {
    const { models = [], classes } = this.message;
    const total = (/** @type {"count" | "right" | "secondRight"} */ key) =>
      classes.reduce((sum, one) => sum + (one[key] ?? 0), 0);
    const [before, after] = [total("right"), total("secondRight")].map((right) =>
      percent(1 - right / total("count")),
    );
    const clear = this.chart.links.filter(({ change }) => change?.clear);
    return [
      paragraph(`${capital(models[0])} gets ${before} of the rows wrong, and ${models[1]} ${after}.`),
      ...this.#someLinks(
        `Confusions that ${models[1]} mends`,
        clear.filter((link) => changeOf(link) < 0),
      ),
      ...this.#someLinks(
        `Confusions that ${models[1]} makes`,
        clear.filter((link) => changeOf(link) > 0),
      ),
      ...(clear.length ? [] : [paragraph("No pair's mistakes change by more than chance would give.")]),
    ];
  }

  /** @param {MapFamily} family */
  #family({ name, members }) {
    const { rows, order } = this.chart;
    const kin = new Set(members);
    const own = rows.filter((row) => row.own.some((c) => kin.has(c)));
    const wrong = own.filter(isWrong);
    const within = wrong.filter((row) => kin.has(row.predicted)).length;
    const record = `${capital(modelOf(this.chart))} got ${wrong.length.toLocaleString("en")} of their ${counted(own.length, this.rowNoun)} wrong, and ${within.toLocaleString("en")} of those mistakes stay within the family.`;
    // A slide holds only a sample of the rows.
    const isCounted = own.length && this.message.rest;
    return [
      title(name),
      paragraph(
        `This family has ${members.length} ${members.length === 1 ? "class" : "classes"}. ${isCounted ? record : ""}`,
      ),
      ...(own.length ? [heading("Its classes, with recall and precision")] : []),
      ...order
        .filter((c) => kin.has(c))
        .map((c) => this.#button({ classes: [c] }, span(this.#named(c)), own.length ? this.#rates(c) : "")),
    ];
  }

  /** @param {number} c */
  #rates(c) {
    const { right, count } = this.chart.classes[c];
    return [count, claimsOf(this.chart, c)].map((all) => (all ? percent(right / all) : "–")).join(" · ");
  }

  /** @param {number} c */
  #claims(c) {
    const claimed = claimsOf(this.chart, c);
    if (!claimed) return "It never gave this answer.";
    const precision = percent(this.chart.classes[c].right / claimed);
    return `It gave this answer for ${counted(claimed, "row")}, with a precision of ${precision}.`;
  }

  /** @param {number} c */
  #record(c) {
    const { count, right, secondRight = 0 } = this.message.classes[c];
    const [{ models, graded }, rows] = [this.chart, counted(count, this.rowNoun)];
    if (!count)
      return this.chart.source
        ? "No row has this label."
        : "None of its rows was held out, so its place says little.";
    const [first, second] = [right, secondRight].map((some) => some.toLocaleString("en"));
    if (models) return `Of its ${rows}, ${models[0]} got ${first} right, and ${models[1]} ${second}.`;
    // With several labels, recall is about the predicted set, which the map does not show.
    return graded
      ? `It is a best class of ${rows}. In ${first} of them, the top score went to one of the row's best classes.`
      : `The model got ${first} of its ${rows} right, which is a recall of ${percent(right / count)}. ${this.#claims(c)}`;
  }

  /**
   * @param {number} c
   * @param {Row[]} rows
   */
  #class(c, rows) {
    const { classes, families = [], source, shows } = this.chart;
    const { traits, usual, nearest, support } = classes[c];
    const neighbour = `Its nearest neighbour on the map is ${this.#names([nearest])}.`;
    const links = this.chart.links.filter(
      (link) => link.classes.includes(c) && (shows !== "changes" || changeOf(link)),
    );
    const rivals = links.slice(0, 6).map((link) =>
      this.#linkButton(
        link,
        link.classes.filter((other) => other !== c),
      ),
    );
    const number = families.findIndex(({ members }) => members.includes(c));
    const family = number < 0 ? [] : [heading("Its family"), this.#familyButton(number)];
    if (!this.chart.rows.length)
      return [
        title(this.#named(c)),
        paragraph(neighbour),
        ...(links.length ? [heading("The words that point most nearly its way"), ...rivals] : []),
        ...family,
      ];
    const [told, none] =
      shows === "changes"
        ? ["How its mistakes change, counting both ways", "They do not."]
        : [
            links.length ? "Its rivals, counting mistakes both ways" : "Its rivals",
            "It was never confused with another class.",
          ];
    const apart = [
      heading("What sets it apart"),
      ...this.#image(usual, 5),
      traits.length ? list(traits) : paragraph("No single feature clearly does."),
    ];
    return [
      title(this.#named(c)),
      paragraph(this.#record(c)),
      ...(classes.length > 2 ? [paragraph(`${neighbour} ${this.#trust(support)}`)] : []),
      heading(told),
      ...(links.length ? rivals : [paragraph(none)]),
      ...family,
      ...(source ? [] : apart),
      ...(rows.length
        ? [
            element(
              "details",
              {},
              element("summary", {}, "Its rows, the most doubtful first"),
              ...this.#rows(rows),
            ),
          ]
        : []),
    ];
  }

  /**
   * @param {number[]} pair
   * @param {Row[]} rows
   */
  #pair(pair, rows) {
    const { links, classes, models = [], shows } = this.chart;
    const link = links.find((one) => pair.every((c) => one.classes.includes(c)));
    const head = title(this.#named(pair[0]), " and ", this.#named(pair[1]));
    if (!link) return [head, paragraph(`No ${this.rowNoun} of either was taken for the other.`)];
    const torn = link.torn ? " The plane had no room to show that." : "";
    if (link.angle !== undefined) {
      const chance = link.support
        ? "That is closer than random words would be."
        : "Other words are closer, or random ones could be as close.";
      return [
        head,
        paragraph(`Seen from the mean of all words, the angle between theirs is ${link.angle}°. ${chance}`),
      ];
    }
    const [a, b] = link.classes.map((c) => this.#names([c]));
    /** @type {(model: string, counts: number[]) => string} */
    const took = (model, [there, back]) =>
      `${capital(model)} took ${counted(whole(there), "row")} of ${a} for ${b}, and ${whole(back).toLocaleString("en")} the other way.`;
    const told = [took(modelOf(this.chart), link.counts)];
    if (shows === "changes" && link.change) {
      const { counts, mended, made, clear } = link.change;
      told.push(
        took(models[1], counts),
        `It mends ${counted(mended, "mistake")} and makes ${made.toLocaleString("en")}, which ${clear ? "is beyond chance" : "chance alone could give"}.`,
      );
    } else {
      if (link.inseparable)
        told.push(
          "Between these two it hardly beats a coin. They may be one class under two names, or their labels may be mixed up.",
        );
      if (classes.length > 2) told.push(this.#trust(link.support) + torn);
    }
    if (rows.length < Math.round(mistakesOf(link)))
      told.push(`This page holds ${rows.length} of those rows.`);
    return [head, paragraph(told.join(" ")), ...this.#rows(rows)];
  }

  /** @param {Row[]} rows */
  #selection(rows) {
    const hasUnseen = this.chart.rest && (this.chart.families || rows.some((row) => !row.drawn));
    return [
      title(`You selected ${counted(rows.length, "row")}`),
      ...(hasUnseen
        ? [paragraph("These are all the rows that lie there, whether or not they are drawn.")]
        : []),
      ...this.#rows(rows),
    ];
  }

  /** @param {Row[]} rows */
  #rows(rows) {
    const [sorted, page] = [byDoubt(rows), element("div", { className: "pc-map-text" })];
    const pages = pager(page, sorted, (row) => this.rowButton(row), "these rows");
    return [rowsDownload(this.chart, sorted, "Download these rows"), page, pages];
  }

  /** @param {Row} row */
  #verdict(row) {
    const { models } = this.chart;
    const [own, winner, rival] = [row.own, [row.predicted], [row.rival]].map((some) => this.#names(some));
    const [first, second] = (row.answers ?? []).map((c) => this.#names([c]));
    const told = models
      ? `It is ${own}. ${capital(models[0])} answered ${first}, and ${models[1]} ${second}.`
      : isWrong(row)
        ? `It is ${own}, but the model answered ${winner}.`
        : `It is ${own}, and the model answered ${winner}.${row.nearest.length ? ` Its rival was ${rival}.` : ""}`;
    return hasLikelihood(this.chart, row)
      ? `${told} The chance that its label is wrong is ${likelihood(row.doubt ?? 0)}.`
      : told;
  }

  /** @param {Row} row */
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
    /** @type {(name: Node | string, value: string) => HTMLElement} */
    const line = (name, value) => element("tr", {}, element("th", {}, name), element("td", {}, value));
    const values = [
      ...this.chart.idColumns.map((name, j) => line(name, shownCell(row.ids[j]))).slice(2),
      ...row.cells.map((cell, j) => line(columns[row.columns?.[j] ?? j], shownCell(cell))),
    ];
    const chances = (row.chances ?? [])
      .toSorted((a, b) => b[1] - a[1])
      .map(([c, chance]) => line(this.#named(c), percent(chance)));
    const explanation = [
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
    ];
    const isWhole = row.cells.length === columns.length;
    const summary = element(
      "summary",
      {},
      isWhole ? "Its values" : `${row.cells.length} of its ${columns.length} values`,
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
        paragraph(this.#verdict(row)),
      ),
      ...(chances.length
        ? [heading(`The probabilities from ${modelOf(this.chart)}`), element("table", {}, ...chances)]
        : []),
      ...(row.nearest.length ? explanation : []),
      ...(values.length
        ? [
            element(
              "details",
              { open: values.length <= 20, className: "pc-values" },
              summary,
              element("table", {}, ...values),
            ),
          ]
        : []),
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
    if (!side || cells.length < side ** 2) return [];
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
