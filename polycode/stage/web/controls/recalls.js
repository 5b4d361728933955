// Recall on the hidden test rows, and revealing those rows.

import { element, listed, percent, setText } from "../core/dom.js";
import { frameOf } from "../core/model.js";

const MODELS = ["With grades", "Without grades", "Best overall (Bayes)"];

/** Every class has as many test rows, so these are also means over classes. */
function recallOf({ setup: { labels, heldOut, toy, classes }, onRows }) {
  const tested = [...labels.keys()].filter((i) => heldOut[i]);
  const shareRight = (rows) => rows.filter((i) => onRows.winners[i] === labels[i]).length / rows.length;
  const recall = (isMissing) =>
    shareRight(tested.filter((i) => toy.missing.includes(labels[i]) === isMissing));
  const claims = tested.filter((i) => toy.missing.includes(onRows.winners[i]));
  const taken = classes.map(
    (_, c) => claims.filter((i) => labels[i] === c && onRows.winners[i] !== c).length,
  );
  return {
    missing: recall(true),
    seen: recall(false),
    claimed: claims.length,
    precision: shareRight(claims),
    taken,
  };
}

function hint({ length, distance }, near, count, recall) {
  if (recall > 0.5) return "";
  if (near === 0) return "No point is near it, so widen the radius.";
  if (near > 0.95 * count) return "Nearly every point is near it, so narrow the radius.";
  if (length === 1 && distance === "dot") return "On a line, only two words can win.";
  return "See “Where it fails”, below.";
}

export class Recalls {
  constructor(stage) {
    this.stage = stage;
    const { ui } = stage;
    this.cells = MODELS.map(() => [element("td"), element("td"), element("td")]);
    ui.recalls.append(...MODELS.map((name, i) => element("tr", {}, element("th", {}, name), this.cells[i])));
    ui.reveal.onclick = () => {
      stage.setLook({ revealed: !stage.look.revealed });
      this.showRows(stage.run.setup);
    };
  }

  showRows({ heldOut, labels, toy }) {
    const { look, ui } = this.stage;
    ui.reveal.ariaPressed = Boolean(look.revealed);
    const revealed = look.revealed ? toy.missing : [];
    this.stage.setLook({ shown: heldOut.map((held, i) => !held || revealed.includes(labels[i])) });
  }

  adopt(setup) {
    this.ungraded = frameOf(setup, setup.ungraded, setup.ungraded.code);
    this.showRows(setup);
  }

  /** What a finished run shows. Any other step speaks for itself. */
  verdict(frame) {
    const { setup, node } = frame;
    const { missing } = setup.toy;
    if (node.kind !== "stopped" || node.reason === "collapsed" || !missing.length) return undefined;
    const names = listed(missing.map((c) => setup.classes[c].name));
    const near = setup.grades.filter((row, i) => !setup.heldOut[i] && missing.some((c) => row[c] > 0)).length;
    const { missing: recall, taken } = recallOf(frame);
    const most = Math.max(...taken);
    const price = most
      ? `${setup.classes[taken.indexOf(most)].name} pays most, with ${most} of its own. `
      : "";
    const [has, it, wins] =
      missing.length > 1 ? ["have", "one of them", "they win"] : ["has", "it", "it wins"];
    if (near === 0 && recall > 0)
      return `${names} ${has} no training points, and no point is near ${it}. So it is only by luck, out where the other scores fall away, that ${wins} ${percent(recall)} of the hidden test points. ${price}`;
    return (
      `${names} ${has} no training points. But ${near} of the other ${frame.training.count} say that they are near ${it}, ` +
      `and from that alone ${wins} ${percent(recall)} of the hidden test points. ${price}${hint(setup, near, frame.training.count, recall)}`
    );
  }

  draw(frame) {
    const models = [recallOf(frame), recallOf(this.ungraded), frame.setup.bayes];
    models.forEach(({ missing, seen, claimed, precision }, i) => {
      setText(this.cells[i][0], percent(missing));
      setText(this.cells[i][1], claimed ? `${percent(precision)} of ${claimed}` : "no claims");
      setText(this.cells[i][2], percent(seen));
    });
  }
}
