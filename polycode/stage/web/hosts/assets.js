// The style sheet and plotly.js, each loaded once for the page.

let style, plotly;

function load(tag, attributes) {
  return new Promise((resolve, reject) => {
    const element = Object.assign(document.createElement(tag), attributes);
    element.onload = resolve;
    element.onerror = () => reject(new Error(`${attributes.src ?? attributes.href} did not load.`));
    document.head.append(element);
  });
}

export const loadStyle = () =>
  (style ??= load("link", {
    rel: "stylesheet",
    href: new URL("../layouts/stage.css", import.meta.url).href,
  }));

// We keep our own reference, because st.plotly_chart would replace window.Plotly.
export const loadPlotly = (url) => (plotly ??= load("script", { src: url }).then(() => window.Plotly));
