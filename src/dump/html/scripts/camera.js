// The part of a scene that is in view.
import { around, middleOf, overlap } from "./layout.js";

/** @typedef {import("./layout.js").Rect} Rect */

/** Below this zoom, text is too small to read and the graph becomes a map. */
const READABLE = 0.4;
/** The least zoom that the camera chooses by itself when it has rows to show. */
const COMFORTABLE = 0.8;
const NEAREST = 3;
const FARTHEST = 0.0005;
/** The pixels that stay free around what is brought into view. */
const PADDING = 28;

export class Camera {
  /** @param {Element} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    /** The point of the scene in the middle of the view. */
    this.x = 0;
    this.y = 0;
    this.zoom = 1;
  }

  get isReadable() {
    return this.zoom >= READABLE;
  }

  /** @returns {Rect} */
  view() {
    const width = this.canvas.clientWidth / this.zoom;
    const height = this.canvas.clientHeight / this.zoom;
    return { x: this.x - width / 2, y: this.y - height / 2, width, height };
  }

  /**
   * Moves by some pixels of the screen.
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.x += right / this.zoom;
    this.y += down / this.zoom;
  }

  /** @param {{x: number, y: number}} point */
  moveTo({ x, y }) {
    this.x = x;
    this.y = y;
  }

  /**
   * The point of the scene under the pointer.
   * @param {MouseEvent} event
   */
  pointOf({ clientX, clientY }) {
    const corner = this.canvas.getBoundingClientRect();
    const view = this.view();
    return { x: view.x + (clientX - corner.x) / this.zoom, y: view.y + (clientY - corner.y) / this.zoom };
  }

  /**
   * @param {number} factor
   * @param {{x: number, y: number}} fixed The point of the scene that keeps its place on the screen.
   */
  magnify(factor, fixed = this) {
    const zoom = Math.min(NEAREST, Math.max(FARTHEST, this.zoom * factor));
    const share = 1 - this.zoom / zoom;
    this.moveTo({ x: this.x + (fixed.x - this.x) * share, y: this.y + (fixed.y - this.y) * share });
    this.zoom = zoom;
  }

  /**
   * The zoom at which a rectangle just fits.
   * @param {Rect} rect
   */
  zoomFor({ width, height }) {
    const across = (this.canvas.clientWidth - 2 * PADDING) / width;
    const down = (this.canvas.clientHeight - 2 * PADDING) / height;
    return Math.max(FARTHEST, Math.min(1, across, down));
  }

  /** @param {Rect} rect */
  fit(rect) {
    this.moveTo(middleOf(rect));
    this.zoom = this.zoomFor(rect);
  }

  /**
   * Shows all of a scene if it can then be read, and else its beginning.
   * @param {Rect} extent
   * @param {Rect} first
   */
  begin(extent, first) {
    this.fit(extent);
    if (this.zoom >= COMFORTABLE) return;
    this.zoom = Math.max(COMFORTABLE, this.zoomFor({ ...extent, height: 1 }));
    const view = this.view();
    if (view.width < extent.width) this.x = middleOf(first).x;
    this.y = first.y + view.height / 2 - PADDING / this.zoom;
  }

  /**
   * Is a row in view from top to bottom, and from its beginning on as far as there is room?
   * @param {Rect} row
   */
  shows(row) {
    const view = this.view();
    const right = row.x + Math.min(row.width, view.width - 2 * PADDING);
    const isWithinAcross = row.x >= view.x && right <= view.x + view.width;
    return isWithinAcross && row.y >= view.y && row.y + row.height <= view.y + view.height;
  }

  /** @param {Rect[]} rects */
  showsAnyOf(rects) {
    const view = this.view();
    return rects.some((rect) => overlap(rect, view));
  }

  /**
   * Brings some rows into view: all if there is room, and else the one that is nearest. A map stays a map.
   * @param {Rect[]} rows
   */
  reveal(rows) {
    if (rows.length === 0 || rows.every((row) => this.shows(row))) return;
    const all = around(rows);
    if (this.zoomFor(all) >= Math.min(this.zoom, COMFORTABLE)) {
      this.zoom = Math.min(this.zoom, this.zoomFor(all));
      this.moveTo(middleOf(all));
    } else if (!rows.some((row) => this.shows(row))) {
      /** @param {Rect} row */
      const distance = (row) => Math.hypot(middleOf(row).x - this.x, row.y - this.y);
      const nearest = rows.reduce((best, row) => (distance(row) < distance(best) ? row : best));
      this.moveTo(middleOf(nearest));
      this.x = Math.min(this.x, nearest.x + this.view().width / 2 - PADDING);
    }
  }

  /**
   * Like `reveal`, and comes near enough to read them.
   * @param {Rect[]} rows
   */
  approach(rows) {
    if (rows.length > 0 && !this.isReadable) this.zoom = 1;
    this.reveal(rows);
  }
}
