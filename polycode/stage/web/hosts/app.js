// @ts-check
// The views that a page of the app can show. app/host/view.js gives each its place.

import { Lemma } from "../controls/lemma.js";
import { MapView } from "../controls/map-view.js";
import { UnseenMap } from "../controls/unseen-view.js";
import { Channel } from "../core/channel.js";
import { element } from "../core/dom.js";
import { Stage } from "../core/stage.js";
import { BitBoard } from "../course/bits.js";
import { LiveLesson } from "../course/live.js";
import { LAYOUTS } from "../layouts/all.js";

/** @import { Ask } from "../core/channel.js" */

/**
 * A view is made once. What it returns gets the page's data, at first and after each run.
 * @typedef {(parent: HTMLElement, ask: Ask, retired: AbortSignal) => (data: any) => unknown} View
 */

const LOST =
  "The connection to the server is lost, and your changes are waiting for it. If the app is behind a " +
  "proxy, check that the proxy passes on WebSockets.";

/** @type {Record<string, View>} */
const VIEWS = {
  stage(parent, ask, retired) {
    /** @type {Stage | undefined} */ let stage;
    retired.onabort = () => stage?.retired.abort();
    return ({ layout, mode }) => {
      stage ??= new Stage(parent, ask, LAYOUTS[layout]);
      stage.setMode(mode);
      stage.refresh();
    };
  },

  map(parent, ask, retired) {
    /** @type {MapView | undefined} */ let view;
    retired.onabort = () => view?.retired.abort();
    return async ({ id, withTables }) => {
      const chart = id === view?.chart.id ? view?.chart : await ask({ type: "chart" });
      const { ui } = (view ??= new MapView(parent, chart));
      ui.tables.hidden = !withTables;
      ui.slide.hidden = false;
      ui.slide.onclick = () => ask({ type: "slide", chosen: view?.choice.classes ?? [] });
      view.show(chart);
    };
  },

  unseen(parent, ask, retired) {
    const view = new UnseenMap(parent, ask);
    retired.onabort = () => view.retired.abort();
    return async () => view.show(await ask(null));
  },

  lemma(parent, _, retired) {
    const view = new Lemma(parent);
    retired.onabort = () => view.retired.abort();
    return () => view.changed();
  },

  bits(parent, ask) {
    const flip = async (/** @type {number | null} */ bit) => board.show(await ask(bit));
    /** @type {BitBoard} */
    const board = new BitBoard(parent, flip);
    return () => flip(null);
  },

  lesson(parent, ask, retired) {
    const lesson = new LiveLesson(parent, ask, retired);
    return (mode) => lesson.update(mode);
  },
};

/** @type {Map<HTMLElement, { update: ReturnType<View>, channel: Channel, retired: AbortController }>} */
const shown = new Map();

/**
 * @param {HTMLElement} parent
 * @param {string} view
 */
function make(parent, view) {
  const notice = element("p", { className: "pc-unloaded", role: "alert" }, LOST);
  const channel = new Channel({
    rerun: () => dispatchEvent(new Event("polycode-rerun")),
    lost: (isLost) => (isLost ? parent.prepend(notice) : notice.remove()),
  });
  const retired = new AbortController();
  return { update: VIEWS[view](parent, channel.ask, retired.signal), channel, retired };
}

/**
 * @param {HTMLElement} parent
 * @param {string} view
 * @param {unknown} data
 * @param {string} [address] Of its channel, if it has one.
 */
export function show(parent, view, data, address) {
  const own = shown.get(parent) ?? make(parent, view);
  shown.set(parent, own);
  if (address) own.channel.open(address);
  return own.update(data);
}

/** @param {HTMLElement} parent */
export function remove(parent) {
  shown.get(parent)?.retired.abort();
  shown.get(parent)?.channel.close();
  shown.delete(parent);
}
