// @ts-check
// A step's formulas with its own numbers, as MathML. They hold no text from the user.

import { counted, fixed } from "../core/dom.js";
import { flat, gapOf } from "../core/model.js";

/** @import { Frame } from "../core/part.js" */

/** @type {(name: string) => (...parts: Array<string | number>) => string} */
const node =
  (name) =>
  (...parts) =>
    `<${name}>${parts.join("")}</${name}>`;
const [math, row, mi, mo, mn] = ["math", "mrow", "mi", "mo", "mn"].map(node);
const [sub, sup, under, fraction] = ["msub", "msup", "munder", "mfrac"].map(node);
const number = (/** @type {number} */ value, digits = 2) => mn(fixed(value, digits));
const indexed = (/** @type {string} */ letter, /** @type {string} */ index) => sub(mi(letter), mi(index));
const sum = (/** @type {string} */ index) => sub(mo("∑"), mi(index));
const fence = (/** @type {string} */ sign) => `<mo stretchy="false" lspace="0" rspace="0">${sign}</mo>`;
const of = (/** @type {string[]} */ ...parts) => row(fence("("), ...parts, fence(")"));
const space = '<mspace width="0.2em"></mspace>';
const [EQUALS, PLUS] = [mo("="), mo("+")];

const WEIGHTS = row(sum("j"), indexed("α", "j"));
const WORDS = row(sum("c"), sup(row(fence("‖"), indexed("t", "c"), fence("‖")), mn(2)));
const ERRORS = row(mi("C"), space, sum("i"), indexed("ξ", "i"));
const EDGE = row(sum("i"), mi("h"), of(indexed("x", "i")), space, indexed("M", "i"), mo("·"), mi("u"));
const BEST_EDGE = row(under(mo("max"), row(mi("h"), mo(","), mi("u"))), space, mi("edge"));
const TERM = [indexed("α", "j"), indexed("u", "j"), indexed("h", "j")].join(space);

/** @type {(values: number[]) => string[]} */
const numbers = (values) => values.map((value) => number(value));

/** @param {Frame} frame */
export const costFormula = ({ objective, total }) =>
  math(mi("J"), EQUALS, WEIGHTS, PLUS, WORDS, PLUS, ERRORS) +
  math(EQUALS, numbers(objective).join(PLUS), EQUALS, number(total));

/** @param {number[]} values */
const vector = (values) => of(flat(numbers(values.slice(0, 3)), values.length > 3 && mo("…")).join(mo(",")));

/**
 * @param {Frame} frame
 * @returns {{ title: string, formula: string, text: string, edge?: number }}
 */
export function stepFormula({ node: shown, setup, edited, training }) {
  const step = shown.kind === "stopped" ? shown.parent : shown;
  const { kind, evidence, bound, smoothing, parent, code } = step;
  if (kind === "column" && !edited)
    return {
      title: "Why this weak learner",
      formula:
        math(mi("edge"), EQUALS, EDGE, EQUALS, number(evidence.edge, 3)) +
        math(mi("u"), EQUALS, vector(evidence.direction)),
      text:
        `Its edge is the cost that it saves per unit of weight. Above 1, it is worth adding. The pull M comes from the dual weights, ` +
        `which ${evidence.weighted} of the ${counted(training.count, "training point")} have.`,
      edge: evidence.edge,
    };
  if (evidence && !edited) {
    const best = row(BEST_EDGE, EQUALS, number(evidence.edge, 4));
    const isEnough = evidence.edge <= 1 + setup.tolerance;
    const proof =
      bound === null
        ? "The search was greedy, so that proves nothing about the rest."
        : `Every weak learner was tried, so with these words J cannot go below ${fixed(bound)}.`;
    return {
      title: "Why no more are added",
      formula: math(best, mo(isEnough ? "≤" : "&gt;"), mn(1), PLUS, mn(setup.tolerance)),
      text: `The search ends when no edge is above 1 by more than the tolerance, ${setup.tolerance}. ${proof}`,
      edge: evidence.edge,
    };
  }
  if (kind === "code" && !edited) {
    const moved = Math.max(.../** @type {number[][]} */ (code).map((word, c) => gapOf(word, parent.code[c])));
    return {
      title: "Where the words went",
      formula: math(under(mo("min"), mi("T")), space, WORDS, PLUS, ERRORS),
      text: `With f fixed, this is a quadratic program. The farthest word moved by ${fixed(moved)}, and J fell by ${fixed(parent.total - step.total)}.`,
    };
  }
  if (kind === "rescaled" && !edited) {
    const factor = Math.sqrt(step.objective[1] / parent.objective[1]);
    return {
      title: "The best scale",
      formula:
        math(sup(mi("s"), mn(3)), EQUALS, fraction(WEIGHTS, row(mn(2), WORDS))) +
        math(mi("s"), EQUALS, number(factor)),
      text: "The words are multiplied by s, and f is divided by it, so every margin stays the same.",
    };
  }
  if (smoothing !== null && !edited) {
    const soft = row(mn(1), PLUS, sum("c"), sup(mi("e"), row(indexed("v", "c"), fence("/"), mi("μ"))));
    return {
      title: "How joint descent moves",
      formula:
        math(mi("ξ"), mo("≈"), mi("μ"), space, mi("log"), of(soft)) +
        math(mi("μ"), EQUALS, mn(Number(smoothing.toPrecision(2)))),
      text: `The sharp corner of each slack ξ is rounded off over a width μ, where v is the shortfall ${setup.grades ? "of a pair c of classes that the point puts in order" : "against class c"}. The J that is shown is the true one.`,
    };
  }
  return {
    title: "The embedding",
    formula: math(mi("f"), of(mi("x")), EQUALS, sum("j"), TERM, of(mi("x"))),
    text: `Each weak learner h pushes points in its direction u, with its weight α. ${
      setup.grades
        ? "A slack ξ is how far a class's lead over one with a lower grade falls short of what the point asks."
        : "A point's slack ξ is how far its margin falls short of 1."
    }`,
  };
}
