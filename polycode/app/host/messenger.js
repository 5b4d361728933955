// @ts-check
// Asks Streamlit to run the page: after a view has changed what the page shows, and after Back or
// Forward. The server cannot tell those from a request that was sent before it changed the address.

/**
 * @typedef {object} Component
 * @property {Uint8Array} data
 * @property {(name: string, value: unknown) => void} setStateValue
 * @property {(name: string, value: unknown) => void} setTriggerValue
 */

/** @typedef {{ id: number, query: string, isOverwritten?: boolean }} Visit */

/** @type {Component} */ let component;
/** @type {Visit | null} */ let untold = null;
/** Until the server answers, or the visitor does something else. @type {Visit | null} */
let unanswered = null;
let [path, asked] = ["", 0];

/** `data-pc-stale` says that the page has yet to follow. */
function rerun() {
  document.documentElement.toggleAttribute("data-pc-stale", true);
  component.setStateValue("asked", (asked = Math.random()));
  component.setTriggerValue("keep", true);
}

/** A visit to another page waits for that page, which may have been asked for by an earlier address. */
function tellOfVisit() {
  if (!untold || location.pathname !== path) return;
  if (untold.query === location.search) tell(untold);
  untold = null;
}

/** @param {Visit} visit */
function tell(visit) {
  component.setStateValue("visit", (unanswered = visit));
  rerun();
}

/** A run that had not heard of a visit may write its own address over it. The server must undo that. */
function defendVisit() {
  if (unanswered && location.pathname === path && location.search !== unanswered.query)
    tell({ ...unanswered, id: Math.random(), isOverwritten: true });
}

// When the server changes the page, Streamlit first gives the old page the new one's query, and Back
// would stop there. That entry is the one that the visitor has not acted on, so the new page replaces it.
let untouched = "";
for (const type of ["pointerdown", "keydown", "popstate"])
  addEventListener(type, () => ([untouched, unanswered] = ["", null]), true);
history.pushState = (state, title, address) => {
  const { href, pathname, search } = new URL(address ?? "", location.href);
  const isSamePage = pathname === location.pathname;
  const isHalfWay = untouched === location.href && !isSamePage && search === location.search;
  History.prototype[isHalfWay ? "replaceState" : "pushState"].call(history, state, title, address);
  untouched = isSamePage ? href : "";
  queueMicrotask(defendVisit);
};
history.replaceState = (state, title, address) => {
  History.prototype.replaceState.call(history, state, title, address);
  queueMicrotask(defendVisit);
};

addEventListener("polycode-rerun", rerun);
addEventListener("popstate", () => {
  untold = { id: Math.random(), query: location.search };
  tellOfVisit();
});

/** @param {Component} given */
export default function (given) {
  const { script, answered } = JSON.parse(new TextDecoder().decode(given.data));
  const isNewPage = path !== location.pathname;
  [component, path] = [given, location.pathname];
  if (isNewPage || answered === asked) {
    document.documentElement.removeAttribute("data-pc-stale");
    unanswered = null;
  }
  tellOfVisit();
  // The views need this soon. If it fails, they say so.
  import(new URL(script, performance.getEntriesByType("navigation")[0].name).href).catch(() => {});
}
