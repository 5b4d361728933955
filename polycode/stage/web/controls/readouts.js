// The stage's words and numbers.

import { fixed, setText } from "../core/dom.js";
import { flat } from "../core/model.js";
import { storyOf } from "../pictures/story.js";
import { warningsOf } from "../pictures/warnings.js";

function place({ node: { kind, edit, round, reason }, setup }) {
  if (kind === "start") return edit ? "Your edit" : "Start";
  if (kind !== "stopped") return `Round ${round}`;
  // Figure 2 is shown for its result, and its sentence does not speak of the solver.
  return reason === "stalled" && !setup.toy ? "Stalled" : "Finished";
}

export class Readouts {
  constructor(stage) {
    this.stage = stage;
    stage.ui.message.onclick = () => stage.say("");
  }

  draw(frame) {
    const { ui, player, unanswered, root } = this.stage;
    const { total, edited } = frame;
    const { branch } = player;
    setText(ui.total, fixed(total));
    if (frame !== this.warnedOf || branch !== this.warnedOn) {
      [this.warnedOf, this.warnedOn] = [frame, branch];
      setText(ui.warnings, flat(warningsOf(frame), player.atTip && branch.error).join("\n"));
    }

    const solving = Boolean(player.goal || unanswered.length);
    root.ariaBusy = solving;
    setText(ui.round, edited ? "Your edit" : place(frame));
    const progress = solving ? ", solving…" : branch.done ? ` of ${branch.path.length - 1}` : "";
    setText(ui.status, `Step ${player.index}${progress}`);
    const [sentence, invitation] = storyOf(this.stage);
    setText(ui.sentence, sentence);
    setText(ui.invitation, invitation && ` ${invitation}`);
  }
}
