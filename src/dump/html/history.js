// The history of one function, and its graph after each pass. A node is the number of its life, as in `mod.rs`.

/** @typedef {[pass: string, steps: number, nodes: number[][], marks: [number, number][]]} Frame */
/**
 * @typedef {[texts: string[], modes: string, labels: number[], sources: number[], lives: number[][], steps: number[][],
 *   changes: [number, number[]][], declined: [number, string][], frames: Frame[]]} Packed
 */
/** @typedef {{shapes: Map<number, number[]>, marks: Map<number, number>, created: Set<number>, removed: Set<number>}} State */

export class Chronicle {
  /** @param {Packed} packed */
  constructor([texts, modes, labels, sources, [indices, born, ended, heirs], [causes, subjects], changes, declined, frames]) {
    this.modes = modes;
    this.frames = frames;
    this.born = born;
    this.ended = ended;
    this.heirs = heirs;
    this.subjects = subjects;
    this.changes = new Map(changes);
    this.declined = declined;
    this.label = (/** @type {number} */ node) => texts[labels[node]];
    this.source = (/** @type {number} */ node) => texts[sources[node]] ?? "";
    this.cause = (/** @type {number} */ step) => texts[causes[step]] || "read";
    /** A node that is left has its last number, as in `irscope dump`. One that is gone has that of its life. */
    this.name = (/** @type {number} */ node) => (ended[node] < 0 ? `n${indices[node]}` : `t${node}`);
  }

  /**
   * The first frame that has seen a step.
   * @param {number} step
   */
  frameOf(step) {
    const found = this.frames.findIndex((frame) => step < frame[1]);
    return found < 0 ? this.frames.length - 1 : found;
  }

  /**
   * The graph after a frame, with the nodes that it removed still in their places.
   * @param {number} last
   * @returns {State}
   */
  state(last) {
    /** @type {State} */
    const state = { shapes: new Map(), marks: new Map(), created: new Set(), removed: new Set() };
    const [from, to] = [this.frames[last - 1]?.[1] ?? 0, this.frames[last][1]];
    for (const [, , nodes, marks] of this.frames.slice(0, last + 1)) {
      for (const shape of nodes) {
        const [node] = shape;
        const end = this.ended[node];
        if (end >= 0 && end < from) continue;
        state.shapes.set(node, shape);
        if (end >= 0 && end < to) state.removed.add(node);
        else if (last > 0 && this.born[node] >= from) state.created.add(node);
      }
      for (const [node, mark] of marks) state.marks.set(node, mark);
    }
    return state;
  }

  /**
   * The members of each block: Phis first, then each node after its operands, and control last.
   * @param {State} state
   */
  rows({ shapes }) {
    /** @type {Map<number, number[]>} */
    const blocks = new Map();
    for (const [node, block] of shapes.values()) if (node === block) blocks.set(block, []);
    const isPhi = (/** @type {number} */ node) => this.label(node).startsWith("Phi");
    const rank = (/** @type {number} */ node) => (isPhi(node) ? 0 : this.modes[node] === "X" ? 2 : 1);
    const placed = new Set(blocks.keys());
    for (const root of [...shapes.keys()].sort((a, b) => rank(a) - rank(b) || a - b)) {
      /** @type {[number, boolean][]} */
      const stack = [[root, false]];
      for (let top = stack.pop(); top; top = stack.pop()) {
        const [node, block, ...inputs] = shapes.get(top[0]) ?? [];
        if (top[1]) blocks.get(block)?.push(node);
        if (placed.has(node)) continue;
        placed.add(node);
        stack.push([node, true]);
        if (!isPhi(node)) for (const input of inputs.reverse()) if (shapes.get(input)?.[1] === block) stack.push([input, false]);
      }
    }
    return blocks;
  }
}
