// The history of one function. `graph.rs` writes the data. A node is the number of its life there.
import { distinctions } from "./names.js";
import { grouped } from "./numbers.js";
import { column, NONE, summed } from "./packs.js";
import { chainOf, unpackPlaces } from "./places.js";

/**
 * `words` are the op, mode and attribute. `symbol` is what a Call or an Address names.
 * @typedef {{op: string, words: string, symbol: number, sort: "block" | "control" | "memory" | "tuple" | "data"}} Label
 */
/** @typedef {{node: number, block: number, operands: number[]}} Shape */
/** @typedef {{node: number, kind: "inlined" | "declined" | "remark", pass: string, outcome: string, details: string}} Note */
/**
 * @typedef {object} PackedFrame
 * @property {string} pass
 * @property {number} steps The number of steps up to its end.
 * @property {Record<"node" | "block" | "arity" | "operands", string>} shapes
 * @property {[number, number][]} labels Nodes with their new labels.
 * @property {string} pointers
 * @property {string} feeders
 * @property {string} unmarked
 */
/**
 * @typedef {object} PackedGraph
 * @property {import("./names.js").Named[]} symbols
 * @property {Label[]} labels
 * @property {{name: string, isRewrite: boolean}[]} causes
 * @property {import("./places.js").PackedPlaces} places
 * @property {Record<"label" | "place" | "index" | "born" | "ended" | "heir" | "home" | "original" | "copiesLeft", string>} nodes
 * @property {Record<"cause" | "subject", string>} steps
 * @property {Record<"node" | "step", string>} changes
 * @property {Record<"node" | "home" | "index", string>} survivors
 * @property {Note[]} notes
 * @property {PackedFrame[]} frames
 * @property {string[]} events What passes did to the function as a whole.
 * @property {number[]} copiedInto The other functions that got copies of its nodes.
 */

/** @param {PackedFrame} frame */
function unpackFrame({ pass, steps, shapes: columns, labels, pointers, feeders, unmarked }) {
  const blocks = summed(columns.block);
  const arities = column(columns.arity);
  const allOffsets = column(columns.operands);
  /** @type {Shape[]} */
  const shapes = [];
  let next = 0;
  for (const [index, node] of summed(columns.node).entries()) {
    const offsets = allOffsets.slice(next, next + arities[index]);
    next += offsets.length;
    shapes.push({ node, block: blocks[index], operands: offsets.map((offset) => node + offset) });
  }
  return {
    pass,
    steps,
    shapes,
    labels,
    pointers: summed(pointers),
    feeders: summed(feeders),
    unmarked: summed(unmarked),
  };
}

/** @param {PackedGraph["nodes"]} nodes */
function unpackNodes(nodes) {
  const ended = summed(nodes.ended);
  const indices = summed(nodes.index).values();
  return {
    label: column(nodes.label),
    place: summed(nodes.place),
    /** `NONE` if it is not left. */
    index: ended.map((end) => (end === NONE ? (indices.next().value ?? NONE) : NONE)),
    born: summed(nodes.born),
    ended,
    heir: column(nodes.heir).map((offset, node) => (offset === 0 ? NONE : node + offset)),
    /** The symbol of the other function from which it was copied. */
    home: summed(nodes.home),
    /** The node of which it is a copy, in its `home` or else in this function. */
    original: summed(nodes.original),
    /** `NONE` if it was never copied. */
    copiesLeft: column(nodes.copiesLeft),
  };
}

export class Chronicle {
  /** @param {PackedGraph} packed */
  constructor(packed) {
    this.symbols = packed.symbols;
    this.hints = distinctions(packed.symbols);
    this.labels = packed.labels;
    this.events = packed.events;
    this.copiedInto = packed.copiedInto.map((symbol) => packed.symbols[symbol]);
    this.notes = packed.notes;
    this.places = unpackPlaces(packed.places);
    this.nodes = unpackNodes(packed.nodes);
    this.frames = packed.frames.map(unpackFrame);
    this.lastLabels = new Map(this.frames.flatMap((frame) => frame.labels));
    const left = [...this.all()].filter((node) => this.nodes.ended[node] === NONE);
    this.byIndex = new Map(left.map((node) => [this.nodes.index[node], node]));

    const subjects = summed(packed.steps.subject);
    this.steps = column(packed.steps.cause).map((cause, step) => ({
      ...packed.causes[cause],
      subject: subjects[step],
    }));
    const changeSteps = summed(packed.changes.step);
    this.changes = summed(packed.changes.node).map((node, row) => ({ node, step: changeSteps[row] }));
    const homes = column(packed.survivors.home);
    const indices = summed(packed.survivors.index);
    const survivors = summed(packed.survivors.node).map((node, row) => {
      return { node, home: packed.symbols[homes[row]], index: indices[row] };
    });
    /** The first few of the copies that are left of each node. */
    this.survivors = grouped(survivors, (survivor) => survivor.node);
  }

  /** Every node that the function ever had, the oldest first. */
  all() {
    return this.nodes.born.keys();
  }

  /**
   * A node that is left has its last number, as in `irscope dump`. One that is gone has that of its life.
   * @param {number} node
   */
  name(node) {
    return this.nodes.ended[node] === NONE ? `n${this.nodes.index[node]}` : `t${node}`;
  }

  /**
   * The node of a name, or `NONE`. The number of its life names a node that is left too.
   * @param {string} name
   */
  named(name) {
    if (!/^[nt]\d+$/.test(name)) return NONE;
    const wanted = Number(name.slice(1));
    if (name.startsWith("t")) return wanted < this.nodes.born.length ? wanted : NONE;
    return this.byIndex.get(wanted) ?? NONE;
  }

  /** @param {number} node */
  lastLabel(node) {
    return this.labels[this.lastLabels.get(node) ?? this.nodes.label[node]];
  }

  /**
   * The short name of a symbol, with what tells it from the others that this function names.
   * @param {import("./names.js").Named} symbol
   */
  brief(symbol) {
    return symbol.short + (this.hints.get(symbol.name) ?? "");
  }

  /** @param {number} node */
  chain(node) {
    return chainOf(this.places[this.nodes.place[node]]);
  }

  /** @param {number} step */
  cause(step) {
    return this.steps[step].name || "read";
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

  /** The frame after the last pass, which shows the result without any changes. */
  get result() {
    return this.frames.length;
  }

  /**
   * The steps that a frame is about.
   * @param {number} frame
   */
  stepsOf(frame) {
    const first = frame === 0 ? 0 : this.frames[frame - 1].steps;
    return frame === this.result
      ? { first: this.steps.length, end: this.steps.length }
      : { first, end: this.frames[frame].steps };
  }

  /**
   * The first frame that has seen a step.
   * @param {number} step
   */
  frameOf(step) {
    const found = this.frames.findIndex((frame) => step < frame.steps);
    return found === NONE ? this.result : found;
  }

  /**
   * The frame nearest to `frame` that shows a node.
   * @param {number} node
   * @param {number} frame
   */
  frameWith(node, frame) {
    const { born, ended } = this.nodes;
    const last = ended[node] === NONE ? this.result : this.frameOf(ended[node]);
    return Math.min(Math.max(frame, this.frameOf(born[node])), last);
  }

  /** @param {number} frame */
  sizeAfter(frame) {
    const { end } = this.stepsOf(frame);
    let size = 0;
    for (const node of this.all()) {
      if (this.nodes.born[node] < end && !this.isGoneAfter(node, end)) size++;
    }
    return size;
  }
}
