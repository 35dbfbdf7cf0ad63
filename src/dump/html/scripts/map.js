// A scene as a map: blocks as plain shapes, with the changes, the heat and the selection on them. It serves the graph
// when that is far away, and the small map in its corner.
import { svg } from "./dom.js";
import { middleOf } from "./layout.js";
import { grouped } from "./numbers.js";

/** @typedef {import("./layout.js").Rect} Rect */
/** @typedef {{x: number, y: number}} Scale The pixels for one unit of the scene. */
/**
 * What is to be drawn.
 * @typedef {object} Sight
 * @property {import("./scene.js").Scene} scene
 * @property {import("./heat.js").Heat} heat
 * @property {number} selected
 * @property {number[]} standIns The nodes in the place of a selection that is not alive.
 * @property {Set<number>} marked Those, and the nodes that were found.
 */

/** Nothing on a map is smaller than so many pixels. */
const SMALLEST = 3;

/**
 * Some rectangles as one element.
 * @param {Rect[]} rects
 * @param {Scale} scale
 * @param {string} look
 */
function patches(rects, scale, look, pixels = SMALLEST) {
  let path = "";
  for (const rect of rects) {
    const width = Math.max(rect.width, pixels / scale.x);
    const height = Math.max(rect.height, pixels / scale.y);
    const { x, y } = middleOf(rect);
    path += `M${x - width / 2} ${y - height / 2}h${width}v${height}h${-width}z`;
  }
  return svg("path", { class: `patch ${look}`, d: path });
}

/**
 * @param {Sight} sight
 * @param {Scale} scale
 */
export function mapBlocks({ scene, heat }, scale) {
  const drawn = [];
  const byHeat = grouped(scene.boxes, ([block]) => heat.lookOfBlock(scene.state, block));
  for (const look of [...byHeat.keys()].sort()) {
    drawn.push(patches(byHeat.get(look)?.map(([, box]) => box) ?? [], scale, look));
  }
  const byChange = grouped(scene.state.changes.keys(), (node) => scene.state.changes.get(node));
  for (const change of /** @type {const} */ (["changed", "removed", "created"])) {
    drawn.push(patches(scene.rowsOf(byChange.get(change) ?? []), scale, change));
  }
  return drawn;
}

/**
 * The marked nodes, and a ring of some pixels around the selection.
 * @param {Sight} sight
 * @param {Scale} scale
 * @param {number} radius
 */
export function mapMarks({ scene, selected, marked }, scale, radius) {
  const found = patches(scene.rowsOf(marked), scale, "marked", SMALLEST + 1);
  const row = scene.rows.get(selected);
  if (!row) return [found];
  const { x, y } = middleOf(row);
  const ring = svg("ellipse", { class: "ring", cx: x, cy: y, rx: radius / scale.x, ry: radius / scale.y });
  return [found, ring, patches([row], scale, "selected", 2 * SMALLEST)];
}

/** The whole scene in a corner, with a frame around what is in view. */
export class Minimap {
  /** @param {Element} element */
  constructor(element) {
    this.element = element;
    this.frame = svg("rect", { class: "view" });
    /** @type {Sight | undefined} */
    this.sight = undefined;
  }

  /**
   * @param {Sight} sight
   * @param {Rect} view
   */
  draw(sight, view) {
    const { extent } = sight.scene;
    const isNeedless = extent.width <= view.width * 1.2 && extent.height <= view.height * 1.2;
    this.element.classList.toggle("needless", isNeedless);
    const scale = { x: this.element.clientWidth / extent.width, y: this.element.clientHeight / extent.height };
    if (sight !== this.sight) {
      this.sight = sight;
      this.element.setAttribute("viewBox", `${extent.x} ${extent.y} ${extent.width} ${extent.height}`);
      this.element.replaceChildren(...mapBlocks(sight, scale), ...mapMarks(sight, scale, 6), this.frame);
    }
    const { x, y } = middleOf(view);
    const width = Math.max(view.width, 6 / scale.x);
    const height = Math.max(view.height, 6 / scale.y);
    for (const [key, value] of Object.entries({ x: x - width / 2, y: y - height / 2, width, height })) {
      this.frame.setAttribute(key, String(value));
    }
  }

  /**
   * The point of the scene under the pointer.
   * @param {MouseEvent} event
   * @param {Rect} extent
   */
  pointOf({ clientX, clientY }, extent) {
    const { x, y, width, height } = this.element.getBoundingClientRect();
    return {
      x: extent.x + (extent.width * (clientX - x)) / width,
      y: extent.y + (extent.height * (clientY - y)) / height,
    };
  }
}
