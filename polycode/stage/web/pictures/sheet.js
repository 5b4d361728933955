// @ts-check
// A figure for a slide: chosen panels with their titles, a legend and the sentence, as SVG.

import { pixelScale } from "../drawing/axes.js";
import { label, points } from "../drawing/marks.js";
import { layersOf, sizeWithin } from "../drawing/plot.js";
import { svgOf, tag } from "../drawing/svg.js";

/** @import { Look, Panel, Size, StageView } from "../core/part.js" */

const FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif";
const [EDGE, GAP, TITLE_HEIGHT, STRIP_HEIGHT] = [16, 14, 28, 70];
// The page is laid out on about this many square pixels and then enlarged, so fewer means larger type.
const AREAS = { usual: 1250 * 700, large: 860 * 485 };

/**
 * Put items of these widths on lines.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => number} widthOf
 * @param {number} room
 */
export function wrapped(items, widthOf, room) {
  /** @type {Array<Array<{ item: Item, left: number }>>} */
  const rows = [];
  let left = Infinity;
  for (const item of items) {
    if (left + widthOf(item) > room) {
      rows.push([]);
      left = 0;
    }
    rows.at(-1)?.push({ item, left });
    left += widthOf(item);
  }
  return rows;
}

/**
 * @param {string} text
 * @param {number} size
 */
function widthOfText(text, size) {
  const context = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  context.font = `${size}px ${FONT}`;
  return context.measureText(text).width;
}

/**
 * @param {string} text
 * @param {number} size
 * @param {number} room
 */
const linesOf = (text, size, room) =>
  wrapped(text.split(" ").filter(Boolean), (word) => widthOfText(`${word} `, size), room).map((row) =>
    row.map(({ item }) => item).join(" "),
  );

/**
 * @param {StageView} stage
 * @param {{ panels: Panel[], size: Size, largeType: boolean, sentence: string }} choices
 */
export function sheet(stage, { panels, size, largeType, sentence }) {
  const { theme, frame } = stage;
  const zoom = Math.sqrt((size.width * size.height) / (largeType ? AREAS.large : AREAS.usual));
  const page = { width: size.width / zoom, height: size.height / zoom };
  const room = page.width - 2 * EDGE;
  /** @type {Look} */
  const look = {
    ...stage.look,
    hover: null,
    learner: undefined,
    panel: undefined,
    flying: false,
    isFigure: true,
  };
  /** @type {any[]} */
  const writing = [];
  const write = (
    /** @type {string} */ text,
    /** @type {number[]} */ at,
    /** @type {number} */ type,
    bold = false,
  ) => writing.push(label(at, text, theme.text, { size: type, bold, align: "left" }));

  // The foot is laid out upwards, and the panels take what is left.
  let bottom = page.height - EDGE;
  for (const line of linesOf(sentence, 16, room).reverse()) write(line, [EDGE, (bottom -= 21) + 12], 16);
  /** @type {any[]} */
  const keys = [...frame.setup.classes];
  if (frame.held.count && !look.shown) keys.push({ name: "test point", colour: theme.text, hollow: true });
  for (const row of wrapped(keys, ({ name }) => widthOfText(name, 14) + 32, room).reverse()) {
    bottom -= 21;
    for (const { item, left } of row) {
      writing.push(points([EDGE + left + 6, bottom + 10], item, 10, { hollow: item.hollow }));
      write(item.name, [EDGE + left + 17, bottom + 10], 14);
    }
  }

  let drawings = "";
  /** @type {(panel: Panel, left: number, top: number, area: Size) => void} */
  const draw = (panel, left, top, area) => {
    const layers = layersOf(panel.picture(stage, area, look), area, theme);
    const box = { width: area.width, height: area.height, rx: 8 };
    const id = `panel-${panels.indexOf(panel)}`;
    const content = layers.map(({ marks, scale }) => svgOf(marks, scale, theme)).join("");
    const clipped =
      tag("clipPath", { id }, tag("rect", box)) + tag("g", { "clip-path": `url(#${id})` }, content);
    const frameLine = tag("rect", { ...box, fill: "none", stroke: theme.faint });
    drawings += tag("g", { transform: `translate(${left} ${top})` }, clipped + frameLine);
    write(panel.title, [left, top - 14], 16, true);
  };
  const beside = panels.filter(({ weight }) => weight);
  for (const panel of panels.filter(({ weight }) => !weight)) {
    const height = beside.length ? STRIP_HEIGHT : bottom - 8 - EDGE - TITLE_HEIGHT;
    draw(panel, EDGE, (bottom -= height + 8), { width: room, height });
    bottom -= TITLE_HEIGHT - 6;
  }
  const unit = (room - GAP * (beside.length - 1)) / beside.reduce((sum, { weight }) => sum + weight, 0);
  // A slice or a projection must say so on a slide too.
  const captions = beside.map((panel) => {
    const { caption } = panel.picture(stage, { width: unit * panel.weight, height: bottom }, look);
    return linesOf(caption, 12, Math.min(unit * panel.weight, (panel.aspects?.[1] ?? 9) * (bottom - 120)));
  });
  const height = Math.max(
    bottom - EDGE - TITLE_HEIGHT - 15 * Math.max(...captions.map((one) => one.length)) - 12,
    60,
  );
  const areas = beside.map((panel) =>
    sizeWithin({ width: unit * panel.weight, height }, /** @type {any} */ (panel.aspects)),
  );
  let left = (page.width - areas.reduce((sum, { width }) => sum + width + GAP, -GAP)) / 2;
  beside.forEach((panel, i) => {
    draw(panel, left, EDGE + TITLE_HEIGHT, areas[i]);
    captions[i].forEach((line, row) =>
      write(line, [left, EDGE + TITLE_HEIGHT + areas[i].height + 12 + 15 * row], 12),
    );
    left += areas[i].width + GAP;
  });

  const spaces = { xmlns: "http://www.w3.org/2000/svg", "xmlns:xlink": "http://www.w3.org/1999/xlink" };
  const paper = tag("rect", { width: page.width + 1, height: page.height + 1, fill: theme.background });
  return tag(
    "svg",
    {
      ...spaces,
      ...size,
      viewBox: `0 0 ${page.width} ${page.height}`,
      "font-family": FONT,
      "stroke-linejoin": "round",
    },
    paper + drawings + svgOf(writing, pixelScale(page), theme),
  );
}
