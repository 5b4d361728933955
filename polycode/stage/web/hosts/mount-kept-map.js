// @ts-check
// Puts a slide's map in a Streamlit component, which is mounted anew for each slide.

import { KeptMap, SolvedUnseenMap } from "../course/maps.js";

/** @import { MapScene, UnseenScene } from "../core/messages.js" */

/**
 * @param {HTMLElement} parent
 * @param {unknown} _
 * @param {MapScene | UnseenScene} scene
 */
export function mount(parent, _, scene) {
  if (parent.querySelector(".pc-map")) return;
  if (scene.kind === "map") new KeptMap(parent, scene);
  else new SolvedUnseenMap(parent, scene, () => {});
}
