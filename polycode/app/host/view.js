// @ts-check
// Gives one of Streamlit's components to a view of stage/web/hosts/app.js. Streamlit runs this
// text itself, from no address, so it can import nothing by a relative path.

/**
 * A proxy may strip a prefix that the server never sees. Streamlit's own scripts were found beside
 * the address that the page was loaded from, and so are ours.
 * @param {string} path
 */
const address = (path) => new URL(path, performance.getEntriesByType("navigation")[0].name).href;

/**
 * @param {HTMLElement} parent
 * @param {unknown} error
 */
function explain(parent, error) {
  if (parent.querySelector(".pc-unloaded")) return;
  const message = Object.assign(document.createElement("p"), { className: "pc-unloaded", role: "alert" });
  message.textContent =
    "The pictures could not be loaded. Reload the page to try again. If the app is behind a proxy, " +
    `check that the proxy passes on ${address("_polycode/")}. The browser said: ${error}`;
  parent.prepend(message);
}

/**
 * Streamlit calls this whenever the data change, and calls the result when the component goes.
 * @param {{ data: Uint8Array, parentElement: HTMLElement }} component
 */
export default function ({ data: bytes, parentElement: parent }) {
  const { script, view, data, channel } = JSON.parse(new TextDecoder().decode(bytes));
  parent.classList.add("pc-view");
  parent.closest("[data-testid=stMainBlockContainer]")?.setAttribute("data-pc-page", "");
  const views = import(address(script));
  views
    .then(({ show }) => show(parent, view, data, channel && address(channel)))
    .catch((error) => explain(parent, error));
  return () => views.then(({ remove }) => remove(parent)).catch(() => {});
}
