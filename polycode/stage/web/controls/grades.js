// One training row: its grades, and the preferences that they become.

import { element, fixed, setText } from "../core/dom.js";
import { leadOf, TIE } from "../core/model.js";

const short = (value) => String(Number(value.toPrecision(2)));

export class Grades {
  constructor(stage) {
    this.stage = stage;
    stage.setLook({ showsPicked: true });
    const { ui, plots } = stage;
    const turn = (by) => {
      const count = stage.run.setup.grades.length;
      this.pick((stage.look.picked + by + count) % count);
    };
    ui.lastRow.onclick = () => turn(-1);
    ui.nextRow.onclick = () => turn(1);
    for (const name of ["input", "code"]) {
      plots[name].canvas.addEventListener("click", (event) => {
        const row = stage.parts.hover.find(name, event)?.row;
        if (row === undefined) return;
        if (stage.run.setup.heldOut[row]) stage.say("That is a hidden test row. It has no grades.");
        else this.pick(row);
      });
    }
  }

  pick(row) {
    this.chosen = row;
    this.stage.setLook({ picked: row });
  }

  /** The clicked row stays while there are as many rows. Else: one that tells of a missing class. */
  adopt({ grades, toy }) {
    if (grades.length !== this.count) this.chosen = undefined;
    this.count = grades.length;
    const telling = grades.findIndex((row) => toy.missing.some((c) => row[c] > 0) && row.includes(0));
    this.stage.setLook({ picked: this.chosen ?? Math.max(telling, 0) });
  }

  setMode({ hidden }) {
    this.stage.setLook({ showsPicked: !hidden.includes("oneRow") });
  }

  draw(frame) {
    const { ui, look } = this.stage;
    const row = look.picked;
    if (frame === this.frame && row === this.row) return;
    Object.assign(this, { frame, row });
    const { classes, labels, grades, preferences } = frame.setup;
    const { better, worse, margin, group, cost } = preferences;
    const chip = (text, className = "", title = "") => element("span", { className, title }, text);
    const preference = (p) => {
      const lead = leadOf(preferences, frame.onRows, p);
      const [a, b] = [better[p], worse[p]].map((c) => classes[c].name);
      const unmet = lead < margin[p] - 100 * TIE;
      const title = `${a} leads ${b} by ${fixed(lead)}, and should by ${short(margin[p])}`;
      return chip(`${a} over ${b}: ${fixed(lead)}${unmet ? " ✗" : ""}`, unmet ? "pc-short" : "", title);
    };
    const own = [...preferences.row.keys()].filter((p) => preferences.row[p] === row);
    const line = (ofKind, describe) =>
      ofKind.length
        ? [
            element(
              "div",
              {},
              describe(short(margin[ofKind[0]]), short(cost[group[ofKind[0]]])),
              ...ofKind.map(preference),
            ),
          ]
        : [];
    const byGrade = [...classes.keys()].sort((a, b) => grades[row][b] - grades[row][a]);
    setText(ui.rowTitle, `The ringed row, of class ${classes[labels[row]].name}`);
    ui.grades.replaceChildren(
      element("div", {}, "Grades:", ...byGrade.map((c) => chip(`${classes[c].name} ${grades[row][c]}`))),
      ...line(
        own.filter((p) => grades[row][worse[p]] > 0),
        (by, price) => `Lead by ρ = ${by}, a slack each at cost ${price}:`,
      ),
      ...line(
        own.filter((p) => grades[row][worse[p]] === 0),
        (by, price) => `Lead by ${by}, with one slack at cost ${price}:`,
      ),
    );
  }
}
