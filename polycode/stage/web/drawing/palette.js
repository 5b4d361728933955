// The stage's own colours. Classes get theirs from the server. A test holds these to plot/palette.py.

// For below and above zero.
export const SIGNS = ["#8c6d31", "#7b4fd6"];
export const NEUTRAL = "#9aa0a8";
export const FIRST_CLASSES = ["#1f7fc0", "#e69f00"];
export const PROOF = "#d55e00";
// For mistakes that a second model mends. Those that it makes are in the colour above.
export const MENDED = "#0b6fd0";
export const PARTS_OF_J = ["#5b6ee1", "#d1568f", "#8b93a1"];
// For learning the embedding, moving the words, and doing both at once.
export const STEP_COLOURS = { embedding: "#5b6ee1", code: "#d1568f", joint: "#9662b8" };
