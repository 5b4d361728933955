// @ts-check
// Puts a stage in a notebook, through anywidget. notebook/widget.py answers it.

import { SettingControl } from "../controls/setting.js";
import { element } from "../core/dom.js";
import { Stage } from "../core/stage.js";
import { LAYOUTS } from "../layouts/all.js";

/** @import { ControlMessage, ModeMessage, Reply, Request } from "../core/messages.js" */

/**
 * @typedef {object} WidgetModel
 * @property {(message: object) => void} send
 * @property {(event: string, listener: (answer: Answer) => void) => void} on
 * @property {(event: string, listener: (answer: Answer) => void) => void} off
 */

/** @typedef {{ id: string, fromLeader: boolean, reply: Reply, mode: ModeMessage, controls: ControlMessage[], plotly?: string }} Answer */

const WAITING = "The stage is waiting for Python. If no cell is running, run this one again.";

/** @param {{ model: WidgetModel, el: HTMLElement }} widget */
export function render({ model, el }) {
  const box = element("div", { className: "pc-notebook" });
  box.addEventListener("keydown", claimKey, { capture: true });
  el.append(box);

  const waiting = box.appendChild(element("p", {}, WAITING));
  const stage = new Stage(box, ask, LAYOUTS.playground, loadPlotly);
  /** @type {SettingControl[]} */
  let settings = [];
  /** One widget can be shown twice, and each of its views hears every answer. */
  const open = /** @type {Map<string, (answer: Answer) => void>} */ (new Map());
  const view = String(Math.random());
  // A touch claims the lead once. Until Python has heard that, the old leader's answers are stale.
  let [leads, isClaiming] = [false, false];
  function claim() {
    if (leads || isClaiming) return;
    isClaiming = true;
    stage.refresh();
  }
  for (const type of ["pointerdown", "keydown", "change"]) box.addEventListener(type, claim, true);

  /** @param {Answer} answer */
  function hear(answer) {
    if (open.has(answer.id)) return open.get(answer.id)?.(answer);
    if (!answer.fromLeader || isClaiming) return;
    leads = false;
    stage.player.pause();
    stage.refresh();
  }

  /**
   * @param {Request | "plotly"} request
   * @returns {Promise<Answer>}
   */
  function send(request) {
    const id = String(Math.random());
    return new Promise((settle) => {
      open.set(id, settle);
      model.send({ id, request, view, leads: isClaiming });
    }).finally(() => open.delete(id));
  }

  /** Jupyter serves no files of ours, so the kernel sends it. */
  async function loadPlotly() {
    const { plotly = "" } = await send("plotly");
    return import(URL.createObjectURL(new Blob([plotly], { type: "text/javascript" })));
  }

  /** @param {Request} request */
  async function ask(request) {
    const answer = await send(request);
    leads = answer.fromLeader;
    if (leads) isClaiming = false;
    if (!settings.length) begin(answer);
    // A later choice is still waiting, and its control must not jump back meanwhile.
    if (stage.unanswered.length === request.commands.length)
      answer.controls.forEach((control, i) => settings[i].show(control));
    return answer.reply;
  }

  /** @param {Answer} answer */
  function begin({ mode, controls }) {
    settings = controls.map(
      (one) => new SettingControl(one, (_, values) => stage.command("settings", { values })),
    );
    stage.root.prepend(element("div", { className: "pc-settings" }, ...settings.map(({ root }) => root)));
    waiting.remove();
    stage.setMode(mode);
    keepFocus(stage.root);
  }

  model.on("msg:custom", hear);
  stage.refresh();
  return () => {
    model.off("msg:custom", hear);
    stage.retired.abort();
  };
}

/**
 * The stage takes keys only while it has the focus, which a drag or a choice would give away.
 * @param {HTMLElement} root
 */
function keepFocus(root) {
  root.tabIndex = -1;
  const take = () => root.contains(document.activeElement) || root.focus({ preventScroll: true });
  for (const type of ["pointerup", "change"]) root.addEventListener(type, () => setTimeout(take));
}

/**
 * JupyterLab would take a key such as C or X as a command for the cell, unless the focused element
 * itself forbids that. Its keys for running and saving stay its own.
 * @param {KeyboardEvent} event
 */
function claimKey({ target, key, ctrlKey, metaKey, shiftKey }) {
  const isCommand = ctrlKey || metaKey;
  const isJupyters = key === "Enter" ? isCommand || shiftKey : isCommand && !/^[zy]$/i.test(key);
  /** @type {Element} */ (target).toggleAttribute("data-lm-suppress-shortcuts", !isJupyters);
}
