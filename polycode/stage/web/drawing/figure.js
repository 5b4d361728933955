// Pure functions from axes and marks to Plotly figures.

import { rasterCanvas } from "./canvas.js";

const escaped = (text) =>
  text.replace(/[&<>]/g, (sign) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[sign]);

export function axis({ low, high, titles = [], bare = [] }, which, theme) {
  const shown = !bare[which];
  return {
    range: [low[which], high[which]],
    title: { text: escaped(titles[which] ?? ""), standoff: 4, font: { size: 12 } },
    showticklabels: shown,
    showgrid: false,
    zeroline: false,
    ticks: shown ? "outside" : "",
    ticklen: 3,
    tickcolor: theme.faint,
    showline: true,
    mirror: true,
    linecolor: theme.faint,
    automargin: false,
  };
}

export const plainLayout = (theme, paper = "rgba(0,0,0,0)") => ({
  paper_bgcolor: paper,
  plot_bgcolor: paper,
  font: { family: theme.font, size: 11, color: theme.text },
  showlegend: false,
});

function split(xy) {
  const values = Array.from(xy, (value) => (Number.isNaN(value) ? null : value));
  return { x: values.filter((_, i) => i % 2 === 0), y: values.filter((_, i) => i % 2 === 1) };
}

const TRACES = {
  polygon: (mark) => ({
    ...split(mark.points.flat()),
    mode: "lines",
    line: { width: 0 },
    fill: "toself",
    fillcolor: mark.colour,
  }),
  lines: (mark) => ({
    ...split(mark.xy),
    mode: "lines",
    line: { color: mark.colour, width: mark.width, dash: mark.dashed ? "4px,4px" : "solid" },
  }),
  points: (mark, theme) => ({
    ...split(mark.xy),
    mode: "markers",
    marker: {
      symbol: mark.marker + (mark.hollow ? "-open" : ""),
      color: mark.colour,
      size: mark.sizes,
      opacity: 1,
      line: { color: mark.outline ?? theme.background, width: mark.outline ? 2 : mark.hollow ? 1.3 : 0.6 },
    },
  }),
  label: (mark) => ({
    ...split(mark.at),
    mode: "text",
    text: [escaped(mark.text)],
    textfont: { color: mark.colour, size: mark.size, weight: mark.bold ? 600 : 400, shadow: "auto" },
  }),
};

const wrapped = (text, width) =>
  escaped(text).replace(new RegExp(`(.{1,${Math.floor(width / 6.4)}})(?: |$)`, "g"), "$1<br>");

/** Pictures side by side at their size on screen, with titles, captions, a legend and a sentence. */
export function exportFigure(pictures, classes, sentence, theme) {
  const [gap, top, bottom] = [70, 44, 190];
  const width = pictures.reduce((sum, { scale }) => sum + scale.width + gap, 24);
  const height = Math.max(...pictures.map(({ scale }) => scale.height)) + top + bottom;
  const layout = {
    ...plainLayout(theme, theme.background),
    width,
    height,
    margin: { l: 0, r: 0, t: 0, b: 0, autoexpand: false },
    images: [],
    annotations: [],
    showlegend: true,
    legend: { orientation: "h", x: gap / width, y: 56 / height, yanchor: "top", font: { size: 12 } },
  };
  const write = (text, x, y, size) =>
    layout.annotations.push({
      text,
      x: x / width,
      y: y / height,
      xref: "paper",
      yref: "paper",
      xanchor: "left",
      yanchor: "top",
      align: "left",
      showarrow: false,
      font: { size },
    });
  const data = classes.map(({ name, colour, marker }) => ({
    x: [null],
    y: [null],
    mode: "markers",
    name: escaped(name),
    marker: { color: colour, symbol: marker, size: 9 },
  }));
  let left = gap;
  pictures.forEach(({ title, caption, axes, marks, scale }, number) => {
    const suffix = number ? number + 1 : "";
    const [xaxis, yaxis] = [`x${suffix}`, `y${suffix}`];
    layout[`xaxis${suffix}`] = {
      ...axis(axes, 0, theme),
      anchor: yaxis,
      domain: [left / width, (left + scale.width) / width],
    };
    layout[`yaxis${suffix}`] = {
      ...axis(axes, 1, theme),
      anchor: xaxis,
      domain: [bottom / height, (bottom + scale.height) / height],
    };
    write(`<b>${title}</b>`, left, bottom + scale.height + 30, 15);
    write(wrapped(caption, scale.width), left, bottom - 40, 12);
    for (const mark of marks) {
      if (mark.type !== "raster") {
        data.push({
          ...TRACES[mark.type](mark, theme),
          xaxis,
          yaxis,
          opacity: mark.alpha,
          showlegend: false,
        });
        continue;
      }
      const [sizex, sizey] = mark.high.map((value, which) => value - mark.low[which]);
      const source = rasterCanvas(mark).toDataURL();
      layout.images.push({
        source,
        xref: xaxis,
        yref: yaxis,
        x: mark.low[0],
        y: mark.high[1],
        sizex,
        sizey,
        sizing: "stretch",
        layer: "below",
      });
    }
    left += scale.width + gap;
  });
  write(wrapped(sentence, width - 2 * gap), gap, 98, 13);
  return { data, layout };
}
