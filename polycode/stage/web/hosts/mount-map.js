// @ts-check
// Puts the map of the classes in a Streamlit component.

import { MapView } from "../controls/map-view.js";

/** @import { MapMessage, MapSlideRequest } from "../core/messages.js" */

/**
 * @param {HTMLElement} parent
 * @param {(request: MapSlideRequest) => void} send
 * @param {{ chart: MapMessage, withTables: boolean }} reply
 */
export function mount(parent, send, { chart, withTables }) {
  const view = /** @type {any} */ (parent.querySelector(".pc-map"))?.classMap ?? new MapView(parent, chart);
  view.ui.tables.hidden = !withTables;
  view.ui.slide.hidden = false;
  view.ui.slide.onclick = () => send({ id: String(Math.random()), chosen: view.choice.classes ?? [] });
  view.show(chart);
}
