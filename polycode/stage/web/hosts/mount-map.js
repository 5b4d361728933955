// @ts-check
// Puts the map of the classes in a Streamlit component.

import { MapView } from "../controls/map-view.js";

/**
 * @param {HTMLElement} parent
 * @param {unknown} _
 * @param {{ chart: import("../core/messages.js").MapMessage, withTables: boolean }} reply
 */
export function mount(parent, _, { chart, withTables }) {
  const view = /** @type {any} */ (parent.querySelector(".pc-map"))?.classMap ?? new MapView(parent, chart);
  view.ui.tables.hidden = !withTables;
  view.show(chart);
}
