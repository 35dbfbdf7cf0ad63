// The first half of a layered layout, after Sugiyama, Tagawa and Toda: each block gets a layer, and each edge a slot in
// every layer that it passes. The edges into one block share their slots, so a block with many predecessors costs little.

/** @typedef {{from: number, to: number}} Edge */
/** @typedef {{width: number, height: number}} Size */
/**
 * The place of a block, or of edges that pass through a layer. `x` is its middle.
 * @typedef {Size & {layer: number, x: number, isBlock: boolean, above: Slot[], below: Slot[]}} Slot
 */
/**
 * A piece of an edge, from a slot to the next. That of a loop leads upwards.
 * @typedef {{from: Slot, to: Slot, isLoop: boolean}} Link
 */

/** When edges have taken this many slots, the longer ones go straight through all that is in their way. */
const MOST_SLOTS = 60_000;

/**
 * The blocks in reverse postorder, from the start block and then from any that it does not reach.
 * @param {Map<number, number[]>} successors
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

export class Layers {
  /**
   * @param {Map<number, Size>} sizes
   * @param {Edge[]} edges
   */
  constructor(sizes, edges) {
    /** @type {Slot[][]} */
    this.layers = [];
    /** @type {Map<number, Slot>} */
    this.blocks = new Map();
    /** @type {Link[]} */
    this.links = [];
    /** @type {Map<string, Slot>} By the block that their edges enter, and the layer. */
    this.passages = new Map();
    this.placeBlocks(sizes, edges);
    this.routeEdges(edges);
  }

  /**
   * @param {number} layer
   * @param {Size} size
   * @param {boolean} isBlock
   */
  addSlot(layer, { width, height }, isBlock) {
    /** @type {Slot} */
    const slot = { width, height, layer, x: 0, isBlock, above: [], below: [] };
    this.layers[layer] ??= [];
    this.layers[layer].push(slot);
    return slot;
  }

  /**
   * A block lies below all that lead to it other than around a loop.
   * @param {Map<number, Size>} sizes
   * @param {Edge[]} edges
   */
  placeBlocks(sizes, edges) {
    /** @type {Map<number, number[]>} */
    const successors = new Map([...sizes.keys()].map((block) => [block, []]));
    for (const { from, to } of edges) successors.get(from)?.push(to);
    /** @type {Map<number, number>} */
    const lowest = new Map();
    for (const block of reversePostorder(successors)) {
      const size = sizes.get(block);
      if (!size) continue;
      const layer = lowest.get(block) ?? 0;
      this.blocks.set(block, this.addSlot(layer, size, true));
      for (const next of successors.get(block) ?? []) lowest.set(next, Math.max(lowest.get(next) ?? 0, layer + 1));
    }
  }

  /** @param {Edge[]} edges */
  routeEdges(edges) {
    const routes = [];
    for (const { from, to } of edges) {
      const source = this.blocks.get(from);
      const target = this.blocks.get(to);
      if (source && target) routes.push({ source, target, to, length: Math.abs(target.layer - source.layer) });
    }
    routes.sort((a, b) => a.length - b.length);
    for (const { source, target, to } of routes) this.route(source, target, to);
  }

  /**
   * Leads an edge layer by layer to its target, or to the slot of another edge that goes there.
   * @param {Slot} source
   * @param {Slot} target
   * @param {number} block
   */
  route(source, target, block) {
    const isLoop = target.layer <= source.layer;
    const way = Math.sign(target.layer - source.layer);
    const hasRoom = this.passages.size < MOST_SLOTS;
    let from = source;
    for (let layer = source.layer + way; hasRoom && layer !== target.layer; layer += way) {
      const key = `${block} ${layer}`;
      const shared = this.passages.get(key);
      const passage = shared ?? this.addSlot(layer, { width: 0, height: 0 }, false);
      this.link(from, passage, isLoop);
      if (shared) return;
      this.passages.set(key, passage);
      from = passage;
    }
    this.link(from, target, isLoop);
  }

  /**
   * @param {Slot} from
   * @param {Slot} to
   * @param {boolean} isLoop
   */
  link(from, to, isLoop) {
    this.links.push({ from, to, isLoop });
    if (from === to) return;
    const upper = isLoop ? to : from;
    const lower = isLoop ? from : to;
    upper.below.push(lower);
    lower.above.push(upper);
  }
}
