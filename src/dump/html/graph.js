// Drawing one frame of a function. Only what is in view becomes elements, so the size of the function hardly matters.
import { byId, svg } from "./dom.js";
import { BLOCK_WIDTH, placeBlocks } from "./layout.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {height: number, nodes: number[]}} Box */

const ROW = 17;
const GAP = 34;
/** The characters that fit in a row. */
const ROW_LENGTH = 39;
/** Below this zoom, text is too small to read. */
const READABLE = 0.35;

export class Picture {
  /** @param {import("./history.js").Chronicle} chronicle */
  constructor(chronicle) {
    this.chronicle = chronicle;
    this.places = placeBlocks(chronicle.frames);
    this.state = chronicle.state(0);
    this.frame = -1;
    this.selected = -1;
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
    [this.frame, this.state, this.boxes, this.points] = [frame, this.chronicle.state(frame), new Map(), new Map()];
    const rows = [...this.chronicle.rows(this.state)].map(([block, nodes]) => ({ block, nodes, ...(this.places.get(block) ?? { layer: 0, x: 0 }) }));
    let [layer, y, bottom] = [0, 0, 0];
    for (const row of rows.sort((a, b) => a.layer - b.layer)) {
      if (row.layer !== layer) [layer, y] = [row.layer, bottom + GAP];
      const box = { x: row.x, y, height: (row.nodes.length + 1) * ROW + 4, nodes: [row.block, ...row.nodes] };
      bottom = Math.max(bottom, y + box.height);
      this.boxes.set(row.block, box);
      for (const [index, node] of box.nodes.entries()) this.points.set(node, { x: box.x, y: y + 2 + index * ROW });
    }
    const distance = (/** @type {number} */ node) => {
      const [was, is] = [before.get(node), this.points.get(node)];
      return was && is ? (node === this.selected ? -1 : Math.hypot(was.x - this.view.x, was.y - this.view.y)) : Infinity;
    };
    const anchor = [...this.boxes.keys()].reduce((best, block) => (distance(block) < distance(best) ? block : best), this.selected);
    const [was, is] = [before.get(anchor), this.points.get(anchor)];
    if (was && is) [this.view.x, this.view.y] = [this.view.x + is.x - was.x, this.view.y + is.y - was.y];
  }

  /** The part of the scene that is in view. */
  bounds() {
    const [canvas, { x, y, zoom }] = [byId("canvas"), this.view];
    const [dx, dy] = [canvas.clientWidth / 2 / zoom, canvas.clientHeight / 2 / zoom];
    return { left: x - dx, right: x + dx, top: y - dy, bottom: y + dy };
  }

  /** Brings the selection into view, if it is not. */
  reveal() {
    const [point, { left, right, top, bottom }] = [this.points.get(this.selected), this.bounds()];
    if (point && (point.x < left || point.x + BLOCK_WIDTH > right || point.y < top || point.y + 4 * ROW > bottom || this.view.zoom < READABLE)) {
      this.view = { x: point.x + BLOCK_WIDTH / 2, y: point.y, zoom: Math.max(this.view.zoom, 1) };
    }
  }

  fit() {
    let [left, right, bottom] = [0, 0, 0];
    for (const box of this.boxes.values()) [left, right, bottom] = [Math.min(left, box.x), Math.max(right, box.x + BLOCK_WIDTH), Math.max(bottom, box.y + box.height)];
    const zoom = Math.min(1, byId("canvas").clientWidth / (right - left + 80), byId("canvas").clientHeight / (bottom + 120));
    this.view = { x: (left + right) / 2, y: bottom / 2, zoom };
  }

  /** @param {number} node */
  look(node) {
    return this.state.removed.has(node) ? "removed" : this.state.created.has(node) ? "created" : "";
  }

  /** @param {number} node */
  row(node) {
    const [{ name, label, modes }, { x, y } = { x: 0, y: 0 }] = [this.chronicle, this.points.get(node)];
    const [id, mark] = [name(node).padEnd(6), this.state.marks.get(node)];
    const inputs = (this.state.shapes.get(node) ?? []).slice(2, 8).map(name).join(" ");
    const text = ` ${label(node)}`.slice(0, ROW_LENGTH - id.length);
    const weight = modes[node] === "B" ? "head" : label(node).startsWith("Proj") ? "minor" : "";
    return svg(
      "g",
      { class: `row ${weight} ${this.look(node)} ${node === this.selected ? "selected" : ""}`, "data-node": node, transform: `translate(${x} ${y})` },
      svg("rect", { class: "back", x: 1, width: BLOCK_WIDTH - 2, height: ROW }),
      ...(mark ? [svg("rect", { class: `mark ${mark === 1 ? "pointer" : "feeds"}`, x: 4, y: 3, width: 6, height: ROW - 6, rx: 2 })] : []),
      svg("text", { x: 14, y: ROW - 4.5 }, svg("tspan", {}, id), text, svg("tspan", {}, ` ${inputs}`.slice(0, ROW_LENGTH - id.length - text.length))),
    );
  }

  /** The edges from the selection's operands, and those to its users. */
  dataEdges() {
    /** @type {(operand: number, user: number, side: number) => SVGElement[]} */
    const edge = (operand, user, side) => {
      const [from, to] = [this.points.get(operand), this.points.get(user)];
      if (!from || !to) return [];
      // Between two columns an edge takes the side that lets it pass by both blocks.
      const way = from.x === to.x ? side : Math.sign(to.x - from.x);
      const [dx, bulge] = [way > 0 ? BLOCK_WIDTH : 0, way * Math.min(90, 18 + Math.abs(to.y - from.y) / 6)];
      const [x1, y1, x2, y2] = [from.x + dx, from.y + ROW / 2, to.x + dx, to.y + ROW / 2];
      const d = `M${x1} ${y1}C${x2 + bulge} ${y1} ${x2 + bulge} ${y2} ${x2} ${y2}m${way * 6} -4l${way * -6} 4l${way * 6} 4`;
      return [svg("path", { class: `edge ${this.chronicle.modes[operand] === "M" ? "memory" : "data"}`, d })];
    };
    const operands = (this.state.shapes.get(this.selected) ?? []).slice(2, 100);
    return [...operands.flatMap((operand) => edge(operand, this.selected, -1)), ...this.users(this.selected).slice(0, 100).flatMap((user) => edge(this.selected, user, 1))];
  }

  /** @param {number} node */
  users(node) {
    const isGone = (/** @type {number} */ user) => this.state.removed.has(user) && !this.state.removed.has(node);
    return node < 0 ? [] : [...this.state.shapes.values()].filter((shape) => shape.includes(node, 2) && !isGone(shape[0])).map((shape) => shape[0]);
  }

  draw() {
    const { left, right, top, bottom } = this.bounds();
    /** @type {(a: Point, b: Point) => boolean} */
    const isInView = (a, b) => Math.min(a.x, b.x) < right && Math.max(a.x, b.x) + BLOCK_WIDTH > left && Math.min(a.y, b.y) < bottom && Math.max(a.y, b.y) + ROW > top;
    const [drawn, paths] = [document.createDocumentFragment(), { edge: "", loop: "" }];
    for (const [block, box] of this.boxes) {
      for (const edge of this.state.removed.has(block) ? [] : (this.state.shapes.get(block) ?? []).slice(2)) {
        const source = this.boxes.get(this.state.shapes.get(edge)?.[1] ?? -1);
        if (!source || !isInView({ x: source.x, y: source.y + source.height }, box)) continue;
        const [x1, y1, x2, y2] = [source.x + BLOCK_WIDTH / 2, source.y + source.height, box.x + BLOCK_WIDTH / 2, box.y];
        // A loop goes round on the side where its last block is.
        const [side, aside] = source.x > box.x ? [source.x + BLOCK_WIDTH + 22, 40] : [source.x - 22, -40];
        const head = `m-4 -6l4 6l4 -6`;
        if (y2 > y1) paths.edge += `M${x1} ${y1}C${x1} ${y1 + GAP} ${x2} ${y2 - GAP} ${x2} ${y2}${head}`;
        else paths.loop += `M${x1 + aside} ${y1}v12H${side}V${y2 - 14}H${x2 + aside}V${y2}${head}`;
      }
      if (!isInView(box, { x: box.x, y: box.y + box.height })) continue;
      const look = this.view.zoom < READABLE || this.look(block) === "removed" ? this.look(block) : "";
      drawn.append(svg("rect", { class: `block ${look}`, "data-node": block, x: box.x, y: box.y, width: BLOCK_WIDTH, height: box.height, rx: 5 }));
      const first = Math.max(0, Math.floor((top - box.y) / ROW) - 1);
      if (this.view.zoom >= READABLE) drawn.append(...box.nodes.slice(first, Math.ceil((bottom - box.y) / ROW)).map((node) => this.row(node)));
    }
    const scene = byId("scene");
    scene.setAttribute("transform", `scale(${this.view.zoom}) translate(${-left} ${-top})`);
    scene.replaceChildren(svg("path", { class: "edge", d: paths.edge }), svg("path", { class: "edge loop", d: paths.loop }), drawn, ...this.dataEdges());
  }
}
