// The fixed HTML that every stage has. Parts find their elements by `data-part`; `pc-edit` needs a server.

export const icon = (path) => `<svg viewBox="0 0 20 20" aria-hidden="true"><path d="${path}"/></svg>`;
const iconButton = (part, name, title, path) =>
  `<button data-part="${part}" class="pc-icon" aria-label="${name}" title="${title}">${icon(path)}</button>`;

const viewMenu = (own) => `
<details data-part="view" class="pc-menu"><summary title="Change what the pictures show, and how the run plays">View</summary><div>
  <label class="pc-field">Colour the data by <select data-part="show"></select></label>
  ${own}
  <label title="The solver gives weight to the points that are wrong, or only just right"><input data-part="duals" type="checkbox" checked> Enlarge the points that matter to a step</label>
  <label title="A grid is drawn over the data, and again in code space"><input data-part="bend" type="checkbox"> Show how f bends a grid</label>
  <span class="pc-bar">Code space <span class="pc-fill"></span>
    <button data-part="turn" aria-label="Turn the view" title="Turn the view">↻</button>
    <button data-part="zoomOut" aria-label="Zoom out" title="Zoom out">−</button>
    <button data-part="zoomIn" aria-label="Zoom in" title="Zoom in">+</button>
    <button data-part="fit" title="Keep the words and the points in view">Fit</button>
  </span>
  <div data-part="pacing" class="pc-group">
    <label class="pc-field" title="This is how far Back, Next and Play move">One step is <select data-part="stride">
      <option value="column">one weak learner</option><option value="half-step">one of the two turns</option><option value="round">a whole round</option></select></label>
    <label class="pc-field" title="This is how quickly Play moves">Speed <select data-part="speed">
      <option value="2">slow</option><option value="6" selected>normal</option><option value="40">fast</option></select></label>
    <label class="pc-edit" title="Turn this off to move several words before f is learned again"><input data-part="resolve" type="checkbox" checked> Learn f again after each edit</label>
  </div>
</div></details>`;

const FIGURE = `<button data-part="figure" class="pc-quiet" title="See this step as a Plotly figure, and save it for a slide or a paper">Figure</button>`;

const share = (items) => `
<details data-part="share" class="pc-menu pc-edit"><summary title="Copy a link, or save your work">Share</summary><div>
  <div data-part="linking" class="pc-edit pc-link"><span data-part="linkLine" class="pc-bar"><input data-part="link" aria-label="Link" readonly><button data-part="copy">Copy</button></span>
  <p data-part="linkNote" class="pc-note"></p></div>
  <button data-part="slide" class="pc-edit" title="Keep this scene and step as a slide. The Learn page shows your lesson." data-closes>Add to my lesson</button>
  <button data-part="html" class="pc-edit" title="Solve to the end, and save one file that plays without a network" data-closes>Export the run as a web page</button>
  ${items}
</div></details>`;

const help = (own) => `
<details data-part="help" class="pc-menu pc-help"><summary aria-label="Help" title="How to read this page, and its keys">?</summary><div tabindex="0">
  ${own}
  <p>Each class has a <b>code word</b>, which is a place in code space. A learned map, the <b>embedding</b> f, carries every point
  there, and the point gets the class whose word suits it best.</p>
  <p>The paper's solver takes turns. It learns f by adding simple functions, called <b>weak learners</b>, one at a time. Then it moves the
  words to suit f. Both turns lower one <b>cost</b>, J, which counts errors and also the size of f and of the words.
  <b>Joint descent</b> lowers the same cost by moving both at once.</p>
  <dl>
    <dt><kbd>Space</kbd></dt><dd>plays or pauses.</dd>
    <dt><kbd>←</kbd> <kbd>→</kbd></dt><dd>go one step, or one turn with <kbd>Shift</kbd>. <kbd>PgUp</kbd> and <kbd>PgDn</kbd> go a round.</dd>
    <dt><kbd>Home</kbd> <kbd>End</kbd></dt><dd>go to the start or the end.</dd>
    <dt><kbd>E</kbd> <kbd>C</kbd> <kbd>J</kbd></dt><dd>learn the embedding, move the code words, or do both at once.</dd>
    <dt><kbd>S</kbd></dt><dd>scrambles the code words, on the Playground.</dd>
    <dt><kbd>Ctrl Z</kbd></dt><dd>undoes an edit, and with <kbd>Shift</kbd> does it again.</dd>
  </dl>
  <p>When a code word has the focus, the arrow keys move it, <kbd>P</kbd> pins it, and <kbd>Enter</kbd> opens its numbers.</p>
</div></details>`;

export const menus = (shareItems, ownHelp, ownViews = "") => `
<span data-part="edits" class="pc-bar">
  ${iconButton("undo", "Undo", "Undo the last change (Ctrl Z)", "M7 4L3 8l4 4M3 8h9a4 4 0 010 8H9")}
  ${iconButton("redo", "Redo", "Do it again (Ctrl Shift Z)", "M13 4l4 4-4 4M17 8H8a4 4 0 000 8h3")}
</span>${viewMenu(ownViews)}${FIGURE}${share(shareItems)}${help(ownHelp)}`;

export const CODE_PLOT = `
<div data-part="code" class="pc-plot">
  <span data-part="hint" class="pc-hint" hidden>Drag a code word</span>
  <div data-part="wordCard" class="pc-card pc-word-card pc-edit" role="group" aria-label="The chosen code word" hidden>
    <label class="pc-field">Class <input data-part="name" aria-label="Class name" maxlength="40"></label>
    <label class="pc-field" title="Type its numbers, with commas between them">Code word <input data-part="coordinates" aria-label="Word coordinates"></label>
    <label title="A pinned word stays put when the solver moves the others"><input data-part="pin" type="checkbox"> Pin it in place</label>
  </div>
</div>
<div class="pc-foot"><p data-part="codeCaption" class="pc-caption"></p><p data-part="warnings" class="pc-warnings" role="status"></p></div>`;

export const oneRow = (more = "") => `
<div class="pc-bar"><b data-part="rowTitle" class="pc-fill"></b>
  ${iconButton("lastRow", "Previous point", "Go to the previous point", "M12 5l-5 5 5 5")}
  ${iconButton("nextRow", "Next point", "Go to the next point, or click one in a picture", "M8 5l5 5-5 5")}${more}
</div>
<ul data-part="grades" class="pc-grades" tabindex="0" aria-label="What this point asks of the scores"></ul>`;

export const closeButton = (part) => iconButton(part, "Close", "Close", "M5 5l10 10M15 5L5 15");

export const run = (readout = "", offer = "") => `
<div class="pc-run">
  <div data-part="transport" class="pc-bar" role="group" aria-label="Playback">
    <span data-part="playback" class="pc-bar pc-playback">
      ${iconButton("reset", "Reset", "Go back to the start (Home)", "M5 4v12M15 4l-7 6 7 6")}
      ${iconButton("back", "Back", "Go one step back (←)", "M13 4l-7 6 7 6")}
      <span class="pc-anchor"><button data-part="play" class="pc-primary pc-play" title="Play or pause (Space)">Play</button>
        <span data-part="playHint" class="pc-hint" hidden>Press Play to let the code words move</span></span>
      ${iconButton("next", "Next", "Go one step forward (→)", "M7 4l7 6-7 6")}
      ${iconButton("run", "Run to end", "Run until the solver stops (End)", "M15 4v12M5 4l7 6-7 6")}
    </span>
    <span class="pc-bar pc-turns">
      <button data-part="embeddingStep" class="pc-turn" title="Find the best f for the code words as they are (E)"><i aria-hidden="true">1</i>Learn the embedding</button>
      <span data-part="turns" class="pc-swap" title="The two steps take turns">${icon("M3 7h14l-3-3M17 13H3l3 3")}</span>
      <button data-part="codeStep" class="pc-turn" title="Find the best code words for f as it is (C)"><i aria-hidden="true">2</i>Move the code words</button>
      <button data-part="refine" title="Change f and the words together, which can get further than taking turns (J)">Move both at once</button>
    </span>
    <span class="pc-fill"></span>
    <span class="pc-bar pc-readouts">
      <select data-part="branches" aria-label="Branch" title="Each edit starts a branch of the run. Go back to an earlier one here, or click its dashed line."></select>
      <span class="pc-readout"><span data-part="status"></span><b data-part="round"></b></span>
      <span class="pc-readout" title="The solver lowers this cost, which counts errors and also the size of f and of the words"><span>Cost (J)</span><b data-part="total"></b></span>
      ${readout}
    </span>
  </div>
  <section data-part="curve" aria-label="Timeline" title="This is the cost at each step. Drag along it to go back in time."><div data-part="objective" class="pc-plot"></div></section>
</div>
<div data-part="story" class="pc-story">
  <p><span data-part="sentence"></span><span data-part="invitation" class="pc-invitation"></span></p>
  ${offer}
  <button data-part="showMaths" class="pc-quiet" aria-expanded="false">Show the maths</button>
</div>
<div data-part="maths" class="pc-maths" hidden>
  <section data-part="sum"><h3>The cost</h3><div data-part="cost" class="pc-formula"></div>
    <div data-part="shares" class="pc-shares"></div><div data-part="parts" class="pc-parts"></div></section>
  <section data-part="evidence"><h3 data-part="stepTitle"></h3><div data-part="formula" class="pc-formula"></div>
    <div data-part="gauge" class="pc-gauge" role="img" title="The mark is at an edge of 1. The scale is logarithmic."><i></i></div>
    <p data-part="reason"></p></section>
  <section data-part="histogram">
    <h3>Margins of the training points (<span data-part="trainingError"></span> <span data-part="errorKind"></span>)</h3>
    <div data-part="margins" class="pc-plot"></div></section>
</div>
<p data-part="message" class="pc-message" role="alert"></p>
<p data-part="tip" class="pc-tip"></p>
<dialog data-part="figureView" class="pc-card pc-figure" aria-label="This step as a figure"><div>
  <div class="pc-bar pc-figure-head"><h2 class="pc-fill">This step as a figure</h2>${closeButton("closeFigure")}</div>
  <div class="pc-figure-sheet">
    <div data-part="figureRoom"><div data-part="plot"></div></div>
    <p data-part="figureStatus" role="status"></p>
    <p class="pc-note">Drag to zoom, and double-click to go back. Click a class in the legend to hide it. The saved figure follows what you see.</p>
  </div>
  <div class="pc-choices">
    <div data-part="figureChoices" class="pc-choices">
      <div data-part="panels" class="pc-group" role="group" aria-label="Panels"></div>
      <div class="pc-group">
        <label class="pc-field" title="Choose whose margin the panel of confidence shows">Confidence in <select data-part="whose"></select></label>
        <label class="pc-field" title="This is the size of the saved figure, in pixels">Size <select data-part="figureSize">
          <option value="1920 1080">Wide slide, 1920 × 1080</option><option value="1600 1200">Slide, 1600 × 1200</option>
          <option value="2400 1050">Page width, 2400 × 1050</option><option value="1400 1400">Square, 1400 × 1400</option>
          <option value="1080 1920">Tall, 1080 × 1920</option></select></label>
        <label title="For the back of a lecture hall"><input data-part="largeType" type="checkbox"> Large type</label>
        <label title="Write what the stage says of this step under the figure"><input data-part="withSentence" type="checkbox" checked> Include the sentence</label>
      </div>
    </div>
    <span class="pc-bar"><button data-part="png" class="pc-primary" title="Save a picture">PNG</button><button data-part="svg" title="Save a drawing that stays sharp at any size">SVG</button><button data-part="pdf" title="Open the browser's print dialog, and choose “Save as PDF” there">PDF…</button></span>
    <section class="pc-group" aria-label="The same figure in Python"><h3>The same figure in Python</h3>
      <pre data-part="python" tabindex="0"></pre>
      <span class="pc-bar"><button data-part="stepFile" title="Save the points and the model that these lines read">Download the step</button><button data-part="copyPython">Copy</button></span>
    </section>
  </div>
</div></dialog>`;
