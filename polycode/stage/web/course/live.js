// @ts-check
// A lesson in the app, whose scenes the server solves as they are used. lessons/reader.py answers it.

import { SettingControl } from "../controls/setting.js";
import { UnseenMap } from "../controls/unseen-view.js";
import { element } from "../core/dom.js";
import { Stage } from "../core/stage.js";
import { LAYOUTS } from "../layouts/all.js";
import { LessonView } from "./lesson.js";
import { Progress } from "./progress.js";
import { openScene } from "./scenes.js";

/** @import { Ask } from "../core/channel.js" */
/** @import * as Messages from "../core/messages.js" */
/** @import { Opener, Report, Scene } from "./scene.js" */

/** @typedef {(type: Messages.SceneRequest["type"], content?: unknown) => Promise<any>} AskScene */
/** @typedef {{ presenting: boolean, isEditing: boolean, hasHead: boolean, query: Record<string, string> }} Mode */

/** @type {Messages.Request} */
const FIRST_REQUEST = { commands: [], view: null, have: null, branch: null, node: null, solve: false };

export class LiveLesson {
  /** @type {Messages.LessonMessage} The first news bring it. */ #lesson = /** @type {any} */ (undefined);
  /** @type {Mode} */ #mode = /** @type {any} */ (undefined);
  #version = "";
  #move = "";
  #link = "";
  #unsaved = 0;

  /**
   * @param {HTMLElement} parent
   * @param {Ask} ask
   * @param {AbortSignal} retired
   */
  constructor(parent, ask, retired) {
    this.ask = ask;
    this.view = new LessonView(parent, this, retired);
    this.progress = new Progress("own", async (key, changes) => {
      this.#unsaved++;
      await ask({ type: "keep", key, changes }).finally(() => this.#unsaved--);
    });
  }

  /** @param {Mode} mode The page gives it after each of its runs. */
  async update(mode) {
    /** @type {Messages.LessonNews} */
    const news = await this.ask({ type: "news", version: this.#version });
    const { version, lesson, move, place, attempts } = news;
    if (lesson)
      this.#lesson = { ...lesson, lead: lesson.lead || `${element("b", {}, lesson.title).outerHTML}&ensp;` };
    const { slides, references } = this.#lesson;
    if (move !== this.#move) this.#link = [...slides, ...references][place]?.link ?? "";
    // They bring what another tab has done, but lack what this one has yet to send.
    if (!this.#unsaved) this.progress.attempts = attempts;
    [this.#version, this.#move, this.#mode] = [version, move, mode];
    this.view.ui.head.hidden = !mode.hasHead;
    this.#show();
  }

  #show() {
    this.view.show({ ...this.#mode, lesson: this.#lesson, link: this.#link, progress: this.progress });
  }

  /** @param {string} link */
  address(link) {
    return `?${[link, String(new URLSearchParams(this.#mode.query))].filter(Boolean).join("&")}`;
  }

  /** @param {string} link */
  turn(link) {
    this.#link = link;
    this.ask({ type: "turn", link, move: this.#move });
    this.#show();
  }

  /**
   * @param {Messages.SlideMessage} slide
   * @param {string} attempt
   * @returns {Promise<Opener>}
   */
  async load({ id }, attempt) {
    /** @type {AskScene} */
    const ask = (type, content = null) => this.ask({ type, slide: id, attempt, content });
    /** @type {Messages.OpenedScene | null} */
    const opened = await ask("open");
    if (!opened) throw new Error("This slide has been removed.");
    const { scene: given, fullPage: name, isResumed } = opened;
    return (parent, report, presenting) => {
      /** @type {Scene} */ let scene;
      if (given.kind === "liveStage") scene = liveStage(parent, given, ask, report, presenting);
      else if (given.kind === "liveMap") scene = liveMap(parent, ask, report);
      else scene = openScene(parent, given, report, (content) => ask("ask", content));
      const fullPage = name ? { name, open: () => ask("leave", scene.state?.()) } : undefined;
      return { ...scene, fullPage, isResumed, limit: "" };
    };
  }
}

/**
 * @param {HTMLElement} parent
 * @param {Messages.LiveStageScene} scene
 * @param {AskScene} ask
 * @param {Report} report
 * @param {boolean} presenting
 * @returns {Scene}
 */
function liveStage(parent, { layout, mode, control }, ask, report, presenting) {
  const stage = new Stage(parent, answer, LAYOUTS[layout]);
  stage.setMode({ ...mode, presenting });
  const setting =
    control && new SettingControl(control, (_, values) => stage.command("settings", { values }), "change");

  /** @param {Messages.Request} request */
  async function answer(request) {
    /** @type {Messages.LiveStageReply} */
    const { reply, feedback, control } = await ask("ask", request);
    // A later choice may be waiting, and the control must not jump back meanwhile.
    if (control && stage.unanswered.length === request.commands.length) setting?.show(control);
    report(feedback);
    return reply;
  }

  return {
    control: setting?.root,
    opened: answer(FIRST_REQUEST).then((reply) => stage.receive(reply)),
    demonstrate: () => ask("demonstrate").then(() => stage.refresh()),
    view: stage,
  };
}

/**
 * @param {HTMLElement} parent
 * @param {AskScene} ask
 * @param {Report} report
 * @returns {Scene}
 */
function liveMap(parent, ask, report) {
  const answer = async (/** @type {Messages.WordDrop | null} */ drop) => {
    /** @type {Messages.LiveMapReply} */
    const { chart, feedback } = await ask("ask", drop);
    report(feedback);
    return chart;
  };
  const map = new UnseenMap(parent, answer);
  const refresh = async () => map.show(await answer(null));
  return { opened: refresh(), demonstrate: () => ask("demonstrate").then(refresh), view: map };
}
