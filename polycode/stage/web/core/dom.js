// Small helpers for the DOM. Text is only ever set as text, never parsed as HTML.

import { clamp, flat, size } from "./model.js";

/** Its children may be nested in lists, and `condition && child` may leave one out. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...flat(children));
  return made;
}

/** @type {(target: Element, ...children: unknown[]) => void} As `element` takes them. */
export const setChildren = (target, ...children) => target.replaceChildren(...flat(children));

export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** @type {(button: HTMLElement) => void} The newer way to copy needs HTTPS, which a classroom lacks. */
export const copySelection = (button) => setText(button, document.execCommand("copy") ? "Copied" : "Copy");

/** Fill a select from [value, text] pairs, unless it has just these already. */
export function setOptions(select, options, value) {
  const key = JSON.stringify(options);
  if (select.dataset.options !== key) {
    select.dataset.options = key;
    select.replaceChildren(...options.map(([optionValue, text]) => new Option(text, optionValue)));
  }
  select.value = value;
}

/**
 * @typedef {object} Drag
 * @property {(event: PointerEvent) => unknown} start It may refuse with false.
 * @property {(event: PointerEvent, way: number[]) => void} move The way is in pixels, since the press.
 * @property {(event: PointerEvent) => void} [end]
 * @property {(event: PointerEvent) => void} [tap] In place of `end`, if it has not moved.
 * @property {number} [slip] A tap often slips by so many pixels.
 */

/** @type {(target: HTMLElement, drag: Drag) => void} Follow one mouse, pen or finger from press to release. */
export function onDrag(target, { start, move, end, tap, slip = -1 }) {
  let [press, hasMoved] = [null, false];
  target.addEventListener("pointerdown", (event) => {
    if (press || event.button !== 0 || start(event) === false) return;
    [press, hasMoved] = [event, false];
    target.setPointerCapture(event.pointerId);
  });
  target.addEventListener("pointermove", (event) => {
    if (event.pointerId !== press?.pointerId) return;
    const way = [event.clientX - press.clientX, event.clientY - press.clientY];
    hasMoved ||= size(way) > slip;
    if (hasMoved) move(event, way);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    target.addEventListener(type, (event) => {
      if (event.pointerId !== press?.pointerId) return;
      press = null;
      if (hasMoved || !tap) end?.(event);
      else if (type === "pointerup") tap(event);
    });
  }
}

/**
 * Without Ctrl the wheel scrolls the page. A pinch on a touchpad comes with it.
 * @type {(target: HTMLElement, zoom: (factor: number, event: WheelEvent) => void) => void}
 */
export function onZoomWheel(target, zoom) {
  target.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(Math.exp(-clamp(event.deltaY, -30, 30) / 100), event);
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

/** @type {(colour: string) => number[]} Of one of ours, in hexadecimal, or of one that the browser resolved. */
export const rgbOf = (colour) =>
  colour.startsWith("#")
    ? [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16))
    : colour
        .match(/[\d.]+/g)
        .slice(0, 3)
        .map(Number);

/** The page's colours, as the browser resolves them. */
export function themeOf(root) {
  const { color: text, backgroundColor: background, fontFamily: font } = getComputedStyle(root);
  return { text, background, faint: `rgba(${rgbOf(text)},0.35)`, font };
}

export const fixed = (value, digits = 2) =>
  value
    .toFixed(digits)
    .replace(/^-(?=[0.]*$)/, "")
    .replace("-", "−");

export const percent = (share) => (Number.isFinite(share) ? `${fixed(100 * share, 1)}%` : "–");
/** @type {(count: number) => string} */
export const commas = (count) => count.toLocaleString("en");
export const counted = (count, noun) => `${commas(count)} ${noun}${count === 1 ? "" : "s"}`;
/** @type {(text: string) => string} */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
/** @type {(...parts: unknown[]) => string} `condition && sentence` may leave one out. */
export const sentences = (...parts) => flat(parts).join(" ");
export const joined = (names) => new Intl.ListFormat("en-GB").format(names);
export const listed = (names) =>
  names.length > 4 ? `${names.slice(0, 3).join(", ")} and ${names.length - 3} more` : joined(names);

export function shortened(name, most) {
  const letters = [...name];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : name;
}
