// The Playground's stage: input space beside code space, with tools to edit the rows and classes.

import { Brush } from "../controls/brush.js";
import { Classes } from "../controls/classes.js";
import { Errors } from "../controls/errors.js";
import { inputPicture } from "../pictures/input.js";
import { marginPicture } from "../pictures/margin.js";
import { COMMON_PARTS, commonPictures } from "./common.js";
import { CODE_SPACE, OBJECTIVE, STORY, transport, UNDO, WORD } from "./markup.js";
import { SceneFiles } from "../controls/scene-files.js";
import { Tour, TOUR_BUTTON } from "../controls/tour.js";

const FILE_ITEMS = `
    <button data-part="save" class="pc-edit" title="Data, settings, and this step's words and pins">Save scene</button>
    <button data-part="open" class="pc-edit" title="Open a saved scene in place of this one">Open scene…</button>
    <input data-part="file" type="file" accept=".json,application/json" aria-label="Scene file" hidden>
`;

/** A lesson's stage is narrow and has no brush, so the canvas's empty sides are left out. */
function trimToRows({ axes }, { positions, box }, plot) {
  const reach = Math.max(...positions.filter((_, i) => i % 2 === 0).map(Math.abs));
  const half = Math.min(Math.max(reach + 0.15, box.high[1]), box.high[0]);
  Object.assign(axes, { low: [-half, box.low[1]], high: [half, box.high[1]] });
  if (plot.aspect === half / box.high[1]) return;
  plot.aspect = half / box.high[1];
  plot.measure();
}

export const playground = {
  name: "playground",
  markup: `${transport(FILE_ITEMS, TOUR_BUTTON)}
<div class="pc-bar pc-wrap">
  <span data-part="chips" class="pc-chips" role="group" aria-label="Classes"></span>
  <button data-part="addClass" class="pc-edit" title="Add a class to paint with" aria-label="Add class">+ Class</button>
  <span class="pc-note" title="Held-out rows are never used for fitting">hollow: held out</span>
  <span class="pc-fill"></span>
  <span data-part="edits" class="pc-bar pc-edit" role="group" aria-label="Selected class">
    <label title="Rename the selected class">Name <input data-part="name" aria-label="Class name" maxlength="40"></label>
${WORD}    <button data-part="removeClass" title="Remove the selected class and its rows" aria-label="Remove class">Remove</button>
${UNDO}  </span>
</div>
<div class="pc-spaces">
  <section data-part="inputSpace" aria-label="Input space">
    <div class="pc-bar"><h2>Input space</h2>
      <select data-part="show" aria-label="Show in input space" title="What the shading shows"></select>
      <span class="pc-fill"></span>
      <span data-part="tools" class="pc-tools pc-edit" role="group" aria-label="Tool">
        <button value="look" title="Point at a row, or at empty space, to see where f takes it">Look</button>
        <button value="paint" title="Click or drag to add rows of the selected class">Paint</button>
        <button value="spray" title="Hold to spray rows of the selected class">Spray</button>
        <button value="erase" title="Drag over rows to remove them">Erase</button>
      </span>
    </div>
    <div data-part="input" class="pc-plot"></div>
    <p data-part="inputCaption" class="pc-caption"></p>
  </section>
${CODE_SPACE}</div>
<div class="pc-below">
${OBJECTIVE}  <section data-part="histogram" class="pc-margins" aria-label="Margins">
    <div class="pc-bar"><h2>Training margins</h2></div>
    <div data-part="margins" class="pc-plot"></div>
  </section>
  <section data-part="errors" class="pc-errors" aria-label="Errors" title="A tie counts as an error. Held-out rows, drawn hollow, are never used for fitting.">
    <div><h2>Training error</h2><b data-part="trainingError"></b><span data-part="trainingCount"></span></div>
    <div><h2>Held-out error</h2><b data-part="heldError"></b><span data-part="heldCount"></span></div>
    <div data-part="gauge" class="pc-gauge" title="A column pays for itself when its edge exceeds 1. The scale is logarithmic.">
      <span data-part="edge"></span><i><i data-part="edgeBar"></i></i>
    </div>
  </section>
</div>
${STORY}`,
  // Each plot's ratio of width to height, if it has one.
  plots: { input: 1.5, code: null, objective: null, margins: null },
  spaces: ["input", "code"],
  show: "regions",
  parts: { ...COMMON_PARTS, brush: Brush, classes: Classes, errors: Errors, scenes: SceneFiles, tour: Tour },

  pictures(stage) {
    const { frame, look, theme, parts, plots, mode } = stage;
    const input = inputPicture(frame, look, theme);
    if (mode.isLesson) trimToRows(input, frame.setup, plots.input);
    input.marks.push(...parts.brush.marks());
    return { ...commonPictures(stage), input, margins: marginPicture(frame, theme) };
  },
};
