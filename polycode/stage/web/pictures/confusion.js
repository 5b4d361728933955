// @ts-check
// The confusion matrix, in the order that the map suggests. Its marks are in pixels.

import { shortened } from "../core/dom.js";
import { label, outline, rectangle } from "../drawing/marks.js";
import { NEUTRAL, PROOF } from "../drawing/palette.js";

/** @import { MapMessage } from "../core/messages.js" */
/** @import { Size, Theme } from "../core/part.js" */

/**
 * @param {MapMessage} chart
 * @param {number[]} chosen
 * @param {Size} area
 * @param {Theme} theme
 */
export function confusionPicture({ classes, links, order }, chosen, { width, height }, theme) {
  const k = classes.length;
  const isNamed = (height - 24) / k >= 10;
  const letters = Math.min(Math.max(...classes.map(({ name }) => name.length)), Math.floor(width / 22));
  const left = isNamed ? 28 + 6.2 * letters : 4;
  const [across, down] = [Math.min((width - left - 4) / k, 64), Math.min((height - 28) / k, 44)];
  const placeOf = (/** @type {number} */ c) => order.indexOf(c);
  const corner = (/** @type {number} */ row, /** @type {number} */ column) => [
    left + column * across,
    24 + row * down,
  ];
  const entries = [
    ...classes.map(({ right }, c) => [c, c, right]),
    ...links.flatMap(({ classes: [a, b], counts }) => [
      [a, b, counts[0]],
      [b, a, counts[1]],
    ]),
  ].filter(([, , count]) => count > 0);

  const type = Math.min(12, down - 1);
  const cells = entries.flatMap(([truth, answer, count]) => {
    const [x, y] = corner(placeOf(truth), placeOf(answer));
    const [share, gap] = [count / Math.max(classes[truth].count, 1), Number(across > 8)];
    const [colour, alpha] =
      truth === answer
        ? [NEUTRAL, 0.1 + 0.35 * share]
        : [PROOF, Math.min(0.15 + 1.1 * Math.sqrt(share), 0.8)];
    const text = String(Math.round(count) || "<1");
    const fits = down >= 12 && across > 6 * text.length;
    return [
      rectangle([x, y], [x + across - gap, y + down - gap], colour, isNamed ? alpha : 1),
      ...(fits
        ? [
            {
              ...label([x + across / 2, y + down / 2], text, theme.text, { size: Math.min(type, 11) }),
              bare: true,
            },
          ]
        : []),
    ];
  });
  const names = order.flatMap((c, place) => {
    const text = shortened(classes[c].name, letters);
    const [[x], [, y]] = [corner(0, place + 0.5), corner(place + 0.5, 0)];
    const bold = chosen.includes(c);
    // Long names do not fit above the columns, so there the classes are numbered.
    const isShort = 6.5 * letters < across;
    return [
      label([left - 5, y], isShort ? text : `${text}  ${place + 1}`, theme.text, {
        size: type,
        align: "right",
        bold,
      }),
      label([x, 13], isShort ? text : across < 16 && place % 2 ? "" : String(place + 1), theme.text, {
        size: Math.min(type, 11),
        bold,
      }),
    ];
  });
  const [a, b] = chosen.map(placeOf);
  const outlined =
    chosen.length === 2
      ? [
          [a, b, b + 1],
          [b, a, a + 1],
        ]
      : chosen.length
        ? [[a, 0, k]]
        : [];
  return {
    axes: { low: [0, 0], high: [1, 1], ticks: [[], []] },
    marks: [],
    overlay: [
      ...cells,
      ...(isNamed ? names : []),
      outline(corner(0, 0), corner(k, k), theme.faint),
      ...outlined.map(([row, from, to]) => outline(corner(row, from), corner(row + 1, to), theme.text, 2)),
    ],
    caption: "True classes run down, and the model's answers run across, with similar classes side by side.",
    /** @type {(pixel: number[]) => number[]} The true class and the answer there, as far as there are any. */
    classesAt: ([x, y]) => {
      const [truth, answer] = [order[Math.floor((y - 24) / down)], order[Math.floor((x - left) / across)]];
      return [...new Set([truth, answer])].filter((c) => c !== undefined);
    },
  };
}
