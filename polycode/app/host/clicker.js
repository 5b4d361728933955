// A clicker presses a lesson's buttons. Streamlit's own shortcuts stop once a choice has the focus.

// Back first takes back an answer, as with slides.
const BUTTONS = { PageDown: ["forward"], PageUp: ["take-back", "previous"] };

let mounted;

function press(event) {
  if (!mounted.isConnected || !BUTTONS[event.key] || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  event.stopPropagation();
  const buttons = BUTTONS[event.key].map((key) => document.querySelector(`.st-key-${key} button`));
  if (!event.repeat) buttons.find(Boolean)?.click();
}

export default function ({ parentElement: parent }) {
  mounted = parent;
  document.addEventListener("keydown", press, { capture: true });
}
