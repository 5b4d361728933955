// @ts-check
// A setting's control, in a lesson or a notebook.

import { element, setOptions, setText } from "../core/dom.js";

/** @import { ControlMessage } from "../core/messages.js" */

export class SettingControl {
  #isHeld = false;

  /**
   * @param {ControlMessage} control
   * @param {(place: number, values: object) => void} choose It gets the choice's place, and its value by name.
   * @param {"input" | "change"} event With "change", a slider chooses only when it is let go.
   */
  constructor(control, choose, event = "input") {
    const { kind, label, help } = control;
    this.control = control;
    this.output = element("output", { ariaHidden: true });
    this.input =
      kind === "list"
        ? element("select")
        : element("input", { type: kind === "switch" ? "checkbox" : "range", min: 0 });
    this.input.ariaLabel = label;
    this.input.oninput = () => {
      const { choices } = this.control;
      const { checked, value } = this.input;
      const chosen = kind === "switch" ? choices.findIndex((one) => one.value === checked) : Number(value);
      this.#draw({ ...this.control, chosen });
      this.#isHeld = true;
    };
    this.input.addEventListener(event, () => {
      this.#isHeld = false;
      choose(this.control.chosen, { [this.control.name]: this.value });
    });
    // A slider that is brought back to where it was reports no change.
    this.input.onpointerup = () => (this.#isHeld = false);
    const name = element("span", {}, label, " ", this.output);
    this.root = element("label", { className: `pc-setting pc-${kind}`, title: help }, name, this.input);
    this.show(control);
  }

  get value() {
    return this.control.choices[this.control.chosen].value;
  }

  /** @param {ControlMessage} control */
  show(control) {
    if (!this.#isHeld) this.#draw(control);
  }

  /** @param {ControlMessage} control */
  #draw(control) {
    const { kind, choices, chosen } = (this.control = control);
    const { title, value } = choices[chosen];
    if (kind === "switch") this.input.checked = value;
    if (kind === "list") setOptions(this.input, [...choices.map((one) => one.title).entries()], chosen);
    if (kind === "slider") {
      Object.assign(this.input, { max: choices.length - 1, value: chosen, ariaValueText: title });
      setText(this.output, title);
    }
  }
}
