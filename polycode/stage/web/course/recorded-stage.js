// @ts-check
// A stage on runs that were solved beforehand, one for each choice of its control.

import { SettingControl } from "../controls/setting.js";
import { Recording } from "../core/recording.js";
import { Stage } from "../core/stage.js";
import { LAYOUTS } from "../layouts/all.js";
import { bandFeedback } from "./band.js";
import { loadPart } from "./parts.js";
import { NO_FEEDBACK } from "./scene.js";

/** @import { LessonRun, StageScene } from "../core/messages.js" */
/** @import { Frame } from "../core/part.js" */
/** @import { Report } from "./scene.js" */

export class RecordedStage {
  /** @type {Frame | undefined} */ #opening;
  /** @type {SettingControl | undefined} */ #setting;

  /**
   * @param {HTMLElement} parent
   * @param {StageScene} scene
   * @param {LessonRun} first
   * @param {Report} report
   * @param {boolean} presenting
   */
  constructor(parent, scene, first, report, presenting) {
    this.scene = scene;
    this.report = report;
    this.run = first;
    this.wanted = this.chosen = scene.control?.chosen ?? 0;
    const layout = LAYOUTS[first.reply.layout];
    const draw = (/** @type {Frame} */ frame) => this.#reportOn(frame);
    class Reporter {
      draw = draw;
    }
    this.view = new Stage(parent, null, { ...layout, parts: { ...layout.parts, reporter: Reporter } });
    this.view.setMode({ ...scene.mode, presenting });
    if (scene.control) this.#setting = new SettingControl(scene.control, (place) => this.#choose(place));
    this.control = this.#setting?.root;
    this.opened = this.#open(first);
  }

  get limit() {
    const { mode, runs } = this.scene;
    const choices = runs.length > 1 ? "Each choice" : "This run";
    const drags = mode.resolves && !mode.hidden.includes("word");
    const needs = drags ? "Learning f again after a drag, or using" : "Trying other settings or";
    return `${choices} was solved beforehand. ${needs} your own data${drags ? "," : ""} needs the full polycode app.`;
  }

  async demonstrate() {
    await this.opened;
    // A clicker can be quicker than the first picture.
    if (!this.view.frame) await new Promise(requestAnimationFrame);
    const { view: stage, run } = this;
    const { player, recording } = stage;
    const { band, choice, pace, column } = this.scene;
    if (choice !== null) return this.#choose(choice);
    if (band) {
      stage.grab(band.demonstration);
      return stage.letGo();
    }
    const isTheTask = Object.keys(run.feedback).length > 0 && run.refined !== null;
    if (isTheTask && player.atEnd && player.branch.id !== run.refined) return recording?.refine("column");
    const isRefined = player.branch.id === run.refined;
    recording?.play(player.branch.id, player.node.id, isRefined ? "column" : pace, column);
  }

  /** @param {number} place */
  async #choose(place) {
    const setting = /** @type {SettingControl} */ (this.#setting);
    setting.show({ ...setting.control, chosen: (this.wanted = place) });
    try {
      const run = await loadPart(this.scene.runs[place]);
      if (this.wanted !== place) return;
      this.chosen = place;
      this.opened = this.#open(run);
    } catch (error) {
      // The control must not claim a choice that the picture does not show.
      if (this.wanted === place) setting.show({ ...setting.control, chosen: (this.wanted = this.chosen) });
      this.view.say(/** @type {Error} */ (error).message);
    }
  }

  /** @param {LessonRun} run */
  #open(run) {
    const { view: stage } = this;
    this.run = run;
    stage.player.pause();
    stage.recording = new Recording((message) => stage.receive(message), run);
    return stage.recording.open();
  }

  /** @param {Frame} frame */
  #reportOn(frame) {
    const { view: stage, run, scene } = this;
    if (stage.run.view !== run.reply.view) return;
    this.#opening ??= frame;
    if (stage.handBusy) return;
    if (scene.band) this.report(bandFeedback(scene.band.feedback, this.#opening, frame));
    else this.report(run.feedback[frame.node.id] ?? NO_FEEDBACK);
  }
}
