// @ts-check
// Loads the files that lessons/export/recording.py writes.

import { element } from "../core/dom.js";

/** @type {Map<string, string>} */
const arrived = new Map();
/** @type {Map<string, Promise<any>>} */
const asked = new Map();

Object.assign(window, {
  polycodePart: (/** @type {string} */ name, /** @type {string} */ text) => arrived.set(name, text),
});

/**
 * One that failed is tried again when it is next asked for.
 * @param {string} name
 * @returns {Promise<any>}
 */
export function loadPart(name) {
  const part = asked.get(name) ?? fetched(name);
  asked.set(name, part);
  part.catch(() => asked.delete(name));
  return part;
}

/** @param {string} name */
async function fetched(name) {
  const script = element("script", { src: `parts/${name}.js` });
  await new Promise((resolve) =>
    document.head.append(Object.assign(script, { onload: resolve, onerror: resolve })),
  );
  script.remove();
  const text = arrived.get(name);
  if (text === undefined)
    throw new Error(`The file parts/${name}.js could not be loaded. Check your connection, and reload.`);
  arrived.delete(name);
  return JSON.parse(text);
}
