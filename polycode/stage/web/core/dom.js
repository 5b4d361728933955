// Small helpers for the DOM. Text is only ever set as text, never parsed as HTML.

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

export function leaveOnEnter(input, left) {
  input.onkeydown = ({ key }) => key === "Enter" && input.blur();
  input.onblur = left;
}

/** Fill a select from [value, text] pairs, unless it has just these already. */
export function setOptions(select, options, value) {
  const key = JSON.stringify(options);
  if (select.dataset.options !== key) {
    select.dataset.options = key;
    select.replaceChildren(...options.map(([optionValue, text]) => new Option(text, optionValue)));
  }
  select.value = value;
}

/** Follow one pointer (mouse, pen or finger) from press to release. `start` may refuse with false. */
export function onDrag(target, { start, move, end = () => {} }) {
  let pointer = null;
  target.addEventListener("pointerdown", (event) => {
    if (pointer !== null || event.button !== 0 || start(event) === false) return;
    pointer = event.pointerId;
    target.setPointerCapture(pointer);
  });
  target.addEventListener("pointermove", (event) => event.pointerId === pointer && move(event));
  for (const type of ["pointerup", "pointercancel"]) {
    target.addEventListener(type, (event) => {
      if (event.pointerId !== pointer) return;
      pointer = null;
      end(event);
    });
  }
}

/** How much larger than its own pixels an element is drawn. Presenter mode zooms the stage. */
export const zoomOf = (target) => target.currentCSSZoom ?? 1;

/** Keep --pc-above at the height of what stands above `root`, so that it can fill the window. */
export function fillWindow(root, signal) {
  const page = root.closest("[data-testid=stMainBlockContainer]") ?? document.documentElement;
  const observer = new ResizeObserver(() => {
    const above = root.getBoundingClientRect().top - page.getBoundingClientRect().top;
    root.style.setProperty("--pc-above", `${Math.ceil(above)}px`);
  });
  observer.observe(page);
  signal?.addEventListener("abort", () => observer.disconnect());
}

/** The page's colours, as the browser resolves them. */
export function themeOf(root) {
  const style = getComputedStyle(root);
  const channels = style.color
    .match(/[\d.]+/g)
    .slice(0, 3)
    .join(",");
  return {
    text: style.color,
    background: style.backgroundColor,
    faint: `rgba(${channels},0.35)`,
    font: style.fontFamily,
  };
}

export const fixed = (value, digits = 2) =>
  value
    .toFixed(digits)
    .replace(/^-(?=[0.]*$)/, "")
    .replace("-", "−");
