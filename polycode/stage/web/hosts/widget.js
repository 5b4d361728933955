// @ts-check
// Puts a stage in a notebook, through anywidget. notebook/widget.py answers it.

import { SettingControl } from "../controls/setting.js";
import { element } from "../core/dom.js";
import { Stage } from "../core/stage.js";
import { LAYOUTS } from "../layouts/all.js";

/** @import { ControlMessage, Reply, Request } from "../core/messages.js" */

/**
 * @typedef {object} WidgetModel
 * @property {(message: object) => void} send
 * @property {(event: string, listener: (answer: Answer) => void) => void} on
 * @property {(event: string, listener: (answer: Answer) => void) => void} off
 */

/** @typedef {{ view: string, reply: Reply, controls: ControlMessage[] }} Answer */

const WAITING = "The stage is waiting for Python. If no cell is running, run this one again.";

/** @param {{ model: WidgetModel, el: HTMLElement }} widget */
export function render({ model, el }) {
  // One widget can be shown twice, and each of its views hears every answer.
  const view = Math.random().toString(36).slice(2);
  const send = (/** @type {Request | null} */ request) => model.send({ view, request });
  const box = element("div", { className: "pc-notebook" }, element("p", {}, WAITING));
  box.addEventListener("keydown", claimKey, { capture: true });
  el.append(box);

  /** @type {Stage | undefined} */
  let stage;
  /** @type {SettingControl[]} */
  let settings = [];

  /** @param {Answer} answer */
  function begin({ reply, controls }) {
    box.replaceChildren();
    const made = new Stage(box, send, LAYOUTS[reply.layout]);
    settings = controls.map(
      (control, i) =>
        new SettingControl(control, (place) =>
          made.command("settings", { values: { [control.name]: settings[i].control.choices[place].value } }),
        ),
    );
    made.root.prepend(element("div", { className: "pc-settings" }, ...settings.map(({ root }) => root)));
    keepFocus(made.root);
    return made;
  }

  /** @param {Answer} answer */
  async function hear(answer) {
    if (answer.view !== view) return;
    stage ??= begin(answer);
    await stage.receive(answer.reply);
    if (!stage.unanswered.length) answer.controls.forEach((control, i) => settings[i].show(control));
  }

  model.on("msg:custom", hear);
  send(null);
  return () => {
    model.off("msg:custom", hear);
    stage?.retired.abort();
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
