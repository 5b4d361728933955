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

/** @param {Component} component */
export default function ({ data: bytes, parentElement, setStateValue }) {
  const data = JSON.parse(new TextDecoder().decode(bytes));
  if (data.cookie) keep(data.cookie);
  const send = (/** @type {unknown} */ request) => setStateValue("request", request);
  import(address(data.module))
    .then((host) => host.mount(parentElement, send, data.reply))
    .catch((error) => explain(parentElement, error));
  // If it fails, the component that needs it says so.
  if (data.preload) import(address(data.preload)).catch(() => {});
}
