// @ts-check
// The views that a page of the app can show. app/host/view.js gives each its place.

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

const FRAME_MS = 20;
const LONGEST_STALE_MS = 800;
const LOST =
  "The connection to the server is lost, and your changes are waiting for it. If the app is behind a " +
  "proxy, check that the proxy passes on WebSockets.";

let nPlotlyFailures = 0;
/** A browser never asks again for a module that failed, so each try has an address of its own. */
function loadPlotly() {
  const address = new URL(`plotly.js${nPlotlyFailures ? `?try=${nPlotlyFailures}` : ""}`, import.meta.url);
  const loading = import(address.href);
  loading.catch(() => nPlotlyFailures++);
  return loading;
}

/** @type {Record<string, View>} */
const VIEWS = {
  stage(parent, ask, retired) {
    /** @type {Stage | undefined} */ let stage;
    retired.onabort = () => stage?.retired.abort();
    return ({ layout, mode }) => {
      stage ??= new Stage(parent, ask, LAYOUTS[layout], loadPlotly);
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
 * A run of the page keeps the browser busy, so a picture that is being solved goes first. The
 * address has to follow an edit, though, and does not wait long.
 * @param {HTMLElement} parent
 */
async function rerunSoon(parent) {
  if (parent.hasAttribute("data-pc-stale")) return;
  parent.toggleAttribute("data-pc-stale", true);
  const latest = performance.now() + LONGEST_STALE_MS;
  do await new Promise((done) => setTimeout(done, FRAME_MS));
  while (parent.querySelector(".pc-stage[aria-busy=true]") && performance.now() < latest);
  dispatchEvent(new Event("polycode-rerun"));
  parent.removeAttribute("data-pc-stale");
}

/**
 * @param {HTMLElement} parent
 * @param {string} view
 */
function make(parent, view) {
  const notice = element("p", { className: "pc-unloaded", role: "alert" }, LOST);
  const channel = new Channel({
    rerun: () => rerunSoon(parent),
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
  // Streamlit may give the same place to a new view, which would then stand below the dead one.
  parent.replaceChildren();
}
