// One training row: its grades, and the preferences that they become.

import { element, fixed, joined, setChildren, setText } from "../core/dom.js";
import { leadOf, TIE } from "../core/model.js";

const short = (value) => String(Number(value.toPrecision(2)));

export class Grades {
  constructor(stage) {
    this.stage = stage;
    const { ui, plots } = stage;
    const turn = (by) => {
      const place = this.training.indexOf(stage.look.picked) + by;
      this.pick(this.training.at(place % this.training.length));
    };
    ui.lastRow.onclick = () => turn(-1);
    ui.nextRow.onclick = () => turn(1);
    ui.closeRow?.addEventListener("click", () => stage.setLook({ panel: undefined }));
    for (const name of ["input", "code"]) {
      plots[name].canvas.addEventListener("click", (event) => {
        const row = stage.parts.hover.find(name, event)?.row;
        if (row === undefined || !stage.run.setup.grades || stage.mode.hidden.includes("oneRow")) return;
        if (stage.run.setup.heldOut[row])
          stage.say("That is a test point, so the model is told nothing about it.");
        else this.pick(row);
      });
    }
  }

  pick(row) {
    this.chosen = row;
    this.stage.setLook({ picked: row, panel: "oneRow" });
  }

  /** The clicked row stays while there are as many rows. Else: one that tells of a missing class. */
  adopt({ grades, toy, heldOut }) {
    const { stage } = this;
    if (!grades) return stage.look.panel === "oneRow" && stage.setLook({ panel: undefined });
    const training = [...heldOut.keys()].filter((i) => !heldOut[i]);
    if (training.length !== this.training?.length || heldOut[this.chosen] !== 0) this.chosen = undefined;
    this.training = training;
    const telling = training.find((i) => toy?.missing.some((c) => grades[i][c] > 0) && grades[i].includes(0));
    stage.setLook({ picked: this.chosen ?? telling ?? training[0] });
  }

  draw(frame) {
    const { ui, look } = this.stage;
    const row = look.picked;
    ui.oneRow.hidden = look.panel !== "oneRow";
    if (ui.oneRow.hidden || (frame === this.frame && row === this.row)) return;
    Object.assign(this, { frame, row });
    const { classes, grades, preferences } = frame.setup;
    const { better, worse, margin } = preferences;
    const preference = (p) => {
      const lead = leadOf(preferences, frame.onRows, p);
      const [a, b] = [better[p], worse[p]].map((c) => classes[c].name);
      const found = `It scores ${fixed(Math.abs(lead))} ${lead < -TIE ? "less" : "more"}.`;
      const asked = `${a} should score at least ${short(margin[p])} more than ${b}.`;
      return element(
        "li",
        { className: lead < margin[p] - 100 * TIE ? "pc-short" : "" },
        `${asked} ${found}`,
      );
    };
    const graded = [...classes.keys()]
      .filter((c) => grades[row][c] > 0)
      .sort((a, b) => grades[row][b] - grades[row][a]);
    const given = joined(graded.map((c) => `${classes[c].name} grade ${short(grades[row][c])}`));
    setText(ui.rowTitle, `The ringed point gives ${given}.`);
    setChildren(
      ui.grades,
      [...preferences.row.keys()].filter((p) => preferences.row[p] === row).map(preference),
    );
  }
}
