// Puts a stage in a Streamlit component, and hands it each reply from the server.

const stages = new WeakMap();
let assets;

function load(tag, attributes) {
  return new Promise((resolve, reject) => {
    const element = Object.assign(document.createElement(tag), attributes);
    element.onload = resolve;
    element.onerror = reject;
    document.head.append(element);
  });
}

export async function mount(parent, plotlyUrl, send, reply) {
  // Keep our own reference: st.plotly_chart would replace window.Plotly.
  assets ??= Promise.all([
    load("script", { src: plotlyUrl }).then(() => window.Plotly),
    load("link", { rel: "stylesheet", href: new URL("stage.css", import.meta.url).href }),
  ]);
  // Imported only now, so that the modules and Plotly load side by side.
  const { Stage } = await import("./stage.js");
  const [plotly] = await assets;
  if (!stages.has(parent)) stages.set(parent, new Stage(parent, plotly, send));
  stages.get(parent).receive(reply, send);
}
