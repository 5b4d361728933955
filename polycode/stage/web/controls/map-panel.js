// @ts-check
// The words beside the map: how far to trust it, and all about a family, a class or a pair.

import { capital, commas, counted, element, percent, sentences } from "../core/dom.js";
import { changeOf, claimsOf, isWrong, mistakesOf, modelOf, ratesOf, rowsOf } from "../core/map-chart.js";
import { sumOf } from "../core/model.js";
import { rowList } from "./map-lists.js";
import { image, rowPanel } from "./map-row.js";
import {
  bullets,
  choiceButton,
  heading,
  named,
  namedClasses,
  paragraph,
  quotedClasses,
  span,
  title,
} from "./map-text.js";

/** @import { Chart, Choice, Row } from "../core/map-chart.js" */
/** @import { MapFamily, MapLink } from "../core/messages.js" */
/** @import { MapView } from "./map-view.js" */

const whole = (/** @type {number} */ count) => Math.max(Math.round(count), Number(count > 0));

/** @type {(chart: Chart) => string} Only polycode knows that it held the rows out. */
const rowNoun = ({ source }) => (source ? "row" : "held-out row");

/** @type {(map: MapView, choice: Choice) => unknown[]} */
export function panelOf(map, choice) {
  const { classes, row, rows } = choice;
  const family = map.chart.families?.[choice.family ?? -1];
  if (row) return rowPanel(map, row);
  if (rows) return selectionPanel(map, rows);
  if (family) return familyPanel(map, family);
  if (!classes) return overview(map);
  const own = rowsOf(map.chart, choice) ?? [];
  return classes.length === 1 ? classPanel(map, classes[0], own) : pairPanel(map, classes, own);
}

/** @type {(map: MapView, links: MapLink[], unnamed?: number) => HTMLElement[]} */
function linkButtons(map, links, unnamed) {
  return links.map((link) => {
    const { classes, angle } = link;
    const others = classes.filter((c) => c !== unnamed);
    const change = `${commas(Math.abs(changeOf(link)))} ${changeOf(link) < 0 ? "fewer" : "more"}`;
    const count = map.chart.shows === "changes" ? change : counted(whole(mistakesOf(link)), "row");
    const figure = angle === undefined ? count : `${Math.round(angle)}°`;
    return choiceButton(map, { classes }, span(namedClasses(map.chart, others)), figure);
  });
}

/** @type {(map: MapView, text: string, links: MapLink[]) => unknown} The first few, if there are any. */
function someLinks(map, text, links) {
  const more = links.length > 5 && ` (5 of ${commas(links.length)})`;
  return links.length && [heading(text, more), linkButtons(map, links.slice(0, 5))];
}

/** @type {(map: MapView, family: number) => HTMLElement} */
function familyButton(map, family) {
  const { name, colour, members } = /** @type {MapFamily[]} */ (map.chart.families)[family];
  const told = span(named({ name, colour, marker: "square" }));
  return choiceButton(map, { family }, told, String(members.length));
}

/** @type {(chart: Chart, support: number) => string} */
function trustIn({ holds }, support) {
  if (!support) return "Chance alone could make them this close, so do not count on it.";
  const share = `${Math.round(100 * support)}% of resamples`;
  return support >= holds
    ? `They stay close in ${share}.`
    : `They are close in only ${share}, so do not count on it.`;
}

/** @param {MapView} map */
function overview(map) {
  const { trust, links, classes, rows, families = [], shows, holds } = map.chart;
  const hasTorn = shows !== "changes" && links.some(({ torn }) => torn);
  const hasStructure = map.message.links.some(({ support }) => support >= holds);
  const lead = hasStructure ? "Classes that lie close are alike" : "The classes";
  return [
    title(classes.length > 2 ? lead : "The two classes"),
    paragraph(`Click a class${rows.length ? ", a line or a row" : ""} to learn more.`),
    shows === "changes" ? changes(map) : confusions(map),
    heading("How far to trust the map"),
    paragraph(sentences(trust, hasTorn && "A dashed line joins a pair that had no room.")),
    families.length && heading(`The ${families.length} families, and their sizes`),
    families.map((_, family) => familyButton(map, family)),
  ];
}

/** @param {MapView} map */
function confusions(map) {
  const { links, source } = map.chart;
  const blurred = links.filter((link) => link.inseparable);
  const others = links.filter((link) => !link.inseparable).slice(0, blurred.length > 2 ? 3 : 5);
  const often = blurred.length ? "Also often confused" : "Most often confused";
  return [
    someLinks(map, "Hardly told apart", blurred),
    someLinks(map, source === "code" ? "The closest words" : often, others),
  ];
}

/** @param {MapView} map */
function changes(map) {
  const { models = [], classes, links } = map.chart;
  const total = (/** @type {"count" | "right" | "secondRight"} */ key) =>
    sumOf(classes.map((one) => one[key] ?? 0));
  const [before, after] = [total("right"), total("secondRight")].map((right) => 1 - right / total("count"));
  const clear = links.filter(({ change }) => change?.clear);
  const [mended, made] = [-1, 1].map((sign) => clear.filter((link) => sign * changeOf(link) > 0));
  return [
    paragraph(
      `${capital(models[0])} gets ${percent(before)} of the rows wrong, and ${models[1]} ${percent(after)}.`,
    ),
    someLinks(map, `Confusions that ${models[1]} mends`, mended),
    someLinks(map, `Confusions that ${models[1]} makes`, made),
    !clear.length && paragraph("No pair's mistakes change by more than chance would give."),
  ];
}

/** @type {(map: MapView, family: MapFamily) => unknown[]} */
function familyPanel(map, { name, members }) {
  const { chart } = map;
  const kin = new Set(members);
  const own = chart.rows.filter((row) => row.own.some((c) => kin.has(c)));
  const wrong = own.filter(isWrong);
  const within = wrong.filter((row) => kin.has(row.predicted));
  const record = `${capital(modelOf(chart))} got ${commas(wrong.length)} of their ${counted(own.length, rowNoun(chart))} wrong, and ${commas(within.length)} of those mistakes stay within the family.`;
  const size = `This family has ${members.length} ${members.length === 1 ? "class" : "classes"}.`;
  // A slide holds only a sample of the rows.
  const isCounted = own.length && chart.rest;
  const rates = own.length && ratesOf(chart);
  const line = (/** @type {number} */ c) =>
    choiceButton(
      map,
      { classes: [c] },
      span(named(chart.classes[c])),
      rates && rates.of(c).map(percent).join(" · "),
    );
  return [
    title(name),
    paragraph(sentences(size, isCounted && record)),
    rates && heading(`Its classes, with ${rates.name}`),
    chart.order.filter((c) => kin.has(c)).map(line),
  ];
}

/** @type {(chart: Chart, c: number) => string} */
function claimsSentence(chart, c) {
  const claimed = claimsOf(chart, c);
  if (!claimed) return "It never gave this answer.";
  const precision = percent(chart.classes[c].right / claimed);
  return `It gave this answer for ${counted(claimed, "row")}, with a precision of ${precision}.`;
}

/** @type {(map: MapView, c: number) => string} */
function recordOf({ chart, message }, c) {
  const { count, right, secondRight = 0 } = message.classes[c];
  const [{ models, graded, source }, rows] = [chart, counted(count, rowNoun(chart))];
  if (!count)
    return source ? "No row has this label." : "None of its rows was held out, so its place says little.";
  const [first, second] = [right, secondRight].map(commas);
  if (models) return `Of its ${rows}, ${models[0]} got ${first} right, and ${models[1]} ${second}.`;
  // With several labels, recall is about the predicted set, which the map does not show.
  return graded
    ? `It is a best class of ${rows}. In ${first} of them, the top score went to one of the row's best classes.`
    : `The model got ${first} of its ${rows} right, which is a recall of ${percent(right / count)}. ${claimsSentence(chart, c)}`;
}

/** @type {(map: MapView, c: number, rows: Row[]) => unknown[]} */
function classPanel(map, c, rows) {
  const { chart } = map;
  const { classes, families = [], source, shows } = chart;
  const { traits, usual, nearest, support } = classes[c];
  const head = title(named(classes[c]));
  const neighbour = `Its nearest neighbour on the map is ${quotedClasses(chart, [nearest])}.`;
  const links = chart.links.filter(
    (link) => link.classes.includes(c) && (shows !== "changes" || changeOf(link)),
  );
  const rivals = links.length && linkButtons(map, links.slice(0, 6), c);
  const number = families.findIndex(({ members }) => members.includes(c));
  const family = number >= 0 && [heading("Its family"), familyButton(map, number)];
  if (!chart.rows.length)
    return [
      head,
      paragraph(neighbour),
      rivals && heading("The words that point most nearly its way"),
      rivals,
      family,
    ];
  const [told, none] =
    shows === "changes"
      ? ["How its mistakes change, counting both ways", "They do not."]
      : [
          `Its rivals${rivals ? ", counting mistakes both ways" : ""}`,
          "It was never confused with another class.",
        ];
  const apart = traits.length ? bullets(traits) : paragraph("No single feature clearly does.");
  const summary = element("summary", {}, "Its rows, the most doubtful first");
  return [
    head,
    paragraph(recordOf(map, c)),
    classes.length > 2 && paragraph(`${neighbour} ${trustIn(chart, support)}`),
    heading(told),
    rivals || paragraph(none),
    family,
    !source && [heading("What sets it apart"), image(map, usual, 5), apart],
    rows.length && element("details", {}, summary, rowList(map, rows)),
  ];
}

/** @type {(map: MapView, pair: number[], rows: Row[]) => unknown[]} */
function pairPanel(map, pair, rows) {
  const { chart } = map;
  const { links, classes, models = [], shows } = chart;
  const link = links.find((one) => pair.every((c) => one.classes.includes(c)));
  const head = title(namedClasses(chart, pair));
  if (!link) return [head, paragraph(`No ${rowNoun(chart)} of either was taken for the other.`)];
  const { angle, support, change, inseparable, torn } = link;
  if (angle !== undefined) {
    const chance = support
      ? "That is closer than random words would be."
      : "Other words are closer, or random ones could be as close.";
    return [
      head,
      paragraph(`Seen from the mean of all words, the angle between theirs is ${angle}°. ${chance}`),
    ];
  }
  const [a, b] = link.classes.map((c) => quotedClasses(chart, [c]));
  /** @type {(model: string, counts: number[]) => string} */
  const took = (model, [there, back]) =>
    `${capital(model)} took ${counted(whole(there), "row")} of ${a} for ${b}, and ${commas(whole(back))} the other way.`;
  const ofChange = change && [
    took(models[1], change.counts),
    `It mends ${counted(change.mended, "mistake")} and makes ${commas(change.made)}, which ${change.clear ? "is beyond chance" : "chance alone could give"}.`,
  ];
  const ofOneModel = [
    inseparable &&
      "Between these two it hardly beats a coin. They may be one class under two names, or their labels may be mixed up.",
    classes.length > 2 && [trustIn(chart, support), torn && "The plane had no room to show that."],
  ];
  const told = sentences(
    took(modelOf(chart), link.counts),
    (shows === "changes" && ofChange) || ofOneModel,
    rows.length < Math.round(mistakesOf(link)) && `This page holds ${rows.length} of those rows.`,
  );
  return [head, paragraph(told), rowList(map, rows)];
}

/** @type {(map: MapView, rows: Row[]) => unknown[]} */
function selectionPanel(map, rows) {
  const hasUnseen = map.chart.rest && (map.chart.families || rows.some((row) => !row.drawn));
  return [
    title(`You selected ${counted(rows.length, "row")}`),
    hasUnseen && paragraph("These are all the rows that lie there, whether or not they are drawn."),
    rowList(map, rows),
  ];
}
