// The Missing class page's stage: one large Figure 2, with other views of it one click away.

import { Centres } from "../controls/centres.js";
import { Panels } from "../controls/panels.js";
import { Recalls } from "../controls/recalls.js";
import { inputPicture } from "../pictures/input.js";
import {
  bandWidth,
  bayesMarks,
  centreMarks,
  colourScale,
  KEY_HEIGHT,
  missingView,
} from "../pictures/missing.js";
import { COMMON_PARTS, COMMON_PLOTS, INPUT_ASPECTS } from "./common.js";
import { CODE_PLOT, menus, oneRow, run } from "./markup.js";

const HELP = `<p>Here each point gives <b>grades</b>: 2 to its own class, 1 to a class whose centre is near, and 0 to the rest.
  The model learns to score the classes in that order. That is the paper's problem (9).</p>`;

function figure(stage, frame, size, chosen, isGraded) {
  const { theme, parts } = stage;
  const show = isGraded || /^(regions|confidence)/.test(chosen.show) ? chosen.show : "missing";
  const look = { ...chosen, show, bandWidth: bandWidth(stage.frame) };
  const { centres, moved } = parts.centres.draft(frame.setup);
  const isMissing = moved.toy.missing.length > 0;
  const headroom = isMissing && show === "missing" ? KEY_HEIGHT : 0;
  const area = { width: size.width, height: size.height, headroom };
  const picture = inputPicture({ ...frame, setup: moved }, area, look, theme, { missing: missingView });
  const pixel = (picture.axes.high[0] - picture.axes.low[0]) / size.width;
  if (isGraded) picture.marks.push(...centreMarks(moved, centres, look, theme, pixel));
  if (isGraded && isMissing && moved.toy.radius)
    picture.caption += " Points inside a dashed circle count as near.";
  if (headroom) {
    picture.axes.headroom = headroom;
    picture.overlay = colourScale(frame.setup, look.bandWidth, size, theme);
  }
  if (look.revealed) {
    picture.marks.push(...bayesMarks(moved, centres, theme));
    picture.caption += " The hidden points are hollow, and the dashed lines are the best possible boundary.";
  }
  return picture;
}

// The key takes some of the height, and what is left must not be wider than the grid can fill.
const aspects = [INPUT_ASPECTS[0], 1.3];

const plots = {
  ...COMMON_PLOTS,
  input: { aspects, picture: (stage, size, look) => figure(stage, stage.shown, size, look, true) },
  ungraded: {
    aspects,
    picture: (stage, size, look) => figure(stage, stage.parts.recalls.ungraded, size, look, false),
  },
};

export const missing = {
  name: "missing",
  markup: `
<div class="pc-spaces">
  <section data-part="inputSpace" aria-label="Figure 2">
    <div class="pc-bar pc-head"><h2 class="pc-fill">A class with no training points</h2>${menus("", HELP)}</div>
    <div data-part="input" class="pc-plot"></div>
    <div class="pc-foot"><p data-part="inputCaption" class="pc-caption"></p></div>
  </section>
  <div class="pc-side">
    <div data-part="tabs" class="pc-segments pc-head" role="group" aria-label="Beside the figure">
      <button value="about">How it works</button>
      <button value="codeSpace" title="See where the missing class's code word ends up">Code space</button>
      <button value="ungradedSpace" title="See the same points fitted with only their own labels">Without grades</button>
      <button value="oneRow" title="See what one point asks of the scores">One point</button>
    </div>
    <section data-part="about" class="pc-about" aria-label="How it works">
      <p>The model never sees a point of the missing class. But every point gives <b>grades</b>: the highest to its own class,
      and a lower one to any class whose centre is near.</p>
      <p>That is enough to give the missing class a code word, and so a region.
      Click a point to see its grades.
      <span data-part="point" class="pc-edit">Drag a lettered centre to move its class.</span></p>
      <span data-part="ticks" class="pc-bar pc-wrap"><b>Missing</b><span data-part="chips" class="pc-chips" role="group" aria-label="Missing classes"></span></span>
      <span><button data-part="reveal" aria-pressed="false" title="Show the missing classes' test points, and the best possible boundary">Reveal the hidden points</button></span>
    </section>
    <section data-part="codeSpace" aria-label="Code space" hidden>${CODE_PLOT}</section>
    <section data-part="ungradedSpace" aria-label="Without grades" hidden>
      <div data-part="ungraded" class="pc-plot"></div>
      <div class="pc-foot"><p data-part="ungradedCaption" class="pc-caption"></p></div>
    </section>
    <section data-part="oneRow" aria-label="One point" hidden>${oneRow()}</section>
    <div data-part="errors" class="pc-recalls" title="Recall is the share of a class's test points that it wins. Precision is the share that is right, of the test points that the missing class claims. The Bayes classifier knows every class, and is the best over all of them together.">
      <table><thead><tr><th></th><th>Missing: recall</th><th>Precision</th><th>Seen: recall</th></tr></thead><tbody data-part="recalls"></tbody></table>
    </div>
  </div>
</div>
${run()}`,
  plots,
  panels: {
    confidence: { title: "Confidence", usual: true },
    regions: { title: "With grades", usual: true },
    ungraded: { title: "Without grades", usual: false },
    code: { title: "Code space", usual: true },
    cost: { title: "The cost at each step", usual: false },
  },
  show: "missing",
  panel: "about",
  views: [["missing", "Confidence in the missing class"]],
  parts: { ...COMMON_PARTS, centres: Centres, recalls: Recalls, panels: Panels },
  sentence: ({ parts, frame }) => parts.recalls.verdict(frame),
};
