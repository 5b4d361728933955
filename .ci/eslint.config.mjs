import js from "@eslint/js";
import globals from "globals";

const OWNED = "/^(stage|look|player|camera|run|frame|mode)$/";
const message = "A part changes the stage only through the actions in core/part.js.";
const assignments = [
  `[object.name=${OWNED}]`,
  `[object.property.name=${OWNED}]:not([object.object.name="ui"])`,
].map((target) => ({
  selector: `AssignmentExpression > MemberExpression.left${target}`,
  message,
}));
const assigns = `CallExpression[callee.property.name="assign"][arguments.0.name=${OWNED}]`;
const swallowsKeys = {
  selector: `AssignmentExpression[left.property.name=/^onkey/][right.body.type="LogicalExpression"]`,
  message: "A handler that returns false cancels the key, so nothing can be typed. Use addEventListener.",
};

// A folder of the stage imports from none of those that are named beside it.
const UNREACHABLE = {
  core: ["pictures", "controls", "layouts", "hosts"],
  drawing: ["pictures", "controls", "layouts", "hosts"],
  pictures: ["controls", "layouts", "hosts"],
  controls: ["layouts", "hosts"],
  layouts: ["hosts"],
};

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
      "no-restricted-syntax": ["error", swallowsKeys],
    },
  },
  {
    files: ["**/web/{controls,layouts,pictures}/*.js"],
    rules: {
      "no-restricted-syntax": ["error", swallowsKeys, ...assignments, { selector: assigns, message }],
    },
  },
  ...Object.entries(UNREACHABLE).map(([folder, others]) => ({
    files: [`**/stage/web/${folder}/*.js`],
    rules: { "no-restricted-imports": ["error", { patterns: others.map((other) => `../${other}/*`) }] },
  })),
];
