// @ts-check
// Streamlit remembers the chosen theme only for the path at which the tab arrived. This passes a
// new choice on to the other pages' paths, so that a direct link to any of them keeps it.

const arrival = performance.getEntriesByType("navigation")[0].name;
const keyOf = (/** @type {string} */ page) => `stActiveTheme-${new URL(page, arrival).pathname}-v2`;

/** @type {string[]} */ let pages = [];
/** @type {string | null} */ let known = null;

function passOn() {
  const chosen = localStorage.getItem(keyOf(arrival));
  if (chosen === null || chosen === known) return;
  known = chosen;
  for (const page of pages) localStorage.setItem(keyOf(`./${page}`), chosen);
}

/** @param {{ data: Uint8Array }} component */
export default function ({ data }) {
  if (pages.length) return;
  pages = ["", ...JSON.parse(new TextDecoder().decode(data))];
  try {
    known = localStorage.getItem(keyOf(arrival));
  } catch {
    // A browser that refuses storage remembers no theme for any page.
    return;
  }
  for (const type of ["click", "keyup", "pagehide"]) addEventListener(type, passOn);
}
