// @ts-check
// Streamlit runs this text itself, from no address, so it can import nothing by a relative path.

/**
 * @typedef {object} Component
 * @property {Uint8Array} data JSON, as shell/component.py writes it.
 * @property {HTMLElement} parentElement
 * @property {(name: string, value: unknown) => void} setStateValue
 */

/**
 * A proxy may strip a prefix that the server never sees. Streamlit's own scripts were found beside
 * the address that the page was loaded from, and so are ours.
 * @param {string} path
 */
function address(path) {
  const [loaded] = performance.getEntriesByType("navigation");
  return new URL(`component/${path}`, loaded.name).href;
}

/**
 * @param {HTMLElement} parent
 * @param {unknown} error
 */
function explain(parent, error) {
  if (parent.querySelector(".pc-unloaded")) return;
  const message = Object.assign(document.createElement("p"), { className: "pc-unloaded", role: "alert" });
  message.textContent =
    "The pictures could not be loaded. Reload the page to try again. If the app is behind a proxy, " +
    `check that the proxy passes on ${address("")}. The browser said: ${error}`;
  parent.prepend(message);
}

/**
 * If another tab was given a secret first, that one stays, or its work would be out of reach.
 * @param {string} cookie
 */
function keep(cookie) {
  const [pair] = cookie.split(";");
  const held = document.cookie.split("; ").find((one) => /^polycode-visitor=[0-9a-f]{32}$/.test(one));
  document.cookie = cookie.replace(pair, held ?? pair) + (location.protocol === "https:" ? "; secure" : "");
}

// Streamlit joins whatever changes within one tick into one request. If a fragment has a part in it,
// only that fragment is run, and a click on the page is lost. So our requests wait while the
// visitor works one of Streamlit's controls, and then each goes out alone.
const PRESS_MS = 500;
const RELEASE_MS = 50;
/** @type {WeakSet<EventTarget>} */
const components = new WeakSet();
/** @type {(() => void)[]} */
const waiting = [];
let pause = 0;

/** @param {number} milliseconds */
function pauseFor(milliseconds) {
  clearTimeout(pause);
  pause = window.setTimeout(() => {
    pause = 0;
    sendNext();
  }, milliseconds);
}

/**
 * Streamlit sends a change from a timer. A busy browser handles clicks before timers, so a click
 * could still join the change. This runs that timer's work at once.
 * @param {() => void} change
 */
function sendAtOnce(change) {
  const usual = window.setTimeout;
  /** @type {(() => void)[]} */
  const due = [];
  /** @type {(work: () => void, delay?: number) => number} */
  const catching = (work, delay) => (delay ? usual(work, delay) : (due.push(work), 0));
  Object.assign(window, { setTimeout: catching });
  try {
    change();
  } finally {
    window.setTimeout = usual;
  }
  for (const work of due) work();
}

function sendNext() {
  const change = pause ? undefined : waiting.shift();
  if (!change) return;
  sendAtOnce(change);
  pauseFor(0);
}

/** @param {Event} event */
function giveWay(event) {
  const isOurs = event.target === document.body || event.composedPath().some((node) => components.has(node));
  if (!isOurs) pauseFor(event.type === "pointerdown" ? PRESS_MS : RELEASE_MS);
}

for (const type of ["pointerdown", "pointerup", "click", "keydown"]) addEventListener(type, giveWay, true);

/** @param {Component} component */
export default function ({ data: bytes, parentElement, setStateValue }) {
  const data = JSON.parse(new TextDecoder().decode(bytes));
  if (data.cookie) keep(data.cookie);
  components.add(parentElement);
  const send = (/** @type {unknown} */ request) => {
    waiting.push(() => setStateValue("request", request));
    sendNext();
  };
  import(address(data.module))
    .then((host) => host.mount(parentElement, send, data.reply))
    .catch((error) => explain(parentElement, error));
  // If it fails, the component that needs it says so.
  if (data.preload) import(address(data.preload)).catch(() => {});
}
