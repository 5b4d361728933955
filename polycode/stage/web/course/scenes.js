// @ts-check
// Opens a page's scene, of whichever kind.

import { showLemma } from "../controls/lemma.js";
import { BitBoard } from "./bits.js";
import { KeptMap, SolvedUnseenMap } from "./maps.js";
import { loadPart } from "./parts.js";
import { RecordedStage } from "./recorded-stage.js";
import { filled } from "./scene.js";

/** @import { JudgedRun, LemmaReport, LemmaScene, SceneMessage } from "../core/messages.js" */
/** @import { Report, Scene } from "./scene.js" */

/**
 * @param {string} name
 * @returns {Promise<(parent: HTMLElement, report: Report) => Scene>}
 */
export async function loadScene(name) {
  /** @type {SceneMessage} */
  const scene = await loadPart(name);
  if (scene.kind === "bits") return (parent, report) => new BitBoard(parent, scene, report);
  if (scene.kind === "lemma") return (parent, report) => lemma(parent, scene, report);
  if (scene.kind === "map") return (parent) => new KeptMap(parent, scene);
  if (scene.kind === "unseen") return (parent, report) => new SolvedUnseenMap(parent, scene, report);
  /** @type {JudgedRun} */
  const first = await loadPart(scene.runs[scene.control?.chosen ?? 0]);
  return (parent, report) => new RecordedStage(parent, scene, first, report);
}

/**
 * @param {HTMLElement} parent
 * @param {LemmaScene} scene
 * @param {Report} report
 * @returns {Scene}
 */
function lemma(parent, { findings, demonstration }, report) {
  const hear = (/** @type {LemmaReport} */ { distance, excess }) => {
    const finding = excess === null ? "" : filled(findings[distance] ?? "", { excess: excess.toFixed(2) });
    report({ finding, advice: "" });
  };
  const choose = (/** @type {string} */ distance) =>
    showLemma(parent, hear, { order: String(Math.random()), distance });
  choose("squared");
  return { demonstrate: () => choose(demonstration) };
}
