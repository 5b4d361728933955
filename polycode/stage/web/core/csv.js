// @ts-check
// Tables as CSV that a spreadsheet will not take for formulas, as in storage/sheets.py.

const FORMULA = /^(?![-+]?\d*\.?\d+([eE][-+]?\d+)?$|[-+]$)\s*[=+\-@＝＋－＠]/;

/** @param {string | number | null} cell */
function written(cell) {
  if (typeof cell !== "string") return String(cell ?? "");
  const text = FORMULA.test(cell) ? `'${cell}` : cell;
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @param {Array<Array<string | number | null>>} lines */
export const csvOf = (lines) => `\ufeff${lines.map((line) => line.map(written).join(",")).join("\n")}\n`;
