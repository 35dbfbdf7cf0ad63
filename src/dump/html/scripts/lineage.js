// What stands for a node in a graph that does not have it: what it became, or what it came from.
import { NONE } from "./packs.js";

/** @typedef {import("./state.js").State} State */
/** @typedef {import("./chronicle.js").Chronicle} Chronicle */

/**
 * The node of this function that a node came from: its original, or else the subject of the rewrite that made it. It is
 * always older.
 * @param {Chronicle} chronicle
 * @param {number} node
 */
export function parentOf({ nodes, steps }, node) {
  const isOwnCopy = nodes.original[node] !== NONE && nodes.home[node] === NONE;
  return isOwnCopy ? nodes.original[node] : steps[nodes.born[node]].subject;
}

/**
 * The live nodes that were made in the place of a node, such as the body of an inlined call, and in the place of those.
 * Constants are left out, since they lie far away and serve others too.
 * @param {State} state
 * @param {number} ancestor
 */
function descendants(state, ancestor) {
  const { chronicle } = state;
  const family = new Set([ancestor]);
  for (const node of chronicle.all()) {
    const { subject } = chronicle.steps[chronicle.nodes.born[node]];
    const isChild = family.has(parentOf(chronicle, node)) || family.has(subject);
    if (isChild && !state.isConstant(node)) family.add(node);
  }
  return [...family].filter((node) => state.isAlive(node));
}

/**
 * The first live node on a line that `next` follows, if there is one.
 * @param {State} state
 * @param {number} first
 * @param {(node: number) => number} next
 */
function firstAlive(state, first, next) {
  let node = first;
  while (node !== NONE && !state.isAlive(node)) node = next(node);
  return node === NONE ? [] : [node];
}

/**
 * @param {Chronicle} chronicle
 * @param {number} node
 */
function lastBlockOf({ frames }, node) {
  for (const { shapes } of frames.toReversed()) {
    const shape = shapes.findLast((other) => other.node === node);
    if (shape) return shape.block;
  }
  return NONE;
}

/**
 * The live nodes that stand for one that is not alive. If it has left nothing, that is the block in which it lay.
 * @param {State} state
 * @param {number} node
 */
export function standIns(state, node) {
  const { chronicle } = state;
  if (node === NONE || state.isAlive(node)) return [];
  const isUnborn = chronicle.nodes.born[node] >= chronicle.stepsOf(state.frame).end;
  if (isUnborn) return firstAlive(state, node, (child) => parentOf(chronicle, child));
  const made = descendants(state, node);
  if (made.length > 0) return made;
  /** @param {number} old */
  const heirOf = (old) => chronicle.nodes.heir[old];
  const heirs = firstAlive(state, node, heirOf);
  return heirs.length > 0 ? heirs : firstAlive(state, lastBlockOf(chronicle, node), heirOf);
}
