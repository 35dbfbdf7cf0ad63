// One frame of a function, laid out: where its blocks, nodes and edges lie.
import { around, layOut } from "./layout.js";
import { most } from "./numbers.js";
import { lengthOf, rowText } from "./rows.js";

/** @typedef {import("./layout.js").Rect} Rect */
/** @typedef {Rect & {nodes: number[], nameLength: number, folded: number}} Box `folded` constants have no row. */

/** The height of a row. */
export const ROW = 18;
/** The room before the text of a row. */
export const INDENT = 14;
/** A block with more constants than this shows only those that are asked for. Their users show their values. */
const MOST_CONSTANTS = 8;

/** The width of a character in the graph's font. */
export const LETTER = (() => {
  const pen = document.createElement("canvas").getContext("2d");
  if (!pen) return 7.3;
  pen.font = `12px ${getComputedStyle(document.documentElement).getPropertyValue("--mono")}`;
  return pen.measureText("0".repeat(100)).width / 100;
})();

export class Scene {
  /**
   * @param {import("./dossier.js").Dossier} dossier
   * @param {import("./state.js").State} state
   * @param {boolean} showsConstants
   */
  constructor(dossier, state, showsConstants) {
    this.state = state;
    this.showsConstants = showsConstants;
    /** @type {Map<number, import("./rows.js").RowText>} */
    this.texts = new Map();
    /** @type {Map<number, Box>} */
    this.boxes = new Map();
    /** @type {Map<number, Rect>} The row of each node, in the order in which one reads them. */
    this.rows = new Map();

    for (const [block, members] of state.members()) this.boxes.set(block, this.measure(dossier, block, members));
    const { rects, pieces } = layOut(this.boxes, state.edges());
    this.pieces = pieces;
    for (const [block, rect] of rects) this.place(block, rect);
    this.extent = around([...rects.values(), ...pieces]);
    /** The box of the start block, which is the oldest. */
    this.start = this.boxes.values().next().value ?? this.extent;
  }

  /**
   * The box of a block, which has no place yet.
   * @param {import("./dossier.js").Dossier} dossier
   * @param {number} block
   * @param {number[]} members
   * @returns {Box}
   */
  measure(dossier, block, members) {
    const others = members.filter((node) => !this.state.isConstant(node) || this.state.changes.has(node));
    const folds = !this.showsConstants && members.length - others.length > MOST_CONSTANTS;
    const nodes = [block, ...(folds ? others : members)];
    const texts = [];
    for (const node of nodes) {
      const text = rowText(dossier, this.state, node);
      this.texts.set(node, text);
      texts.push(text);
    }
    const nameLength = most(texts.map((text) => text.name.length)) + 1;
    const lengths = texts.map(lengthOf);
    const width = 2 * Math.ceil(((nameLength + Math.max(most(lengths), 16)) * LETTER + INDENT + 10) / 2);
    const height = (nodes.length + Number(folds)) * ROW + 4;
    return { x: 0, y: 0, width, height, nodes, nameLength, folded: members.length + 1 - nodes.length };
  }

  /**
   * @param {number} block
   * @param {Rect} rect
   */
  place(block, { x, y, width }) {
    const box = this.boxes.get(block);
    if (!box) return;
    box.x = x;
    box.y = y;
    for (const [index, node] of box.nodes.entries())
      this.rows.set(node, { x, y: y + 2 + index * ROW, width, height: ROW });
  }

  /**
   * The rows of those nodes that have one.
   * @param {Iterable<number>} nodes
   */
  rowsOf(nodes) {
    return [...nodes].flatMap((node) => this.rows.get(node) ?? []);
  }
}
