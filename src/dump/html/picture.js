// One frame of a function: where its blocks and nodes lie, what is selected, and what is in view.
import { byId } from "./dom.js";
import { NONE } from "./history.js";
import { BLOCK_WIDTH, placeBlocks } from "./layout.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {height: number, nodes: number[]}} Box */

/** The height of a node. */
export const ROW = 17;
/** The room between two layers of blocks. */
export const GAP = 34;
/** Below this zoom, text is too small to read. */
export const READABLE = 0.35;

export class Picture {
  /** @param {import("./history.js").Chronicle} chronicle */
  constructor(chronicle) {
    this.chronicle = chronicle;
    this.places = placeBlocks(chronicle.frames);
    this.state = chronicle.state(0);
    this.frame = NONE;
    this.selected = NONE;
    /** The point of the scene in the middle of the view, and the zoom. */
    this.view = { x: BLOCK_WIDTH / 2, y: byId("canvas").clientHeight / 2 - 24, zoom: 1 };
    /** @type {Map<number, Box>} */
    this.boxes = new Map();
    /** @type {Map<number, Point>} */
    this.points = new Map();
  }

  /**
   * Goes to a frame. The selection, or else the block nearest to the middle, keeps its place on the screen.
   * @param {number} frame
   */
  show(frame) {
    if (frame === this.frame) return;
    const before = this.points;
    this.frame = frame;
    this.state = this.chronicle.state(frame);
    this.arrange();
    const anchor = this.anchor(before);
    const was = before.get(anchor);
    const is = this.points.get(anchor);
    if (was && is) {
      this.view.x += is.x - was.x;
      this.view.y += is.y - was.y;
    }
  }

  /** Stacks the layers, each as high as its highest block. */
  arrange() {
    const blocks = [];
    for (const [block, members] of this.chronicle.members(this.state)) {
      blocks.push({ block, nodes: [block, ...members], place: this.places.get(block) ?? { layer: 0, x: 0 } });
    }
    blocks.sort((a, b) => a.place.layer - b.place.layer);
    this.boxes = new Map();
    this.points = new Map();
    let layer = 0;
    let top = 0;
    let bottom = 0;
    for (const { block, nodes, place } of blocks) {
      if (place.layer !== layer) {
        layer = place.layer;
        top = bottom + GAP;
      }
      const height = nodes.length * ROW + 4;
      bottom = Math.max(bottom, top + height);
      this.boxes.set(block, { x: place.x, y: top, height, nodes });
      for (const [index, node] of nodes.entries()) this.points.set(node, { x: place.x, y: top + 2 + index * ROW });
    }
  }

  /**
   * The node that keeps its place, among those that both frames have.
   * @param {Map<number, Point>} before
   */
  anchor(before) {
    if (before.has(this.selected) && this.points.has(this.selected)) return this.selected;
    let nearest = NONE;
    let shortest = Infinity;
    for (const block of this.boxes.keys()) {
      const was = before.get(block);
      const distance = was ? Math.hypot(was.x - this.view.x, was.y - this.view.y) : Infinity;
      if (distance < shortest) {
        nearest = block;
        shortest = distance;
      }
    }
    return nearest;
  }

  /** The part of the scene that is in view. */
  bounds() {
    const { x, y, zoom } = this.view;
    const halfWidth = byId("canvas").clientWidth / 2 / zoom;
    const halfHeight = byId("canvas").clientHeight / 2 / zoom;
    return { left: x - halfWidth, right: x + halfWidth, top: y - halfHeight, bottom: y + halfHeight };
  }

  /** Brings the selection into view, if it is not. */
  reveal() {
    const point = this.points.get(this.selected);
    if (!point) return;
    const { left, right, top, bottom } = this.bounds();
    const isInside = point.x >= left && point.x + BLOCK_WIDTH <= right && point.y >= top && point.y + 4 * ROW <= bottom;
    if (isInside && this.view.zoom >= READABLE) return;
    this.view = { x: point.x + BLOCK_WIDTH / 2, y: point.y, zoom: Math.max(this.view.zoom, 1) };
  }

  /** Brings the whole function into view. */
  fit() {
    let left = 0;
    let right = 0;
    let bottom = 0;
    for (const box of this.boxes.values()) {
      left = Math.min(left, box.x);
      right = Math.max(right, box.x + BLOCK_WIDTH);
      bottom = Math.max(bottom, box.y + box.height);
    }
    const canvas = byId("canvas");
    const zoom = Math.min(1, canvas.clientWidth / (right - left + 80), canvas.clientHeight / (bottom + 120));
    this.view = { x: (left + right) / 2, y: bottom / 2, zoom };
  }

  /**
   * What this frame did to a node, as a class of the style sheet.
   * @param {number} node
   */
  look(node) {
    if (this.state.removed.has(node)) return this.chronicle.details.get(node)?.livesOn ? "copied" : "removed";
    return this.state.created.has(node) ? "created" : "";
  }

  /** @param {number} node */
  operands(node) {
    return this.state.shapes.get(node)?.operands ?? [];
  }

  /**
   * The users of a node. Those that this frame removed count only if it removed the node too.
   * @param {number} node
   */
  users(node) {
    const { shapes, removed } = this.state;
    const users = [];
    for (const shape of shapes.values()) {
      const isGone = removed.has(shape.node) && !removed.has(node);
      if (!isGone && shape.operands.includes(node)) users.push(shape.node);
    }
    return users;
  }
}
