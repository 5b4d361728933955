// Puts a stage in a Streamlit component, and hands it each reply from the server.

import { Stage } from "./stage.js";

const stages = new Map();
let style, plotly;

function load(tag, attributes) {
  return new Promise((resolve, reject) => {
    const element = Object.assign(document.createElement(tag), attributes);
    element.onload = resolve;
    element.onerror = reject;
    document.head.append(element);
  });
}

const nextFrame = () => new Promise(requestAnimationFrame);

export async function mount(parent, plotlyUrl, send, reply) {
  await (style ??= load("link", { rel: "stylesheet", href: new URL("stage.css", import.meta.url).href }));
  if (!stages.has(parent)) {
    // A change of page leaves the last stage behind.
    for (const [old, { retired }] of stages) if (!old.isConnected && stages.delete(old)) retired.abort();
    stages.set(parent, new Stage(parent, send, reply.layout));
  }
  const stage = stages.get(parent);
  await stage.receive(reply, send);
  if (stage.plotly) return;
  // Plotly takes a second or more to start, so the rows and words are shown first.
  await nextFrame();
  // We keep our own reference, because st.plotly_chart would replace window.Plotly.
  stage.usePlotly(await (plotly ??= load("script", { src: plotlyUrl }).then(() => window.Plotly)));
}
