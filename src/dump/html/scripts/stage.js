// The graph on the screen: what it shows, where the camera goes when that changes, and what the pointer does.
import { Camera } from "./camera.js";
import { byId } from "./dom.js";
import { drawGraph } from "./graph.js";
import { middleOf } from "./layout.js";
import { Minimap } from "./map.js";
import { NONE } from "./packs.js";

/** @typedef {import("./map.js").Sight} Sight */

/** A pointer that moves fewer pixels than this while it is pressed clicks, and does not drag. */
const DRAG = 4;
/** The pixels of a wheel that counts in lines. */
const WHEEL_LINE = 30;

/**
 * The rows of the first choice of nodes that has any. Constants count only where they are alone, since they lie far
 * from their users.
 * @param {import("./scene.js").Scene} scene
 * @param {number[][]} choices
 */
function firstRows(scene, choices) {
  const shown =
    choices.map((nodes) => nodes.filter((node) => scene.rows.has(node))).find((nodes) => nodes.length > 0) ?? [];
  const others = shown.filter((node) => !scene.state.isConstant(node));
  return scene.rowsOf(others.length > 0 ? others : shown);
}

/**
 * What a pass has created or removed, or else what it has changed.
 * @param {import("./scene.js").Scene} scene
 */
function changedRows(scene) {
  const { changes } = scene.state;
  const touched = [...changes.keys()];
  const cameOrWent = touched.filter((node) => changes.get(node) !== "changed" && !scene.state.isConstant(node));
  return firstRows(scene, [cameOrWent, touched]);
}

export class Stage {
  /** @param {{select: (node: number) => void, unfold: () => void}} actions What a click asks for. */
  constructor(actions) {
    this.actions = actions;
    this.canvas = byId("canvas");
    this.camera = new Camera(this.canvas);
    this.minimap = new Minimap(byId("minimap"));
    /** @type {Sight | undefined} */
    this.sight = undefined;
    /** @type {{x: number, y: number, isDrag: boolean} | undefined} Where the pressed pointer was last. */
    this.press = undefined;

    this.canvas.onpointerdown = ({ clientX, clientY, button }) => {
      if (button === 0) this.press = { x: clientX, y: clientY, isDrag: false };
    };
    this.canvas.onpointermove = (event) => this.drag(event);
    this.canvas.onpointerup = (event) => this.release(event);
    this.canvas.onwheel = (event) => this.wheel(event);
    byId("minimap").onpointerdown = (event) => this.steer(event);
    byId("minimap").onpointermove = (event) => this.steer(event);
    new ResizeObserver(() => this.resized()).observe(this.canvas);
  }

  draw() {
    if (!this.sight || this.canvas.clientWidth === 0) return;
    drawGraph(byId("scene"), this.sight, this.camera);
    this.minimap.draw(this.sight, this.camera.view());
  }

  /** A panel that opens must not hide the selection. */
  resized() {
    if (this.sight && this.canvas.clientWidth > 0) this.camera.reveal(this.sight.scene.rowsOf([this.sight.selected]));
    this.draw();
  }

  /**
   * Shows something else, and keeps the eye on what matters: the selection, else the marked nodes, else the changes.
   * @param {Sight} sight
   * @param {boolean} isNewChoice The user has asked for this selection or these marks, and not just for another pass.
   */
  show(sight, isNewChoice) {
    const { scene, selected, standIns, marked } = sight;
    const before = this.sight?.scene;
    this.sight = sight;
    if (before?.state.chronicle !== scene.state.chronicle) {
      this.camera.begin(scene.extent, scene.start);
    } else if (before !== scene) {
      this.keepPlace(before, scene, [[selected], standIns, [...marked], [...before.rows.keys()]]);
    }
    const chosen = firstRows(scene, [[selected], standIns, [...marked]]);
    if (isNewChoice) {
      this.camera.approach(chosen);
    } else if (before !== scene) {
      this.camera.reveal(chosen.length > 0 ? chosen : changedRows(scene));
    }
    // A call that has just been inlined still has its row, but its body matters more.
    const hasBody = scene.state.isRemoved(selected) && standIns.length > 1;
    if (before !== scene && hasBody) this.camera.reveal(scene.rowsOf(standIns));
    const boxes = [...scene.boxes.values()];
    if (!this.camera.showsAnyOf(boxes)) this.camera.reveal(scene.rowsOf(scene.boxes.keys()));
    this.draw();
  }

  /**
   * Moves the camera so that a node of both scenes stays where it is on the screen. Of the first choice that has such
   * nodes, it is the one nearest to the middle.
   * @param {import("./scene.js").Scene} before
   * @param {import("./scene.js").Scene} after
   * @param {number[][]} choices
   */
  keepPlace(before, after, choices) {
    const { camera } = this;
    const shared = choices.find((nodes) => nodes.some((node) => before.rows.has(node) && after.rows.has(node)));
    let shortest = Infinity;
    let shift = { x: 0, y: 0 };
    for (const node of shared ?? []) {
      const was = before.rows.get(node);
      const is = after.rows.get(node);
      if (!was || !is) continue;
      const distance = Math.hypot(middleOf(was).x - camera.x, was.y - camera.y);
      if (distance >= shortest) continue;
      shortest = distance;
      shift = { x: is.x - was.x, y: is.y - was.y };
    }
    camera.moveTo({ x: camera.x + shift.x, y: camera.y + shift.y });
  }

  fit() {
    if (this.sight) this.camera.fit(this.sight.scene.extent);
    this.draw();
  }

  /**
   * Zooms around the selection if that is in view, and else around the middle.
   * @param {number} factor
   */
  magnify(factor) {
    const row = this.sight?.scene.rows.get(this.sight.selected);
    this.camera.magnify(factor, row && this.camera.shows(row) ? middleOf(row) : undefined);
    this.draw();
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.camera.pan(right, down);
    this.draw();
  }

  /** @param {PointerEvent} event */
  drag({ clientX, clientY, pointerId, buttons }) {
    const { press } = this;
    if (!press || !buttons || (!press.isDrag && Math.hypot(clientX - press.x, clientY - press.y) < DRAG)) return;
    this.canvas.setPointerCapture(pointerId);
    this.press = { x: clientX, y: clientY, isDrag: true };
    this.pan(press.x - clientX, press.y - clientY);
  }

  /** @param {PointerEvent} event */
  release(event) {
    const isClick = this.press && !this.press.isDrag;
    this.press = undefined;
    if (!isClick || !(event.target instanceof Element)) return;
    if (!this.camera.isReadable) {
      this.camera.magnify(1 / this.camera.zoom, this.nearestTo(this.camera.pointOf(event)));
      this.draw();
    } else if (event.target.matches(".unfold")) {
      this.actions.unfold();
    } else {
      this.actions.select(Number(event.target.closest("[data-node]")?.getAttribute("data-node") ?? NONE));
    }
  }

  /**
   * The middle of the row that is nearest to a point.
   * @param {{x: number, y: number}} point
   */
  nearestTo(point) {
    const middles = [...(this.sight?.scene.rows.values() ?? [])].map(middleOf);
    /** @param {{x: number, y: number}} other */
    const distance = (other) => Math.hypot(other.x - point.x, other.y - point.y);
    return middles.reduce((best, other) => (distance(other) < distance(best) ? other : best));
  }

  /** @param {WheelEvent} event */
  wheel(event) {
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * WHEEL_LINE;
    this.camera.magnify(Math.exp(-pixels / 400), this.camera.pointOf(event));
    this.draw();
  }

  /**
   * Follows the pointer on the small map.
   * @param {PointerEvent} event
   */
  steer(event) {
    if (!this.sight || !event.buttons) return;
    this.camera.moveTo(this.minimap.pointOf(event, this.sight.scene.extent));
    this.draw();
  }
}
