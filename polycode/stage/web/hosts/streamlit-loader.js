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
// only that fragment is run, and a click on the page is lost. So our requests go one at a time, and
// they wait while the visitor works one of Streamlit's controls.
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

function sendNext() {
  if (pause || !waiting.length) return;
  waiting.shift()?.();
  pauseFor(0);
}

/** @param {Event} event */
function giveWay(event) {
  const isOurs = event.target === document.body || event.composedPath().some((node) => components.has(node));
  // A clicker's keys press one of Streamlit's buttons, wherever the focus is.
  const isClicker = event instanceof KeyboardEvent && event.key.startsWith("Page") && !event.repeat;
  if (isClicker || !isOurs) pauseFor(event.type === "pointerdown" ? PRESS_MS : RELEASE_MS);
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
