// Where the blocks go. Each gets a layer and a column once, from the control edges of all passes together, so that it
// keeps its place among the others from pass to pass. Only the heights of the layers change.

/** @typedef {{layer: number, x: number}} Place */
/** @typedef {Map<number, Set<number>>} Successors */
/** @typedef {{place: Place, x: number}} Wish */

export const BLOCK_WIDTH = 300;
const COLUMN = BLOCK_WIDTH + 50;

/**
 * The successors of each block in any frame.
 * @param {import("./history.js").Frame[]} frames
 */
function allSuccessors(frames) {
  /** @type {Successors} */
  const successors = new Map();
  /** @type {Map<number, number>} */
  const blockOf = new Map();
  /** @type {Map<number, number[]>} */
  const edgesInto = new Map();
  for (const frame of frames) {
    for (const { node, block, operands } of frame.shapes) {
      blockOf.set(node, block);
      if (node === block) edgesInto.set(block, operands);
      if (!successors.has(block)) successors.set(block, new Set());
    }
    for (const [block, edges] of edgesInto) {
      for (const edge of edges) {
        const source = blockOf.get(edge);
        if (source !== undefined) successors.get(source)?.add(block);
      }
    }
  }
  return successors;
}

/**
 * The blocks in reverse postorder, from the start block and then from any that it does not reach.
 * @param {Successors} successors
 */
function reversePostorder(successors) {
  const seen = new Set();
  const order = [];
  const roots = [...successors.keys()].sort((a, b) => b - a);
  const stack = roots.map((block) => ({ block, isLeaving: false }));
  for (let top = stack.pop(); top; top = stack.pop()) {
    const { block, isLeaving } = top;
    if (isLeaving) order.push(block);
    if (seen.has(block)) continue;
    seen.add(block);
    stack.push({ block, isLeaving: true });
    for (const next of successors.get(block) ?? []) stack.push({ block: next, isLeaving: false });
  }
  return order.reverse();
}

/**
 * Gives the blocks of a layer their columns. Runs of neighbours that would overlap are spread around their common wish.
 * @param {Wish[]} wishes
 */
function spread(wishes) {
  wishes.sort((a, b) => a.x - b.x);
  /** @type {{count: number, left: number}[]} */
  const runs = [];
  for (const wish of wishes) {
    let run = { count: 1, left: wish.x };
    for (let last = runs.at(-1); last && last.left + last.count * COLUMN > run.left; last = runs.at(-1)) {
      const count = last.count + run.count;
      // The joined run begins at the mean of where its members would have it begin.
      const left = (last.left * last.count + (run.left - last.count * COLUMN) * run.count) / count;
      run = { count, left };
      runs.pop();
    }
    runs.push(run);
  }
  let next = 0;
  for (const run of runs) {
    for (let column = 0; column < run.count; column++) {
      wishes[next].place.x = run.left + column * COLUMN;
      next++;
    }
  }
}

/**
 * A block lies below all that lead to it other than around a loop, and as near as there is room to their middle.
 * @param {import("./history.js").Frame[]} frames
 */
export function placeBlocks(frames) {
  const successors = allSuccessors(frames);
  /** @type {Map<number, Place>} */
  const places = new Map();
  /** @type {Map<number, Place[]>} */
  const predecessors = new Map([...successors.keys()].map((block) => [block, []]));
  /** @type {{block: number, place: Place, above: Place[]}[][]} */
  const layers = [];
  for (const block of reversePostorder(successors)) {
    const above = predecessors.get(block) ?? [];
    const place = { layer: 0, x: 0 };
    for (const other of above) place.layer = Math.max(place.layer, other.layer + 1);
    places.set(block, place);
    layers[place.layer] ??= [];
    layers[place.layer].push({ block, place, above });
    for (const next of successors.get(block) ?? []) {
      if (!places.has(next)) predecessors.get(next)?.push(place);
    }
  }
  for (const layer of layers) {
    const wishes = [];
    for (const { block, place, above } of layer) {
      const middle = above.reduce((all, other) => all + other.x, 0) / (above.length || 1);
      // A block that an edge passes by steps aside for it.
      const isPassed = above.length === 1 && successors.get(block)?.size === 1 && layer.length === 1;
      wishes.push({ place, x: isPassed ? middle + COLUMN * 0.6 : middle });
    }
    spread(wishes);
  }
  return places;
}
