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
  input.addEventListener("keydown", ({ key }) => key === "Enter" && input.blur());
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

/** Without Ctrl the wheel scrolls the page. A pinch on a touchpad comes with it. */
export function onZoomWheel(target, zoom) {
  target.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(Math.exp(-Math.max(Math.min(event.deltaY, 30), -30) / 100), event);
  };
}

/** Presenter mode enlarges the stage by this factor. Sizes in CSS follow the type size. */
export const zoomOf = (target) => Number(getComputedStyle(target).getPropertyValue("--pc-zoom")) || 1;

export const prefersStillness = () => matchMedia("(prefers-reduced-motion)").matches;

/** The elements that a markup names by `data-part`. */
export const partsOf = (root) =>
  Object.fromEntries([...root.querySelectorAll("[data-part]")].map((part) => [part.dataset.part, part]));

/** Beside the pointer, and within the width of `root`. */
export function placeTip(tip, root, { clientX, clientY }) {
  const box = root.getBoundingClientRect();
  const left = Math.max(Math.min(clientX - box.left + 14, box.width - tip.offsetWidth), 0);
  Object.assign(tip.style, { left: `${left}px`, top: `${clientY - box.top + 18}px` });
}

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Keep --pc-above at the height of what stands above `root`, so that it can fill the window.
 * Its classes say how much width it has, which in a lesson is less than the window's. */
export function fillWindow(root, signal) {
  const page = root.closest("[data-pc-page]") ?? document.documentElement;
  const observer = new ResizeObserver(() => {
    const above = root.getBoundingClientRect().top - page.getBoundingClientRect().top;
    root.style.setProperty("--pc-above", `${Math.ceil(above)}px`);
    const width = root.clientWidth / zoomOf(root);
    root.classList.toggle("pc-narrow", width < 1160);
    root.classList.toggle("pc-stacked", width < 560);
  });
  observer.observe(page);
  observer.observe(root);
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

export const percent = (share) => (Number.isFinite(share) ? `${fixed(100 * share, 1)}%` : "–");
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const joined = (names) => new Intl.ListFormat("en-GB").format(names);
export const listed = (names) =>
  names.length > 4 ? `${names.slice(0, 3).join(", ")} and ${names.length - 3} more` : joined(names);

export function shortened(name, most) {
  const letters = [...name];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : name;
}
