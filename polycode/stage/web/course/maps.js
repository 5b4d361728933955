// @ts-check
// The two kinds of map that a slide or an exercise can show. Neither needs a server.

import { MapView } from "../controls/map-view.js";
import { UnseenMap } from "../controls/unseen-view.js";
import { element, setText } from "../core/dom.js";
import { minus, size } from "../core/model.js";
import { bytesOf } from "../core/wire.js";
import { NO_VERDICT } from "./scene.js";

/** @import { MapScene, UnseenScene } from "../core/messages.js" */
/** @import { Report } from "./scene.js" */

export class KeptMap {
  limit = "Mapping your own table needs the full polycode app.";

  /**
   * @param {HTMLElement} parent
   * @param {MapScene} scene
   */
  constructor(parent, { chart, chosen }) {
    const view = new MapView(parent, chart);
    view.ui.tables.hidden = true;
    if (chosen.length) view.choose({ classes: chosen });
  }
}

/** A dropped word goes to the nearest of the places that were solved. */
export class SolvedUnseenMap {
  /**
   * @param {HTMLElement} parent
   * @param {UnseenScene} scene
   * @param {Report} report
   */
  constructor(parent, scene, report) {
    const { places } = scene;
    this.scene = scene;
    this.report = report;
    this.limit = `The word lands on the nearest of ${places.length} places that were solved beforehand. Hiding another class needs the full polycode app.`;
    // An exercise says this in its own words.
    this.headline = element("p", {
      className: "pc-headline",
      role: "status",
      hidden: scene.verdicts.length > 0,
    });
    parent.append(this.headline);
    this.view = new UnseenMap(parent, ({ at }) => {
      // It always moves on, or a few presses of an arrow key would get it nowhere.
      const gaps = places.map((place, i) => (i === this.place ? Infinity : size(minus(place.at, at))));
      return this.#goTo(gaps.indexOf(Math.min(...gaps)));
    });
    this.place = 0;
    this.view.show(this.#goTo(0));
  }

  demonstrate() {
    this.view.show(this.#goTo(1));
  }

  /** @param {number} place */
  #goTo(place) {
    const { chart, places, verdicts } = this.scene;
    const { at, rows: packed, headline } = places[(this.place = place)];
    const solved = new Int16Array(bytesOf(packed).buffer);
    const rows = chart.rows.map(({ own }, i) => ({
      own,
      at: [solved[3 * i] / 1000, solved[3 * i + 1] / 1000],
      predicted: solved[3 * i + 2],
    }));
    const classes = chart.classes.with(chart.target, { ...chart.classes[chart.target], word: at });
    setText(this.headline, headline);
    this.report(verdicts[place] ?? NO_VERDICT);
    return { ...chart, classes, rows };
  }
}
