// The graph after one pass, with the nodes that the pass removed still in their places.

/** @typedef {import("./chronicle.js").Shape} Shape */
/** @typedef {"created" | "removed" | "changed"} Change */

export class State {
  /**
   * @param {import("./chronicle.js").Chronicle} chronicle
   * @param {number} frame
   */
  constructor(chronicle, frame) {
    this.chronicle = chronicle;
    this.frame = frame;
    /** @type {Map<number, Shape>} */
    this.shapes = new Map();
    /** @type {Map<number, string>} */
    this.marks = new Map();
    /** @type {Map<number, number>} */
    this.newLabels = new Map();
    /** @type {Map<number, Change>} What the pass did to the nodes that it touched. */
    this.changes = new Map();
    this.replay();
    if (frame > 0) this.findChanges();
  }

  replay() {
    const { first } = this.chronicle.stepsOf(this.frame);
    for (const frame of this.chronicle.frames.slice(0, this.frame + 1)) {
      for (const shape of frame.shapes) {
        if (!this.chronicle.isGoneAfter(shape.node, first)) this.shapes.set(shape.node, shape);
      }
      for (const [node, label] of frame.labels) this.newLabels.set(node, label);
      for (const node of frame.pointers) this.marks.set(node, "pointer");
      for (const node of frame.feeders) this.marks.set(node, "feeds");
      for (const node of frame.unmarked) this.marks.delete(node);
    }
  }

  findChanges() {
    const { chronicle } = this;
    const { first, end } = chronicle.stepsOf(this.frame);
    const { shapes = [], labels = [] } = chronicle.frames[this.frame] ?? {};
    for (const { node } of shapes) this.changes.set(node, chronicle.nodes.born[node] >= first ? "created" : "changed");
    for (const [node] of labels) {
      if (!this.changes.has(node)) this.changes.set(node, "changed");
    }
    for (const node of this.shapes.keys()) {
      if (chronicle.isGoneAfter(node, end)) this.changes.set(node, "removed");
    }
  }

  /** @param {number} node */
  isRemoved(node) {
    return this.changes.get(node) === "removed";
  }

  /**
   * Is the node a part of the function after this pass?
   * @param {number} node
   */
  isAlive(node) {
    return this.shapes.has(node) && !this.isRemoved(node);
  }

  /** @param {number} node */
  label(node) {
    return this.chronicle.labels[this.newLabels.get(node) ?? this.chronicle.nodes.label[node]];
  }

  /**
   * The function or variable that a Call or an Address names.
   * @param {number} node
   * @returns {import("./names.js").Named | undefined}
   */
  symbol(node) {
    return this.chronicle.symbols[this.label(node).symbol];
  }

  /**
   * Such as `Call square`.
   * @param {number} node
   */
  describe(node) {
    const symbol = this.symbol(node);
    return this.label(node).words + (symbol ? ` ${this.chronicle.brief(symbol)}` : "");
  }

  /** @param {number} node */
  isConstant(node) {
    return this.shapes.get(node)?.operands.length === 0 && this.label(node).sort === "data" && !this.isPhi(node);
  }

  /** @param {number} node */
  isPhi(node) {
    return this.label(node).op === "Phi";
  }

  /** @param {number} node */
  operands(node) {
    return this.shapes.get(node)?.operands ?? [];
  }

  /**
   * The users of a node. Those that this pass removed count only if it removed the node too.
   * @param {number} node
   */
  users(node) {
    const users = [];
    for (const shape of this.shapes.values()) {
      const isGone = this.isRemoved(shape.node) && !this.isRemoved(node);
      if (!isGone && shape.operands.includes(node)) users.push(shape.node);
    }
    return users;
  }

  /**
   * Phis come first in a block, and control last.
   * @param {number} node
   */
  rank(node) {
    if (this.isPhi(node)) return 0;
    return this.label(node).sort === "control" ? 2 : 1;
  }

  /** The members of each block, by rank, and each after its operands. */
  members() {
    /** @type {Map<number, number[]>} */
    const blocks = new Map();
    for (const { node, block } of this.shapes.values()) {
      if (node === block) blocks.set(block, []);
    }
    const seen = new Set(blocks.keys());
    const stack = [...this.shapes.values()].map((shape) => ({ shape, rank: this.rank(shape.node), isLeaving: false }));
    stack.sort((a, b) => b.rank - a.rank || b.shape.node - a.shape.node);
    for (let top = stack.pop(); top; top = stack.pop()) {
      const { node, block, operands } = top.shape;
      if (top.isLeaving) blocks.get(block)?.push(node);
      if (seen.has(node)) continue;
      seen.add(node);
      stack.push({ ...top, isLeaving: true });
      if (this.isPhi(node)) continue;
      for (const operand of operands.toReversed()) {
        const shape = this.shapes.get(operand);
        if (shape?.block === block) stack.push({ ...top, shape });
      }
    }
    return blocks;
  }

  /** The control edges between the blocks. Two that join the same blocks count once. */
  edges() {
    const edges = [];
    for (const { node, block, operands } of this.shapes.values()) {
      if (node !== block) continue;
      const sources = new Set(operands.map((jump) => this.shapes.get(jump)?.block));
      for (const from of sources) {
        if (from !== undefined && this.shapes.has(from)) edges.push({ from, to: block });
      }
    }
    return edges;
  }
}
