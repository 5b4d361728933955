// @ts-check
// The marks that canvas.js paints, as SVG.

import { canvasWith } from "./canvas.js";
import { markerPolygons } from "./markers.js";

/** @import { Scale } from "./axes.js" */
/** @import { Theme } from "../core/part.js" */

/** @param {unknown} text */
const escaped = (text) => String(text).replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
/** @param {number} value */
const short = (value) => Number(value.toFixed(2));

/**
 * @param {string} name
 * @param {Record<string, unknown>} attributes
 * @param {string} content Markup, which is not escaped.
 */
export function tag(name, attributes, content = "") {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  const written = given.map(
    ([key, value]) => ` ${key}="${escaped(typeof value === "number" ? short(value) : value)}"`,
  );
  return `<${name}${written.join("")}>${content}</${name}>`;
}

/** @param {number[][]} points */
const outline = (points, dx = 0, dy = 0) =>
  `M${points.map(([x, y]) => `${short(x + dx)} ${short(y + dy)}`).join("L")}Z`;

/** @type {Record<string, (mark: any, scale: Scale, theme: Theme) => string>} */
const WRITERS = {
  raster({ pixels, low, high }, { x, y }) {
    const box = {
      x: x(low[0]),
      y: y(high[1]),
      width: x(high[0]) - x(low[0]),
      height: y(low[1]) - y(high[1]),
    };
    return tag("image", {
      ...box,
      preserveAspectRatio: "none",
      "xlink:href": canvasWith(pixels).toDataURL(),
    });
  },
  polygon({ points, colour, alpha }, { x, y }) {
    const corners = /** @type {number[][]} */ (points).map((point) => [x(point[0]), y(point[1])]);
    return corners.length ? tag("path", { d: outline(corners), fill: colour, "fill-opacity": alpha }) : "";
  },
  lines({ xy, colour, width, alpha, dashed }, { x, y }) {
    let d = "";
    for (let i = 0; i < xy.length; i += 2) {
      if (Number.isNaN(xy[i])) continue;
      d += `${i === 0 || Number.isNaN(xy[i - 2]) ? "M" : "L"}${short(x(xy[i]))} ${short(y(xy[i + 1]))}`;
    }
    const style = { stroke: colour, "stroke-width": width, "stroke-opacity": alpha };
    return d && tag("path", { d, fill: "none", ...style, "stroke-dasharray": dashed ? "4 4" : undefined });
  },
  points(mark, { x, y }, theme) {
    let markup = "";
    for (let i = 0; i < mark.xy.length; i += 2) {
      for (const { points, fill, stroke, width } of markerPolygons(
        mark,
        mark.sizes[i / 2] ?? mark.sizes,
        theme,
      )) {
        const d = outline(points, x(mark.xy[i]), y(mark.xy[i + 1]));
        markup += tag("path", { d, fill: fill ?? "none", stroke, "stroke-width": width });
      }
    }
    return markup && tag("g", { opacity: mark.alpha }, markup);
  },
  crowd: ({ groups }, scale, theme) => svgOf(groups, scale, theme),
  label({ at, text, colour, size, bold, align, alpha }, { x, y }, theme) {
    const anchor = { left: "start", center: "middle", right: "end" }[/** @type {string} */ (align)];
    const place = { x: x(at[0]), y: y(at[1]) + 0.35 * size, "text-anchor": anchor };
    const type = { "font-size": size, "font-weight": bold ? 700 : 400, fill: colour, opacity: alpha };
    const halo = { stroke: theme.background, "stroke-width": size / 3.5, "paint-order": "stroke" };
    return text && tag("text", { ...place, ...type, ...halo }, escaped(text));
  },
};

/**
 * @param {any[]} marks
 * @param {Scale} scale
 * @param {Theme} theme
 */
export const svgOf = (marks, scale, theme) =>
  marks.map((mark) => WRITERS[mark.type](mark, scale, theme)).join("");
