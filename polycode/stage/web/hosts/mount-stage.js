// Puts a stage in a Streamlit component, and hands it each reply from the server.

import { loadPlotly, loadStyle } from "./assets.js";
import { Stage } from "../core/stage.js";
import { LAYOUTS } from "../layouts/all.js";

const stages = new Map();
const nextFrame = () => new Promise(requestAnimationFrame);

export async function mount(parent, plotlyUrl, send, reply) {
  await loadStyle();
  if (!stages.has(parent)) {
    // A change of page leaves the last stage behind.
    for (const [old, { retired }] of stages) if (!old.isConnected && stages.delete(old)) retired.abort();
    stages.set(parent, new Stage(parent, send, LAYOUTS[reply.layout]));
  }
  const stage = stages.get(parent);
  await stage.receive(reply, send);
  if (stage.plotly) return;
  // Plotly takes a second or more to start, so the rows and words are shown first.
  await nextFrame();
  stage.usePlotly(await loadPlotly(plotlyUrl));
}
