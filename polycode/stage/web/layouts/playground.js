// The Playground's stage. It reads from left to right: the data, then f, then code space.

import { Brush } from "../controls/brush.js";
import { Classes } from "../controls/classes.js";
import { ERRORS, Errors } from "../controls/errors.js";
import { Flight } from "../controls/flight.js";
import { Learners } from "../controls/learners.js";
import { RIVAL_BUTTON, RIVAL_FIELD, RIVAL_TABS, Rivals } from "../controls/rivals.js";
import { TOUR, Tour, TOUR_BUTTON } from "../controls/tour.js";
import { inputPicture } from "../pictures/input.js";
import { rivalPicture, rivalSentence } from "../pictures/rival.js";
import { COMMON_PARTS, COMMON_PLOTS, INPUT_ASPECTS } from "./common.js";
import { closeButton, CODE_PLOT, icon, menus, oneRow, run } from "./markup.js";

const SCENE_FILES = `
  <button data-part="save" class="pc-edit" title="Save the data, the settings, and this step's code words" data-closes>Save the scene</button>
  <button data-part="open" class="pc-edit" title="Open a saved scene in place of this one" data-closes>Open a scene…</button>
  <input data-part="file" type="file" accept=".json,application/json" aria-label="Scene file" hidden>`;

const SCRAMBLE = `<button data-part="scramble" aria-label="Scramble" class="pc-edit pc-scramble" title="Deal the code words out at random, and learn f for them (S)">${icon("M2 6h3l8 8h5M2 14h3l8-8h5M15 3l3 3-3 3M15 11l3 3-3 3")}<span>Scramble</span></button>`;

const input = ({ shown, theme, parts }, size, look) => ({
  ...inputPicture(shown, size, look, theme),
  overlay: parts.brush.marks(),
});

export const playground = {
  name: "playground",
  markup: `${TOUR}
<div class="pc-spaces">
  <section data-part="inputSpace" aria-label="The data">
    <div class="pc-bar pc-head"><h2>The data</h2><span data-part="legend" class="pc-legend pc-fill"></span>
      <button data-part="edit" class="pc-edit pc-quiet" aria-expanded="false" title="Paint or erase points, and add or remove classes">Edit the data</button>
    </div>
    <div data-part="input" class="pc-plot">
      <div data-part="oneRow" class="pc-card pc-row-card" hidden>${oneRow(closeButton("closeRow"))}</div>
    </div>
    <div class="pc-foot"><p data-part="inputCaption" class="pc-caption"></p>
      <div data-part="editor" class="pc-editor pc-edit" hidden>
        <span data-part="tools" class="pc-segments" role="group" aria-label="Tool">
          <button value="paint" title="Click or drag to add points of the chosen class">Paint</button>
          <button value="spray" title="Hold to spray points of the chosen class">Spray</button>
          <button value="erase" title="Drag over points to remove them">Erase</button>
        </span>
        <span data-part="chips" class="pc-chips" role="group" aria-label="Classes"></span>
        <button data-part="addClass" title="Add a class to paint with">Add a class</button>
        <button data-part="removeClass" title="Remove the chosen class and its points" aria-label="Remove the class">Remove</button>
      </div>
    </div>
  </section>
  <section data-part="learnerSpace" class="pc-learners" aria-label="The embedding f">
    <div class="pc-bar pc-head"><h2>Embedding <i>f</i></h2></div>
    <p data-part="learnerCount" class="pc-note"></p>
    <p class="pc-note pc-columns" aria-hidden="true"><span>where</span><span>push</span></p>
    <div data-part="learners" class="pc-thumbnails" title="Each picture is one weak learner. Its arrow is the way that it pushes points in code space, and its number is its weight."></div>
    <button data-part="moreLearners" class="pc-quiet"></button>
    <button data-part="fly" class="pc-fly" title="Watch f carry the points into code space">Fly the points</button>
  </section>
  <section data-part="codeSpace" aria-label="Code space">
    <div class="pc-bar pc-head"><h2>Code space</h2><span class="pc-legend">where f puts each point</span>${RIVAL_TABS}${SCRAMBLE}<span class="pc-fill"></span>${menus(SCENE_FILES, TOUR_BUTTON, RIVAL_FIELD)}</div>
    ${CODE_PLOT}
    <div data-part="rival" class="pc-plot" hidden></div>
    <div class="pc-foot" hidden><p data-part="rivalCaption" class="pc-caption"></p></div>
  </section>
  <canvas data-part="sky" class="pc-sky" hidden></canvas>
</div>
${run(ERRORS, RIVAL_BUTTON)}`,
  plots: {
    ...COMMON_PLOTS,
    rival: { aspects: INPUT_ASPECTS, picture: rivalPicture },
    input: { aspects: INPUT_ASPECTS, picture: input },
  },
  panels: {
    regions: { title: "Decision boundaries", usual: true },
    code: { title: "Code space", usual: true },
    confidence: { title: "Confidence", usual: true },
    learners: { title: "Embedding f", usual: false },
    cost: { title: "The cost at each step", usual: false },
  },
  show: "regions",
  parts: {
    ...COMMON_PARTS,
    brush: Brush,
    classes: Classes,
    errors: Errors,
    learners: Learners,
    flight: Flight,
    tour: Tour,
    rivals: Rivals,
  },
  sentence: rivalSentence,
};
