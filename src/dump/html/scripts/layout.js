// The second half of the layout: where the slots of each layer lie, and the paths of the edges between them.
import { Layers } from "./layers.js";
import { most } from "./numbers.js";

/** @typedef {import("./layers.js").Slot} Slot */
/** @typedef {{x: number, y: number, width: number, height: number}} Rect */
/** @typedef {Rect & {path: string, isLoop: boolean}} Piece A part of an edge, and the rectangle around it. */
/** @typedef {{top: number, bottom: number}} Band */
/** @typedef {{slot: Slot, x: number, weight: number}} Wish */

/** The room on each side of a block, and of an edge that passes. */
const BLOCK_MARGIN = 20;
const EDGE_MARGIN = 6;
/** How far from its blocks a loop goes round. */
const LOOP_MARGIN = 11;
/** The least and the most room between two layers. */
const NARROWEST_GAP = 36;
const WIDEST_GAP = 220;
const SORTING_ROUNDS = 3;
const ARROW_DOWN = "m-4 -6l4 6l4 -6";

/** @param {Slot} slot */
function roomOf(slot) {
  return slot.width + 2 * (slot.isBlock ? BLOCK_MARGIN : EDGE_MARGIN);
}

/**
 * A slot wants to lie at the middle of its neighbours. An edge insists, so that it runs straight.
 * @param {Slot} slot
 * @param {Slot[]} neighbours
 * @returns {Wish}
 */
function wishOf(slot, neighbours) {
  if (neighbours.length === 0) return { slot, x: slot.x, weight: 0.1 };
  const alike = neighbours.filter((other) => other.isBlock === slot.isBlock);
  const xs = (alike.length > 0 ? alike : neighbours).map((other) => other.x).sort((a, b) => a - b);
  const median = (xs[Math.floor((xs.length - 1) / 2)] + xs[Math.floor(xs.length / 2)]) / 2;
  if (alike.length === 0) return { slot, x: median, weight: 0.2 };
  return { slot, x: median, weight: slot.isBlock ? 1 : 8 };
}

/**
 * Places the slots of a layer in their order. Runs of neighbours that would overlap are spread around their common wish.
 * @param {Wish[]} wishes
 */
function spread(wishes) {
  /** @type {{count: number, left: number, room: number, weight: number}[]} */
  const runs = [];
  for (const { slot, x, weight } of wishes) {
    let run = { count: 1, left: x - roomOf(slot) / 2, room: roomOf(slot), weight };
    for (let last = runs.at(-1); last && last.left + last.room > run.left; last = runs.at(-1)) {
      // The joined run begins at the mean of where its members would have it begin.
      const joined = last.weight + run.weight;
      const left = (last.left * last.weight + (run.left - last.room) * run.weight) / joined;
      run = { count: last.count + run.count, left, room: last.room + run.room, weight: joined };
      runs.pop();
    }
    runs.push(run);
  }
  let next = 0;
  for (const run of runs) {
    let left = run.left;
    for (const { slot } of wishes.slice(next, next + run.count)) {
      slot.x = Math.round(left + roomOf(slot) / 2);
      left += roomOf(slot);
    }
    next += run.count;
  }
}

/**
 * Moves the slots of each layer towards their neighbours on one side.
 * @param {Slot[][]} layers
 * @param {"above" | "below"} side
 */
function sweep(layers, side) {
  for (const layer of side === "above" ? layers : layers.toReversed()) {
    const wishes = layer.map((slot) => wishOf(slot, slot[side]));
    wishes.sort((a, b) => a.x - b.x || a.slot.x - b.slot.x);
    spread(wishes);
  }
}

/**
 * Stacks the layers. A gap is wider where edges go far sideways in it.
 * @param {Slot[][]} layers
 */
function stackLayers(layers) {
  /** @type {Band[]} */
  const bands = [];
  let top = 0;
  for (const layer of layers) {
    const bottom = top + most(layer.map((slot) => slot.height));
    bands.push({ top, bottom });
    const reach = most(layer.flatMap((slot) => slot.below.map((next) => Math.abs(next.x - slot.x))));
    top = bottom + Math.round(Math.min(WIDEST_GAP, NARROWEST_GAP + reach / 30));
  }
  return bands;
}

/**
 * Continues a path from one point to another, which it leaves and enters vertically.
 * @param {number} fromX
 * @param {number} fromY
 * @param {number} toX
 * @param {number} toY
 */
function bend(fromX, fromY, toX, toY) {
  const middle = (fromY + toY) / 2;
  return `V${fromY}C${fromX} ${middle} ${toX} ${middle} ${toX} ${toY}`;
}

/**
 * @param {import("./layers.js").Link} link
 * @param {Band[]} bands
 */
function pathDown({ from, to }, bands) {
  const start = `M${from.x} ${bands[from.layer].top + from.height}`;
  const { top } = bands[to.layer];
  const curve = bend(from.x, bands[from.layer].bottom, to.x, top - 6);
  return `${start}${curve}V${top}${to.isBlock ? ARROW_DOWN : ""}`;
}

/**
 * A loop leaves its last block at the bottom and enters its header at the top. It passes each on the side of the other.
 * @param {import("./layers.js").Link} link
 * @param {Band[]} bands
 */
function pathUp({ from, to }, bands) {
  /** @type {(slot: Slot, side: number) => number} */
  const beside = (slot, side) => (slot.isBlock ? slot.x + side * (slot.width / 2 + LOOP_MARGIN) : slot.x);
  const fromSide = from.isBlock && !to.isBlock && to.x < from.x ? -1 : 1;
  const toSide = to.isBlock && !from.isBlock && from.x < to.x ? -1 : 1;
  const fromX = beside(from, fromSide);
  const toX = beside(to, toSide);
  const { top } = bands[to.layer];

  let path = `M${fromX} ${bands[from.layer].top}`;
  if (from.isBlock) path = `M${from.x + fromSide * 24} ${bands[from.layer].top + from.height}v9H${fromX}`;
  if (from !== to) path += bend(fromX, bands[from.layer].top, toX, bands[to.layer].bottom);
  return to.isBlock ? `${path}V${top - 13}H${to.x + toSide * 24}V${top}${ARROW_DOWN}` : `${path}V${top}`;
}

/**
 * @param {import("./layers.js").Link} link
 * @param {Band[]} bands
 * @returns {Piece}
 */
function pieceOf(link, bands) {
  const { from, to, isLoop } = link;
  const x = Math.min(from.x - roomOf(from) / 2, to.x - roomOf(to) / 2);
  const right = Math.max(from.x + roomOf(from) / 2, to.x + roomOf(to) / 2);
  const y = bands[Math.min(from.layer, to.layer)].top - NARROWEST_GAP;
  const bottom = bands[Math.max(from.layer, to.layer)].bottom + NARROWEST_GAP;
  return {
    x,
    y,
    width: right - x,
    height: bottom - y,
    isLoop,
    path: isLoop ? pathUp(link, bands) : pathDown(link, bands),
  };
}

/**
 * Lays a control-flow graph out.
 * @param {Map<number, import("./layers.js").Size>} sizes
 * @param {import("./layers.js").Edge[]} edges
 */
export function layOut(sizes, edges) {
  const { layers, blocks, links } = new Layers(sizes, edges);
  sweep(layers, "above");
  for (let round = 0; round < SORTING_ROUNDS; round++) {
    sweep(layers, "below");
    sweep(layers, "above");
  }
  const bands = stackLayers(layers);
  /** @type {Map<number, Rect>} */
  const rects = new Map();
  for (const [block, { x, layer, width, height }] of blocks) {
    rects.set(block, { x: x - width / 2, y: bands[layer].top, width, height });
  }
  return { rects, pieces: links.map((link) => pieceOf(link, bands)) };
}

/**
 * @param {Rect} a
 * @param {Rect} b
 */
export function overlap(a, b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** @param {Rect} rect */
export function middleOf({ x, y, width, height }) {
  return { x: x + width / 2, y: y + height / 2 };
}

/**
 * The smallest rectangle around some others.
 * @param {Iterable<Rect>} rects
 * @returns {Rect}
 */
export function around(rects) {
  let left = Infinity;
  let top = Infinity;
  let right = -Infinity;
  let bottom = -Infinity;
  for (const { x, y, width, height } of rects) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x + width);
    bottom = Math.max(bottom, y + height);
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}
