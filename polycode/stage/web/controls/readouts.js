// The stage's words and numbers.

import { element, fixed, setText } from "../core/dom.js";
import { PARTS } from "../pictures/objective.js";
import { warningsOf } from "../pictures/warnings.js";

const KINDS = {
  reweighted: "new weights",
  embedding: "f solved",
  code: "code step",
  rescaled: "rescaled",
  stopped: "stopped",
};

function place({ kind, edit, round, column }) {
  if (kind === "start") return edit ? "Your edit" : "Start";
  if (kind === "joint") return `Joint descent, pass ${column}`;
  return `Round ${round}, ${kind === "column" ? `column ${column}` : KINDS[kind]}`;
}

export class Readouts {
  constructor(stage) {
    this.stage = stage;
    this.parts = PARTS.map(({ colour }) => element("span", { style: `--colour: ${colour}` }));
    stage.ui.parts.append(...this.parts);
    stage.ui.message.onclick = () => stage.say("");
  }

  draw(frame) {
    const { ui, player, pictures, unanswered, root, layout } = this.stage;
    const { node, objective, total, edited } = frame;
    const { branch } = player;
    setText(ui.total, `J = ${fixed(total)}`);
    this.parts.forEach((part, i) => setText(part, `${PARTS[i].name} ${fixed(objective[i], 1)}`));
    for (const name of layout.spaces) setText(ui[`${name}Caption`], pictures[name].caption);
    if (frame !== this.warnedOf || branch !== this.warnedOn) {
      [this.warnedOf, this.warnedOn] = [frame, branch];
      setText(
        ui.warnings,
        [...warningsOf(frame), ...(branch.error && player.atTip ? [branch.error] : [])].join("\n"),
      );
    }

    const solving = Boolean(player.goal || unanswered.length);
    root.ariaBusy = solving;
    const progress = solving ? ", solving…" : ` of ${branch.path.length - 1}${branch.done ? "" : " so far"}`;
    setText(ui.status, `Step ${player.index}${progress}\n${edited ? "Moving a word" : place(node)}`);
    const sum = `${objective.map((part) => fixed(part)).join(" + ")} = ${fixed(total)}`;
    setText(
      ui.sentence,
      edited
        ? `With f held fixed, these words give J = Σα + Σ‖t‖² + C Σξ = ${sum}, against ${fixed(node.total)} before.`
        : (layout.sentence?.(this.stage) ?? node.sentence),
    );
  }
}
