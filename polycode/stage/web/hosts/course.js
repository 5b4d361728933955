// @ts-check
// An exported lesson. Its address, after the #, is the same as the Learn page's.

import { element } from "../core/dom.js";
import { LessonView } from "../course/lesson.js";
import { loadPart } from "../course/parts.js";
import { Progress } from "../course/progress.js";
import { RecordedStage } from "../course/recorded-stage.js";
import { openScene } from "../course/scenes.js";

/** @import { LessonMessage, SceneMessage, SlideMessage } from "../core/messages.js" */
/** @import { Opener } from "../course/scene.js" */

const NO_SUCH_PAGE = "This link names a page that does not exist, so here is the first.";

/** @type {LessonMessage} */
const lesson = JSON.parse(document.getElementById("course")?.textContent ?? "");
const links = [...lesson.slides, ...lesson.references].map(({ link }) => link);
// docs/formats.md describes these entries. Each slide has its own, so two tabs do not overwrite each other.
const prefix = `polycode-progress-1/${lesson.id}/`;
const progress = new Progress("own", (key) => store(`pages/${key}`, JSON.stringify(progress.attempts[key])));

const present = element("input", { type: "checkbox" });
const notice = element("p", { className: "pc-box", role: "status", hidden: true }, NO_SUCH_PAGE);
const main = element("main");
const address = (/** @type {string} */ link) => `#${link}${present.checked ? "&present=true" : ""}`;
const view = new LessonView(main, { address, turn, load });

/**
 * @param {string} name
 * @param {string} text
 */
function store(name, text) {
  try {
    localStorage.setItem(prefix + name, text);
  } catch {
    progress.isKept = false;
  }
}

/** @param {string} name */
function stored(name) {
  try {
    return localStorage.getItem(prefix + name) ?? "";
  } catch {
    return "";
  }
}

function readProgress() {
  for (const { key } of lesson.slides) {
    try {
      const { prediction, isDone, explanation } = JSON.parse(stored(`pages/${key}`));
      progress.attempts[key] = { prediction, isDone: isDone === true, explanation: `${explanation}` };
    } catch {
      delete progress.attempts[key];
    }
  }
}

/**
 * @param {SlideMessage} slide
 * @returns {Promise<Opener>}
 */
async function load(slide) {
  /** @type {SceneMessage} */
  const scene = await loadPart(slide.scene);
  if (scene.kind !== "stage") return (parent, report) => openScene(parent, scene, report);
  const first = await loadPart(scene.runs[scene.control?.chosen ?? 0]);
  return (parent, report, presenting) => new RecordedStage(parent, scene, first, report, presenting);
}

/** @param {string} link */
function turn(link) {
  location.assign(address(link));
  // The browser reports that later, and a quick clicker would meanwhile press on the old page.
  follow();
}

function follow() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const presenting = (present.checked = asked.get("present") === "true");
  asked.delete("present");
  if (asked.get("part") === "1") asked.delete("part");
  const found = links.find((link) => link === (String(asked) || stored("place")));
  const link = found ?? links[0];
  notice.hidden = Boolean(found || !String(asked));
  if (!presenting) store("place", link);
  history.replaceState(null, "", address(link));
  view.show({ lesson, link, progress, presenting });
}

const title = "Use larger type, and turn the pages with a clicker";
view.ui.head.prepend(element("h1", {}, lesson.title));
view.ui.head.append(element("label", { title }, present, " Present"));
view.ui.pages.after(notice);
present.onchange = () => location.replace(address(view.state.link));
document.getElementById("waiting")?.replaceWith(main);
addEventListener("hashchange", follow);
// Another tab has got further.
addEventListener("storage", () => {
  readProgress();
  view.draw();
});
readProgress();
follow();
