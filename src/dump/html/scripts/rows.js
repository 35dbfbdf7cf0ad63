// The text of a node's row in the graph.
import { shortened } from "./names.js";
import { roughly } from "./numbers.js";

/**
 * `badge` stands at the right end: why a pass left the node alone. `times` says how often a block ran.
 * @typedef {{name: string, label: string, operands: string, badge: string, times: string}} RowText
 */

/** The most characters of a label, and of a list of operands. The panel has the rest. */
const LABEL_LENGTH = 46;
const OPERANDS_LENGTH = 24;
const CONSTANT_LENGTH = 14;

/**
 * A constant is shown by its value, since its own row is far away.
 * @param {import("./state.js").State} state
 * @param {number} operand
 */
function operandText(state, operand) {
  const name = state.chronicle.name(operand);
  if (!state.isConstant(operand)) return name;
  const symbol = state.symbol(operand);
  if (symbol) return `@${shortened(symbol.short, CONSTANT_LENGTH)}`;
  const [op, , value] = state.label(operand).words.split(" ");
  return op === "Const" && value?.length <= CONSTANT_LENGTH ? value : name;
}

/**
 * The first operands, and how many more there are. A callee that the label names is not repeated.
 * @param {import("./state.js").State} state
 * @param {number} node
 */
function operandsText(state, node) {
  const callee = state.symbol(node);
  const operands = state.operands(node);
  let text = "";
  let skipsCallee = Boolean(callee);
  for (const [index, operand] of operands.entries()) {
    if (skipsCallee && state.symbol(operand) === callee) {
      skipsCallee = false;
      continue;
    }
    const next = ` ${operandText(state, operand)}`;
    if (text.length + next.length > OPERANDS_LENGTH) return `${text} +${operands.length - index}`;
    text += next;
  }
  return text;
}

/**
 * @param {import("./state.js").State} state
 * @param {number} node
 */
function labelText(state, node) {
  const { words } = state.label(node);
  const symbol = state.symbol(node);
  if (!symbol) return words.length <= LABEL_LENGTH ? words : `${words.slice(0, LABEL_LENGTH - 1)}…`;
  const hint = state.chronicle.hints.get(symbol.name) ?? "";
  return `${words} ${shortened(symbol.short, LABEL_LENGTH - words.length - 1)}${hint}`;
}

/**
 * @param {import("./dossier.js").Dossier} dossier
 * @param {import("./state.js").State} state
 * @param {number} node
 * @returns {RowText}
 */
export function rowText({ remarks, heat }, state, node) {
  const times = heat.timesOf(state, node);
  return {
    name: state.chronicle.name(node),
    label: labelText(state, node),
    operands: operandsText(state, node),
    badge: remarks.badgeOf(node),
    times: times ? `×${roughly(times)}` : "",
  };
}

/**
 * The characters that a row needs after the name of its node.
 * @param {RowText} text
 */
export function lengthOf({ label, operands, badge, times }) {
  const badgeLength = badge ? badge.length + 2 : 0;
  const timesLength = times ? times.length + 1 : 0;
  return label.length + operands.length + badgeLength + timesLength;
}
