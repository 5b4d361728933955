// @ts-check
// An exported course or lesson. Its address, after the #, is the same as the Learn page's.

import { element, partsOf, setText } from "../core/dom.js";
import { hasAnswer } from "../course/card.js";
import { Page } from "../course/page.js";
import { Progress } from "../course/progress.js";

/** @import { CourseMessage, PageMessage, ReferenceMessage } from "../core/messages.js" */

const MARKUP = `
<div class="pc-course-head">
  <h1 data-part="title"></h1><p data-part="lead"></p>
  <label title="Use larger type, and turn the pages with a clicker"><input data-part="present" type="checkbox"> Present</label>
</div>
<nav data-part="tabs" aria-label="Pages"></nav>
<p data-part="notice" class="pc-box" role="status" hidden></p>`;
const PRESENT = "&present=true";

/** @type {CourseMessage} */
const course = JSON.parse(document.getElementById("course")?.textContent ?? "");
const { pages, references } = course;
const stops = [...pages, ...references];
const progress = new Progress(course.id);
const [header, main] = [element("header", { innerHTML: MARKUP }), element("main")];
const ui = partsOf(header);
/** @type {PageMessage | ReferenceMessage} */ let here;
/** @type {Page | null} */ let page = null;

const address = (/** @type {string} */ link) => `#${link}${ui.present.checked ? PRESENT : ""}`;

/** @param {PageMessage} page */
function isDone({ key, card }) {
  const attempt = progress.of(key, card.question?.choices.length ?? 0);
  return attempt.isDone || (!hasAnswer(card) && attempt.prediction !== null);
}

/** @param {number} step */
function neighbour(step) {
  const stop = stops[stops.indexOf(here) + step];
  return stop ? () => location.assign(address(stop.link)) : null;
}

function drawHeader() {
  const tabs = [...new Set(stops.map(({ tab }) => tab))].map((name) => {
    const own = pages.filter(({ tab }) => tab === name);
    const first = own.find((one) => !isDone(one)) ?? stops.find(({ tab }) => tab === name);
    const tab = element("a", { href: address(name === here.tab ? here.link : (first?.link ?? "")) }, name);
    if (name === here.tab) tab.ariaCurrent = "page";
    if (own.length && own.every(isDone))
      tab.append(element("span", { role: "img", ariaLabel: "done" }, " ✓"));
    return tab;
  });
  ui.tabs.replaceChildren(...tabs);
  const asked = pages.filter(({ card }) => card.question);
  const count = asked.length ? `You have done ${asked.filter(isDone).length} of ${asked.length}.` : "";
  const kept = progress.isKept ? "" : " This browser cannot keep your progress over a reload.";
  setText(ui.lead, `${course.lead} ${count}${kept}`);
}

function open() {
  const hadFocus = main.contains(document.activeElement);
  page?.retire();
  if ("html" in here) {
    page = null;
    const className = `pc-reference pc-${here.link.split("=")[1]}`;
    main.replaceChildren(element("div", { className, innerHTML: here.html, tabIndex: 0 }));
  } else {
    page = new Page(here, {
      progress,
      before: neighbour(-1),
      after: neighbour(1),
      reopen: open,
      changed: drawHeader,
    });
    page.present(ui.present.checked);
    main.replaceChildren(page.root);
    if (hadFocus) page.card.ui.title.focus({ preventScroll: true });
  }
  drawHeader();
  const tab = ui.tabs.querySelector("[aria-current]");
  ui.tabs.scrollLeft = tab.offsetLeft - (ui.tabs.clientWidth - tab.offsetWidth) / 2;
  scrollTo(0, 0);
}

function follow() {
  const asked = new URLSearchParams(location.hash.slice(1));
  ui.present.checked = asked.get("present") === "true";
  document.documentElement.classList.toggle("pc-presenting", ui.present.checked);
  asked.delete("present");
  if (asked.get("part") === "1") asked.delete("part");
  const found = stops.find(({ link }) => link === (String(asked) || progress.place));
  ui.notice.hidden = Boolean(found || !String(asked));
  setText(ui.notice, "This link names a page that does not exist, so here is the first.");
  const [before, stop] = [here, found ?? stops[0]];
  progress.place = (here = stop).link;
  history.replaceState(null, "", address(stop.link));
  if (stop !== before) return open();
  page?.present(ui.present.checked);
  drawHeader();
}

/** @param {KeyboardEvent} event */
function click(event) {
  const isForward = event.key === "PageDown";
  if (!ui.present.checked || !(isForward || event.key === "PageUp") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.repeat) return;
  if (!page) neighbour(isForward ? 1 : -1)?.();
  else if (isForward) page.forward();
  else page.back();
}

setText(ui.title, course.title);
ui.present.onchange = () => location.replace(address(here.link));
document.getElementById("waiting")?.replaceWith(header, main);
document.addEventListener("keydown", click, { capture: true });
addEventListener("hashchange", follow);
// Another tab has got further.
addEventListener("storage", () => {
  page?.draw();
  drawHeader();
});
follow();
