// Where the blocks go. Each gets a layer and a column once, from the control edges of all passes together, so that it
// keeps its place among the others from pass to pass. Only the heights of the layers change.

/** @typedef {{layer: number, x: number}} Place */

export const BLOCK_WIDTH = 300;
const COLUMN = BLOCK_WIDTH + 50;

/**
 * The successors of each block in any frame.
 * @param {import("./history.js").Frame[]} frames
 */
function allEdges(frames) {
  /** @type {Map<number, Set<number>>} */
  const successors = new Map();
  /** @type {Map<number, number>} */
  const blockOf = new Map();
  /** @type {Map<number, number[]>} */
  const entries = new Map();
  for (const [, , nodes] of frames) {
    for (const [node, block, ...inputs] of nodes) {
      blockOf.set(node, block);
      if (node === block) entries.set(block, inputs);
      if (!successors.has(block)) successors.set(block, new Set());
    }
    for (const [block, edges] of entries) for (const edge of edges) successors.get(blockOf.get(edge) ?? -1)?.add(block);
  }
  return successors;
}

/**
 * The blocks in reverse postorder, from the start block and then from any that it does not reach.
 * @param {Map<number, Set<number>>} successors
 */
function reversePostorder(successors) {
  const [seen, order] = [new Set(), /** @type {number[]} */ ([])];
  /** @type {[number, boolean][]} */
  const stack = [...successors.keys()].sort((a, b) => b - a).map((block) => [block, false]);
  for (let top = stack.pop(); top; top = stack.pop()) {
    const [block, isLeaving] = top;
    if (isLeaving) order.push(block);
    if (seen.has(block)) continue;
    seen.add(block);
    stack.push([block, true]);
    for (const next of successors.get(block) ?? []) stack.push([next, false]);
  }
  return order.reverse();
}

/**
 * A block lies below all that lead to it other than around a loop, and as near as there is room to their middle.
 * @param {import("./history.js").Frame[]} frames
 */
export function placeBlocks(frames) {
  const successors = allEdges(frames);
  /** @type {Map<number, Place>} */
  const places = new Map();
  /** @type {Map<number, Place[]>} */
  const above = new Map();
  /** @type {number[][]} */
  const layers = [];
  for (const block of reversePostorder(successors)) {
    const place = { layer: (above.get(block) ?? []).reduce((most, other) => Math.max(most, other.layer + 1), 0), x: 0 };
    places.set(block, place);
    layers[place.layer] ??= [];
    layers[place.layer].push(block);
    for (const next of successors.get(block) ?? []) {
      if (!places.has(next)) above.get(next)?.push(place) ?? above.set(next, [place]);
    }
  }
  for (const layer of layers) {
    const wishes = layer.map((block) => {
      const others = above.get(block) ?? [];
      // A block that an edge passes by steps aside for it.
      const isPassed = others.length === 1 && successors.get(block)?.size === 1 && layer.length === 1;
      return { block, x: others.reduce((all, other) => all + other.x, 0) / (others.length || 1) + (isPassed ? COLUMN * 0.6 : 0) };
    });
    // Runs of neighbours that would overlap are spread around their common wish.
    /** @type {{count: number, left: number}[]} */
    const runs = [];
    for (const wish of wishes.sort((a, b) => a.x - b.x)) {
      let run = { count: 1, left: wish.x };
      for (let last = runs.at(-1); last && last.left + last.count * COLUMN > run.left; last = runs.at(-1)) {
        const count = last.count + run.count;
        run = { count, left: (last.left * last.count + (run.left - last.count * COLUMN) * run.count) / count };
        runs.pop();
      }
      runs.push(run);
    }
    const columns = runs.flatMap((run) => Array.from({ length: run.count }, (_, index) => run.left + index * COLUMN));
    for (const [index, wish] of wishes.entries()) Object.assign(places.get(wish.block) ?? {}, { x: columns[index] });
  }
  return places;
}
