// The stage's words and numbers.

import { fixed, setText } from "../core/dom.js";
import { warningsOf } from "../pictures/warnings.js";

function place({ kind, edit, round }) {
  if (kind === "start") return edit ? "Your edit" : "Start";
  return kind === "stopped" ? "Finished" : `Round ${round}`;
}

/** What to try next, where the run leaves that open. */
function invitation({ player, hasServer, mode, run, frame: { node } }) {
  if (mode.isLesson || mode.presenting || player.busy || !run.setup.canLearn) return "";
  if (!node.parent && !node.fields.length) return ` ${run.setup.caption} Press Play to begin.`;
  if (node.kind !== "embedding" || node.reason === "collapsed" || !run.setup.learnCode) return "";
  return hasServer ? " Drag a word to see f learned again, or press Play to let the words move too." : "";
}

export class Readouts {
  constructor(stage) {
    this.stage = stage;
    stage.ui.message.onclick = () => stage.say("");
  }

  draw(frame) {
    const { ui, player, unanswered, root, layout } = this.stage;
    const { node, total, edited } = frame;
    const { branch } = player;
    setText(ui.total, fixed(total));
    if (frame !== this.warnedOf || branch !== this.warnedOn) {
      [this.warnedOf, this.warnedOn] = [frame, branch];
      setText(
        ui.warnings,
        [...warningsOf(frame), ...(branch.error && player.atTip ? [branch.error] : [])].join("\n"),
      );
    }

    const solving = Boolean(player.goal || unanswered.length);
    root.ariaBusy = solving;
    setText(ui.round, edited ? "Your edit" : place(node));
    const progress = solving ? ", solving…" : branch.done ? ` of ${branch.path.length - 1}` : "";
    setText(ui.status, `Step ${player.index}${progress}`);
    const isLeft = !this.stage.hasServer && !this.stage.handBusy;
    const held = isLeft ? "Learning f again needs the full app, so here" : "While you hold the word,";
    const change = total > node.total ? "rises" : "falls";
    setText(
      ui.sentence,
      edited
        ? `${held} f stays as it is, and the cost ${change} from ${fixed(node.total)} to ${fixed(total)}.`
        : (layout.sentence?.(this.stage) ?? node.sentence),
    );
    setText(ui.invitation, edited ? "" : invitation(this.stage));
  }
}
