// The history of one function, and its graph after each pass. `history.rs` writes the data. A node is the number of its
// life there.

/** @typedef {{pass: string, steps: number, shapes: number[][], pointers: number[], feeders: number[], unmarked: number[]}} PackedFrame */
/** @typedef {{changes?: number[], notes?: string[], copies?: string, livesOn?: boolean}} Details */
/**
 * @typedef {object} Packed
 * @property {string[]} texts
 * @property {{sort: string} & Record<"label" | "source" | "index" | "born" | "ended" | "heir" | "original" | "copiedFrom", number[]>} nodes
 * @property {{cause: number[], isRewrite: number[], subject: number[]}} steps
 * @property {[number, Details][]} details
 * @property {PackedFrame[]} frames
 * @property {string[]} notes
 */
/** @typedef {{node: number, block: number, operands: number[]}} Shape */
/** @typedef {Omit<PackedFrame, "shapes"> & {shapes: Shape[]}} Frame */
/** @typedef {{shapes: Map<number, Shape>, marks: Map<number, string>, created: Set<number>, removed: Set<number>}} State */

/** No node, step or text. */
export const NONE = -1;

/** @param {PackedFrame} frame */
function unpackFrame(frame) {
  const shapes = frame.shapes.map(([node, block, ...operands]) => ({ node, block, operands }));
  return { ...frame, shapes };
}

export class Chronicle {
  /** @param {Packed} packed */
  constructor(packed) {
    this.texts = packed.texts;
    this.nodes = packed.nodes;
    this.steps = packed.steps;
    this.notes = packed.notes;
    this.details = new Map(packed.details);
    this.frames = packed.frames.map(unpackFrame);
  }

  /**
   * A node that is left has its last number, as in `irscope dump`. One that is gone has that of its life.
   * @param {number} node
   */
  name(node) {
    return this.nodes.ended[node] === NONE ? `n${this.nodes.index[node]}` : `t${node}`;
  }

  /** @param {number} node */
  label(node) {
    return this.texts[this.nodes.label[node]];
  }

  /** @param {number} node */
  source(node) {
    return this.texts[this.nodes.source[node]] ?? "";
  }

  /** @param {number} step */
  cause(step) {
    return this.texts[this.steps.cause[step]] || "read";
  }

  /**
   * Has one of the first so many steps removed the node?
   * @param {number} node
   * @param {number} steps
   */
  isGoneAfter(node, steps) {
    const end = this.nodes.ended[node];
    return end !== NONE && end < steps;
  }

  /** @param {number} frame */
  firstStepOf(frame) {
    return frame === 0 ? 0 : this.frames[frame - 1].steps;
  }

  /**
   * The first frame that has seen a step.
   * @param {number} step
   */
  frameOf(step) {
    const found = this.frames.findIndex((frame) => step < frame.steps);
    return found === NONE ? this.frames.length - 1 : found;
  }

  /** @param {Frame} frame */
  sizeAfter({ steps }) {
    let size = 0;
    for (const [node, born] of this.nodes.born.entries()) {
      if (born < steps && !this.isGoneAfter(node, steps)) size++;
    }
    return size;
  }

  /**
   * The graph after a frame, with the nodes that it removed still in their places.
   * @param {number} last
   */
  state(last) {
    /** @type {State} */
    const state = { shapes: new Map(), marks: new Map(), created: new Set(), removed: new Set() };
    const firstStep = this.firstStepOf(last);
    for (const frame of this.frames.slice(0, last + 1)) {
      for (const shape of frame.shapes) {
        if (!this.isGoneAfter(shape.node, firstStep)) state.shapes.set(shape.node, shape);
      }
      for (const node of frame.pointers) state.marks.set(node, "pointer");
      for (const node of frame.feeders) state.marks.set(node, "feeds");
      for (const node of frame.unmarked) state.marks.delete(node);
    }
    for (const node of state.shapes.keys()) {
      if (this.isGoneAfter(node, this.frames[last].steps)) {
        state.removed.add(node);
      } else if (last > 0 && this.nodes.born[node] >= firstStep) {
        state.created.add(node);
      }
    }
    return state;
  }

  /** @param {number} node */
  isPhi(node) {
    return this.label(node).startsWith("Phi");
  }

  /**
   * Phis come first in a block, and control last.
   * @param {number} node
   */
  rank(node) {
    if (this.isPhi(node)) return 0;
    return this.nodes.sort[node] === "X" ? 2 : 1;
  }

  /**
   * The members of each block, by rank, and each after its operands.
   * @param {State} state
   */
  members({ shapes }) {
    /** @type {Map<number, number[]>} */
    const blocks = new Map();
    for (const { node, block } of shapes.values()) {
      if (node === block) blocks.set(block, []);
    }
    const seen = new Set(blocks.keys());
    const roots = [...shapes.values()].sort((a, b) => this.rank(a.node) - this.rank(b.node) || a.node - b.node);
    const stack = roots.reverse().map((shape) => ({ shape, isLeaving: false }));
    for (let top = stack.pop(); top; top = stack.pop()) {
      const { node, block, operands } = top.shape;
      if (top.isLeaving) blocks.get(block)?.push(node);
      if (seen.has(node)) continue;
      seen.add(node);
      stack.push({ shape: top.shape, isLeaving: true });
      if (this.isPhi(node)) continue;
      for (const operand of operands.toReversed()) {
        const shape = shapes.get(operand);
        if (shape?.block === block) stack.push({ shape, isLeaving: false });
      }
    }
    return blocks;
  }
}
