// The Missing class page's stage: the fit with grades, its code space, and the fit without grades.

import { Centres } from "../controls/centres.js";
import { Grades } from "../controls/grades.js";
import { inputPicture } from "../pictures/input.js";
import { COMMON_PARTS, commonPictures } from "./common.js";
import { CODE_SPACE, OBJECTIVE, STORY, transport, UNDO, WORD } from "./markup.js";
import { bandWidth, bayesMarks, centreMarks, missingView } from "../pictures/missing.js";
import { Recalls } from "../controls/recalls.js";

const HELP = `<p>Here each row has <b>grades</b>: 2 for its own class, 1 for a class whose centre is near, and 0 for the rest.
  Classes with a grade should beat the rest by 1, and grade 2 should beat grade 1 by <b>ρ</b>. That is the paper's problem (9).</p>`;
const VIEWS = { missing: missingView };

export const missing = {
  name: "missing",
  markup: `${transport("", HELP)}
<div class="pc-bar pc-wrap">
  <span data-part="ticks" class="pc-chips"><b>Missing:</b><span data-part="chips" class="pc-chips" role="group" aria-label="Missing classes"></span>
  <span class="pc-gap"></span></span>
  <button data-part="reveal" aria-pressed="false" title="Show the missing classes' test rows, and the best possible boundary">Reveal hidden rows</button>
  <span class="pc-fill"></span>
  <span data-part="edits" class="pc-bar pc-edit" role="group" aria-label="Selected code word">${WORD}${UNDO}</span>
</div>
<div class="pc-spaces">
  <section aria-label="With grades">
    <div class="pc-bar"><h2>With grades</h2>
      <select data-part="show" aria-label="Show in input space" title="What the shading shows"></select>
    </div>
    <div data-part="input" class="pc-plot"></div>
    <p data-part="inputCaption" class="pc-caption"></p>
  </section>
  ${CODE_SPACE}
  <section data-part="ungradedSpace" aria-label="Without grades">
    <div class="pc-bar"><h2>Without grades</h2><span class="pc-note">same rows, solved</span></div>
    <div data-part="ungraded" class="pc-plot"></div>
    <p data-part="ungradedCaption" class="pc-caption"></p>
  </section>
</div>
<div class="pc-below">
  <section data-part="oneRow" aria-label="Grades of one row">
    <div class="pc-bar"><h2 data-part="rowTitle"></h2><span class="pc-fill"></span>
      <button data-part="lastRow" aria-label="Previous row" title="Previous row">‹</button>
      <button data-part="nextRow" aria-label="Next row" title="Next row, or click one in a picture">›</button>
    </div>
    <div data-part="grades" class="pc-grades" tabindex="0" role="group" aria-label="Grades and preferences"></div>
  </section>
  ${OBJECTIVE}
  <section data-part="errors" aria-label="Recall" class="pc-recalls" title="The share of a class's test rows that it wins. Test rows are never used for fitting. Bayes is best over all classes together: a model can beat it on one class by taking space from the others.">
    <table><thead><tr><th>Test recall</th><th>Missing</th><th>Seen</th></tr></thead><tbody data-part="recalls"></tbody></table>
  </section>
</div>
${STORY}`,
  plots: { input: 1.1, code: null, ungraded: 1.1, objective: null },
  spaces: ["input", "code", "ungraded"],
  show: "missing",
  views: [["missing", "Confidence in the missing class"]],
  parts: { ...COMMON_PARTS, centres: Centres, grades: Grades, recalls: Recalls },
  fitsOnArrival: true,

  pictures(stage) {
    const { frame, look: chosen, theme, parts, plots } = stage;
    const look = { ...chosen, bandWidth: bandWidth(frame) };
    const { centres, moved } = parts.centres.draft(frame.setup);
    const ungradedLook = { ...look, show: /^(regions|confidence)/.test(look.show) ? look.show : "missing" };
    const input = inputPicture({ ...frame, setup: moved }, look, theme, VIEWS);
    const ungraded = inputPicture({ ...parts.recalls.ungraded, setup: moved }, ungradedLook, theme, VIEWS);
    const pixel = (moved.box.high[0] - moved.box.low[0]) / plots.input.width;
    input.marks.push(...centreMarks(moved, centres, look, theme, pixel));
    if (moved.toy.missing.length && moved.toy.radius)
      input.caption += " Rows inside a dashed circle are near its class.";
    if (look.revealed) {
      for (const picture of [input, ungraded]) picture.marks.push(...bayesMarks(moved, centres, theme));
      ungraded.caption += " Hollow: hidden rows. Dashed: the Bayes boundary.";
    }
    return {
      ...commonPictures(stage),
      input: { ...input, title: "With grades" },
      ungraded: { ...ungraded, title: "Without grades" },
    };
  },

  exportedText: ({ parts }) => parts.recalls.listing(),
  sentence: ({ parts, frame }) => parts.recalls.verdict(frame),
};
