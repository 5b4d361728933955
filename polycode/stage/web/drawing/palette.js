// The stage's own colours. Classes get theirs from the server. A test holds these to plot/palette.py.

// For below and above zero.
export const SIGNS = ["#8c6d31", "#7b4fd6"];
export const NEUTRAL = "#9aa0a8";
export const FIRST_CLASSES = ["#1f7fc0", "#e69f00"];
export const PROOF = "#d55e00";
export const PARTS_OF_J = ["#5f7c99", "#d9a441", "#d98a82"];
