// Drawing a picture. Only what is in view becomes elements, so the size of the function hardly matters.
import { byId, svg } from "./dom.js";
import { BLOCK_WIDTH } from "./layout.js";
import { GAP, READABLE, ROW } from "./picture.js";

/** @typedef {import("./picture.js").Picture} Shown */
/** @typedef {import("./picture.js").Point} Corner */
/** @typedef {import("./picture.js").Box} Outline */
/** @typedef {ReturnType<Shown["bounds"]>} Bounds */

/** The characters that fit in a row. */
const ROW_LENGTH = 39;
/** The most edges that are drawn from the selection's operands, and to its users. */
const MOST_EDGES = 100;
const ARROW_DOWN = "m-4 -6l4 6l4 -6";

/**
 * Is anything between two rows in view?
 * @param {Bounds} bounds
 * @param {Corner} a
 * @param {Corner} b
 */
function isInView({ left, right, top, bottom }, a, b) {
  const overlapsAcross = Math.min(a.x, b.x) < right && Math.max(a.x, b.x) + BLOCK_WIDTH > left;
  const overlapsDown = Math.min(a.y, b.y) < bottom && Math.max(a.y, b.y) + ROW > top;
  return overlapsAcross && overlapsDown;
}

/**
 * @param {Shown} picture
 * @param {number} node
 */
function rowText(picture, node) {
  const { chronicle } = picture;
  const name = chronicle.name(node).padEnd(6);
  const label = ` ${chronicle.label(node)}`.slice(0, ROW_LENGTH - name.length);
  const firstOperands = picture.operands(node).slice(0, 6);
  const operands = firstOperands.map((operand) => ` ${chronicle.name(operand)}`).join("");
  const room = ROW_LENGTH - name.length - label.length;
  return svg("text", { x: 14, y: ROW - 4.5 }, svg("tspan", {}, name), label, svg("tspan", {}, operands.slice(0, room)));
}

/**
 * @param {Shown} picture
 * @param {number} node
 */
function nodeRow(picture, node) {
  const classes = ["row", picture.look(node)];
  if (picture.chronicle.nodes.sort[node] === "B") classes.push("head");
  if (picture.chronicle.label(node).startsWith("Proj")) classes.push("minor");
  if (node === picture.selected) classes.push("selected");
  const { x, y } = picture.points.get(node) ?? { x: 0, y: 0 };
  const row = svg("g", { class: classes.join(" "), "data-node": node, transform: `translate(${x} ${y})` });
  row.append(svg("rect", { class: "back", x: 1, width: BLOCK_WIDTH - 2, height: ROW }));
  const mark = picture.state.marks.get(node);
  if (mark) row.append(svg("rect", { class: `mark ${mark}`, x: 4, y: 3, width: 6, height: ROW - 6, rx: 2 }));
  row.append(rowText(picture, node));
  return row;
}

/**
 * The blocks in view, with those of their nodes that are.
 * @param {Shown} picture
 * @param {Bounds} bounds
 */
function drawBlocks(picture, bounds) {
  const drawn = document.createDocumentFragment();
  const isReadable = picture.view.zoom >= READABLE;
  for (const [block, { x, y, height, nodes }] of picture.boxes) {
    if (!isInView(bounds, { x, y }, { x, y: y + height })) continue;
    // Where rows can be read, they show what is new.
    const look = isReadable && picture.look(block) === "created" ? "" : picture.look(block);
    drawn.append(svg("rect", { class: `block ${look}`, "data-node": block, x, y, width: BLOCK_WIDTH, height, rx: 5 }));
    if (!isReadable) continue;
    const first = Math.max(0, Math.floor((bounds.top - y) / ROW) - 1);
    const last = Math.ceil((bounds.bottom - y) / ROW);
    for (const node of nodes.slice(first, last)) drawn.append(nodeRow(picture, node));
  }
  return drawn;
}

/**
 * @param {Outline} source
 * @param {Outline} target
 */
function pathDown(source, target) {
  const fromX = source.x + BLOCK_WIDTH / 2;
  const fromY = source.y + source.height;
  const toX = target.x + BLOCK_WIDTH / 2;
  return `M${fromX} ${fromY}C${fromX} ${fromY + GAP} ${toX} ${target.y - GAP} ${toX} ${target.y}${ARROW_DOWN}`;
}

/**
 * A loop goes round on the side where its last block is.
 * @param {Outline} source
 * @param {Outline} target
 */
function pathUp(source, target) {
  const isRight = source.x > target.x;
  const side = isRight ? source.x + BLOCK_WIDTH + 22 : source.x - 22;
  const inset = BLOCK_WIDTH / 2 + (isRight ? 40 : -40);
  const start = `M${source.x + inset} ${source.y + source.height}`;
  return `${start}v12H${side}V${target.y - 14}H${target.x + inset}V${target.y}${ARROW_DOWN}`;
}

/**
 * @param {Shown} picture
 * @param {Bounds} bounds
 */
function drawControlEdges(picture, bounds) {
  let down = "";
  let up = "";
  for (const [block, target] of picture.boxes) {
    if (picture.state.removed.has(block)) continue;
    for (const edge of picture.operands(block)) {
      const jump = picture.state.shapes.get(edge);
      const source = jump && picture.boxes.get(jump.block);
      if (!source) continue;
      const exit = { x: source.x, y: source.y + source.height };
      if (!isInView(bounds, exit, target)) continue;
      if (target.y > exit.y) {
        down += pathDown(source, target);
      } else {
        up += pathUp(source, target);
      }
    }
  }
  return [svg("path", { class: "edge", d: down }), svg("path", { class: "edge loop", d: up })];
}

/**
 * @param {Corner} from
 * @param {Corner} to
 * @param {number} side 1 for the right and -1 for the left, if both are in one column.
 */
function dataPath(from, to, side) {
  // Between two columns an edge takes the side that lets it pass by both blocks.
  const way = from.x === to.x ? side : Math.sign(to.x - from.x);
  const inset = way > 0 ? BLOCK_WIDTH : 0;
  const fromY = from.y + ROW / 2;
  const toX = to.x + inset;
  const toY = to.y + ROW / 2;
  const turn = toX + way * Math.min(90, 18 + Math.abs(toY - fromY) / 6);
  const arrow = `m${way * 6} -4l${way * -6} 4l${way * 6} 4`;
  return `M${from.x + inset} ${fromY}C${turn} ${fromY} ${turn} ${toY} ${toX} ${toY}${arrow}`;
}

/**
 * The edges from the selection's operands, and those to its users.
 * @param {Shown} picture
 */
function drawDataEdges(picture) {
  const { selected } = picture;
  const edges = [];
  for (const operand of picture.operands(selected).slice(0, MOST_EDGES)) edges.push({ operand, user: selected, side: -1 });
  for (const user of picture.users(selected).slice(0, MOST_EDGES)) edges.push({ operand: selected, user, side: 1 });
  const drawn = [];
  for (const { operand, user, side } of edges) {
    const from = picture.points.get(operand);
    const to = picture.points.get(user);
    const look = picture.chronicle.nodes.sort[operand] === "M" ? "memory" : "data";
    if (from && to) drawn.push(svg("path", { class: `edge ${look}`, d: dataPath(from, to, side) }));
  }
  return drawn;
}

/** @param {Shown} picture */
export function draw(picture) {
  const bounds = picture.bounds();
  const scene = byId("scene");
  scene.setAttribute("transform", `scale(${picture.view.zoom}) translate(${-bounds.left} ${-bounds.top})`);
  scene.replaceChildren(...drawControlEdges(picture, bounds), drawBlocks(picture, bounds), ...drawDataEdges(picture));
}
