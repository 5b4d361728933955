// The fixed HTML that every stage has. Parts find their elements by `data-part`; `pc-edit` needs a server.

export const transport = (fileItems = "", help = "") => `
<div data-part="transport" class="pc-bar" role="group" aria-label="Playback">
  <button data-part="reset" title="Go back to step 0 (Home)">Reset</button>
  <button data-part="back" title="One step back (←)">Back</button>
  <button data-part="play" class="pc-primary" title="Play or pause (Space)">Play</button>
  <button data-part="next" title="One step forward (→)">Next column</button>
  <button data-part="run" title="Run until the solver stops (End)">Run to end</button>
  <select data-part="stride" aria-label="Step size" title="How far Back, Next and Play move">
    <option value="column">by column</option><option value="half-step">by half-step</option><option value="round">by round</option>
  </select>
  <select data-part="speed" aria-label="Speed" title="Steps a second">
    <option value="2">slow</option><option value="8" selected>normal</option><option value="40">fast</option>
  </select>
  <span data-part="gap" class="pc-gap"></span>
  <button data-part="embeddingStep" title="Hold the code fixed, and solve for f (E)">Embedding step</button>
  <button data-part="codeStep" title="Hold f fixed, and move the code words (C)">Code step</button>
  <button data-part="refine" class="pc-edit" title="Move code and f together from this step, which gets past the alternation's stall (J)">Refine jointly</button>
  <span class="pc-fill"></span>
  <details data-part="files" class="pc-menu"><summary title="Save, open and export">File</summary><div>
${fileItems}    <button data-part="png" title="The pictures as they are now">Export PNG</button>
    <button data-part="svg" title="The pictures as they are now">Export SVG</button>
    <button data-part="html" class="pc-edit" title="Solve to the end, and save one file that plays offline">Export run as HTML</button>
  </div></details>
  <details data-part="help" class="pc-menu pc-help"><summary title="How to read this page, and its keys">Help</summary><div>
    ${help}<p>Each class has a <b>code word</b> t, the large marker on the right. The <b>embedding</b> f carries each row from
    input space into code space, where the word with the top score wins.</p>
    <p>The solver lowers <b>J</b> = Σα + Σ‖t‖² + C Σξ by turns. The <b>embedding step</b> adds <b>columns</b> to f: a simple
    hypothesis h(x), times a direction u, times a weight α. The <b>code step</b> then moves the words. Each is a half-step; both make a round.
    This <b>alternation</b> soon stalls. <b>Refine jointly</b> moves both at once, and usually gets lower.</p>
    <p>A row's <b>margin</b> is its own score less the best other. Below 1 it pays <b>slack</b> ξ. Its <b>dual weight</b> says how much
    it matters now, and Mᵢ is the way it would like to move. A column's <b>edge</b> is what it saves per unit of α, so it pays only above 1.</p>
    <p><kbd>Space</kbd> play · <kbd>←</kbd> <kbd>→</kbd> step, with <kbd>Shift</kbd> by half-step · <kbd>PgUp</kbd> <kbd>PgDn</kbd> by round ·
    <kbd>Home</kbd> <kbd>End</kbd> · <kbd>E</kbd> embedding step · <kbd>C</kbd> code step · <kbd>J</kbd> refine jointly · <kbd>Ctrl Z</kbd> undo, with <kbd>Shift</kbd> redo.
    Click or tab to a code word, and the arrows move it, <kbd>P</kbd> pins it and <kbd>Esc</kbd> lets go.</p>
  </div></details>
</div>
`;

export const WORD = `
    <label title="Type the selected word's coordinates, with commas between">Word <input data-part="coordinates" aria-label="Word coordinates"></label>
    <label title="The code step leaves a pinned word where it is"><input data-part="pin" type="checkbox"> Pin</label>
`;

export const UNDO = `
    <span class="pc-gap"></span>
    <button data-part="undo" title="Undo the last change to data, words or settings (Ctrl Z)">Undo</button>
    <button data-part="redo" title="Redo (Ctrl Shift Z)">Redo</button>
`;

export const CODE_SPACE = `
  <section data-part="codeSpace" aria-label="Code space">
    <div class="pc-bar"><h2>Code space</h2>
      <label data-part="dualsChoice" title="Size rows by their dual weight: how much each matters to this step"><input data-part="duals" type="checkbox" checked> Dual sizes</label>
      <label data-part="bendChoice" title="Draw a grid on input space, and here as f bends it"><input data-part="bend" type="checkbox"> Bent grid</label>
      <label data-part="resolveChoice" class="pc-edit" title="Solve the embedding again as soon as you drop a word or paint"><input data-part="resolve" type="checkbox" checked> Re-solve</label>
      <span class="pc-fill"></span>
      <span data-part="zoom" class="pc-tools">
        <button data-part="turn" aria-label="Turn the view" title="Turn the view">↻</button>
        <button data-part="zoomOut" aria-label="Zoom out" title="Zoom out">−</button>
        <button data-part="zoomIn" aria-label="Zoom in" title="Zoom in">+</button>
        <button data-part="fit" title="Bring the words and rows into view">Fit</button>
      </span>
    </div>
    <div data-part="code" class="pc-plot"></div>
    <p data-part="warnings" class="pc-warnings" role="status"></p>
    <p data-part="codeCaption" class="pc-caption"></p>
  </section>
`;

export const OBJECTIVE = `
  <section data-part="curve" aria-label="Objective">
    <div class="pc-bar"><h2 data-part="total"></h2><span data-part="parts" class="pc-parts"></span><span class="pc-fill"></span>
      <select data-part="branches" aria-label="Branch" title="Each edit starts a branch. Return to an earlier one here, or click its dotted curve."></select>
    </div>
    <div data-part="objective" class="pc-plot"></div>
  </section>
`;

export const STORY = `
<div data-part="story" class="pc-story"><b data-part="status"></b><p data-part="sentence"></p></div>
<p data-part="message" class="pc-message" role="alert"></p>
<p data-part="tip" class="pc-tip"></p>`;
