// @ts-check
// The scenes that can hold all that they show, and so need no server.

import { MapView } from "../controls/map-view.js";
import { UnseenMap } from "../controls/unseen-view.js";
import { element, setText } from "../core/dom.js";
import { gapOf, leastOf } from "../core/model.js";
import { bytesOf } from "../core/wire.js";
import { BitBoard } from "./bits.js";
import { Chance } from "./chance.js";
import { Lemma } from "./lemma.js";
import { NetworkView } from "./network.js";
import { NO_FEEDBACK } from "./scene.js";
import { Turning } from "./turning.js";

/** @import { BitsScene, MapScene, SceneMessage, UnseenScene } from "../core/messages.js" */
/** @import { Report, Scene } from "./scene.js" */

/**
 * @template Given
 * @typedef {(parent: HTMLElement, scene: Given, report: Report) => Scene} Opening
 */

/** @type {Record<string, new (...given: any[]) => any>} */
const VIEWS = { turning: Turning, network: NetworkView, lemma: Lemma };

/** @type {(parent: HTMLElement, scene: SceneMessage, report: Report, ask?: (content: any) => Promise<any>) => Scene} */
export function openScene(parent, scene, report, ask) {
  if (scene.kind === "bits") return bits(parent, scene, report);
  if (scene.kind === "unseen") return unseen(parent, scene, report);
  if (scene.kind === "map") return map(parent, scene, report);
  const view =
    scene.kind === "chance"
      ? new Chance(parent, scene, report, ask)
      : new VIEWS[scene.kind](parent, scene, report);
  return { view, control: view.control, demonstrate: () => view.demonstrate() };
}

/** @type {Opening<BitsScene>} */
const bits = (parent, { board, states, demonstration }, report) => {
  let state = 0;
  const view = new BitBoard(parent, (bit) => show(state ^ (1 << bit)));
  const show = (/** @type {number} */ next) => {
    const { decoding, feedback } = states[(state = next)];
    view.show({ ...board, decoding, flipped: [...board.sent.keys()].filter((bit) => (state >> bit) & 1) });
    report(feedback);
  };
  show(0);
  return { demonstrate: () => show(demonstration), state: () => state };
};

/** @type {Opening<MapScene>} */
const map = (parent, { chart, chosen }) => {
  const view = new MapView(parent, chart);
  view.ui.tables.hidden = true;
  if (chosen.length) view.choose({ classes: chosen });
  return { limit: "Mapping your own table needs the full polycode app.", view };
};

/**
 * A dropped word goes to the nearest of the places that were solved.
 * @type {Opening<UnseenScene>}
 */
const unseen = (parent, { chart, places, verdicts }, report) => {
  let shown = 0;
  // An exercise says this in its own words.
  const headline = element("p", { className: "pc-headline", role: "status", hidden: verdicts.length > 0 });
  parent.append(headline);
  const chartAt = (/** @type {number} */ place) => {
    const { at, rows: packed, headline: text } = places[(shown = place)];
    const solved = new Int16Array(bytesOf(packed).buffer);
    const rows = chart.rows.map(({ own }, i) => ({
      own,
      at: [solved[3 * i] / 1000, solved[3 * i + 1] / 1000],
      predicted: solved[3 * i + 2],
    }));
    const classes = chart.classes.with(chart.target, { ...chart.classes[chart.target], word: at });
    setText(headline, text);
    report(verdicts[place] ?? NO_FEEDBACK);
    return { ...chart, classes, rows };
  };
  const view = new UnseenMap(parent, ({ at }) => {
    // It always moves on, or a few presses of an arrow key would get it nowhere.
    const others = [...places.keys()].filter((place) => place !== shown);
    return chartAt(leastOf(others, (place) => gapOf(places[place].at, at)) ?? shown);
  });
  view.show(chartAt(0));
  return {
    view,
    demonstrate: () => view.show(chartAt(Math.min(1, places.length - 1))),
    limit: `The word lands on the nearest of ${places.length} places that were solved beforehand. Hiding another class needs the full polycode app.`,
  };
};
