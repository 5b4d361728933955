// @ts-check
// Saves a lesson's words when the typing pauses, so that a reload does not lose them. Streamlit sends
// a text area only when it is left, or on Ctrl+Enter.

const PAUSE_MS = 700;
const FIELDS = ":is(.st-key-slide-fields, .st-key-editor-menu) :is(textarea, .stTextInput input)";
let timer = 0;

/** @param {Event} event */
function saveSoon(event) {
  const field = /** @type {HTMLElement} */ (event.target);
  if (!field.matches(FIELDS)) return;
  clearTimeout(timer);
  if (/** @type {InputEvent} */ (event).isComposing) return;
  const keys = { key: "Enter", keyCode: 13, ctrlKey: true, bubbles: true };
  timer = window.setTimeout(() => field.dispatchEvent(new KeyboardEvent("keydown", keys)), PAUSE_MS);
}

export default function () {
  for (const type of ["input", "compositionend"]) document.addEventListener(type, saveSoon);
}
