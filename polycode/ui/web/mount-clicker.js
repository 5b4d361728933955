// A clicker presses a lesson's buttons. Streamlit's own shortcuts stop once a choice has the focus.

const BUTTONS = { PageDown: ".st-key-forward button", PageUp: ".st-key-previous button" };

let mounted;

function press(event) {
  if (!mounted.isConnected || !BUTTONS[event.key] || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  event.stopPropagation();
  if (!event.repeat) document.querySelector(BUTTONS[event.key])?.click();
}

export function mount(parent) {
  mounted = parent;
  document.addEventListener("keydown", press, { capture: true });
}
