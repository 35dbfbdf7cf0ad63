// Drawing a scene. Only what is in view becomes elements, so the size of the function hardly matters.
import { fragment, svg } from "./dom.js";
import { overlap } from "./layout.js";
import { mapBlocks, mapMarks } from "./map.js";
import { counted } from "./numbers.js";
import { INDENT, LETTER, ROW } from "./scene.js";

/** @typedef {import("./map.js").Sight} Sight */
/** @typedef {import("./layout.js").Rect} Rect */

const BASELINE = ROW - 5;

/**
 * What the pass did to a node, as a class of the style sheet.
 * @param {import("./state.js").State} state
 * @param {number} node
 */
function changeLook(state, node) {
  const livesOn = state.isRemoved(node) && state.chronicle.nodes.copiesLeft[node] > 0;
  return livesOn ? "copied" : (state.changes.get(node) ?? "");
}

/**
 * @param {Sight} sight
 * @param {number} node
 */
function rowLook({ scene: { state }, heat, selected, marked }, node) {
  const { op, sort } = state.label(node);
  const classes = ["row", changeLook(state, node)];
  if (sort === "block") classes.push("head", heat.lookOfBlock(state, node));
  if (op === "Proj") classes.push("minor");
  if (op === "Call") classes.push("call");
  if (marked.has(node)) classes.push("marked");
  if (node === selected) classes.push("selected");
  return classes.join(" ");
}

/**
 * What stands at the right end of a row.
 * @param {import("./rows.js").RowText} text
 * @param {number} width
 */
function rowEnd({ badge, times }, width) {
  const drawn = [];
  let right = width - 6;
  if (times) {
    drawn.push(svg("text", { class: "times", x: right, y: BASELINE }, times));
    right -= (times.length + 1) * LETTER;
  }
  if (badge) {
    const length = (badge.length + 1) * LETTER;
    drawn.push(svg("rect", { class: "badge", x: right - length, y: 2, width: length, height: ROW - 4, rx: 7 }));
    drawn.push(svg("text", { class: "reason", x: right - length / 2, y: BASELINE - 0.5 }, badge));
  }
  return drawn;
}

/**
 * @param {Sight} sight
 * @param {number} node
 * @param {number} nameLength
 */
function drawRow(sight, node, nameLength) {
  const { state, texts, rows } = sight.scene;
  const text = texts.get(node);
  const rect = rows.get(node);
  if (!text || !rect) return "";
  const place = `translate(${rect.x} ${rect.y})`;
  const row = svg("g", { class: rowLook(sight, node), "data-node": node, transform: place });
  row.append(svg("rect", { class: "back", x: 2, width: rect.width - 4, height: ROW, rx: 3 }));
  const mark = state.marks.get(node);
  if (mark) row.append(svg("rect", { class: `mark ${mark}`, x: 6, y: 4, width: 4, height: ROW - 8, rx: 2 }));
  const name = svg("tspan", {}, text.name.padEnd(nameLength));
  row.append(svg("text", { x: INDENT, y: BASELINE }, name, text.label, svg("tspan", {}, text.operands)));
  row.append(...rowEnd(text, rect.width));
  const symbol = state.symbol(node);
  if (symbol) row.append(svg("title", {}, symbol.title));
  return row;
}

/**
 * The blocks in view, with those of their rows that are.
 * @param {Sight} sight
 * @param {Rect} view
 */
function* drawBlocks(sight, view) {
  for (const [block, box] of sight.scene.boxes) {
    if (!overlap(box, view)) continue;
    const { x, y, width, height, nodes, nameLength, folded } = box;
    const look = sight.scene.state.isRemoved(block) ? "block gone" : "block";
    yield svg("rect", { class: look, "data-node": block, x, y, width, height, rx: 5 });
    const first = Math.max(0, Math.floor((view.y - y) / ROW) - 1);
    const last = Math.ceil((view.y + view.height - y) / ROW);
    for (const node of nodes.slice(first, last)) yield drawRow(sight, node, nameLength);
    if (folded === 0) continue;
    const baseline = y + 2 + nodes.length * ROW + BASELINE;
    yield svg("text", { class: "unfold", x: x + INDENT, y: baseline }, `… ${counted(folded, "constant")}`);
  }
}

/**
 * @param {import("./scene.js").Scene} scene
 * @param {Rect} view
 */
function drawControlEdges(scene, view) {
  let down = "";
  let up = "";
  for (const piece of scene.pieces) {
    if (!overlap(piece, view)) continue;
    if (piece.isLoop) {
      up += piece.path;
    } else {
      down += piece.path;
    }
  }
  return [svg("path", { class: "edge", d: down }), svg("path", { class: "edge loop", d: up })];
}

/**
 * An edge between two rows, which passes both on one side.
 * @param {Rect} from
 * @param {Rect} to
 * @param {number} side 1 for the right and -1 for the left, if one lies above the other.
 */
function dataPath(from, to, side) {
  let leaving = side;
  let entering = side;
  if (to.x > from.x + from.width || from.x > to.x + to.width) {
    leaving = Math.sign(to.x - from.x);
    entering = -leaving;
  }
  const fromX = leaving > 0 ? from.x + from.width : from.x;
  const toX = entering > 0 ? to.x + to.width : to.x;
  const fromY = from.y + ROW / 2;
  const toY = to.y + ROW / 2;
  const reach = Math.min(70, 20 + Math.abs(toY - fromY) / 8);
  const curve = `C${fromX + leaving * reach} ${fromY} ${toX + entering * reach} ${toY} ${toX} ${toY}`;
  return `M${fromX} ${fromY}${curve}m${entering * 6} -4l${entering * -6} 4l${entering * 6} 4`;
}

/**
 * The edges from the selection's operands, and those to its users. A constant's value stands in the row instead.
 * @param {Sight} sight
 */
function drawDataEdges({ scene: { state, rows }, selected }) {
  const operands = state.operands(selected).filter((operand) => !state.isConstant(operand));
  const edges = [
    ...operands.map((operand) => ({ operand, user: selected, side: -1 })),
    ...(rows.has(selected) ? state.users(selected) : []).map((user) => ({ operand: selected, user, side: 1 })),
  ];
  const paths = { data: "", memory: "" };
  for (const { operand, user, side } of edges) {
    const from = rows.get(operand);
    const to = rows.get(user);
    if (from && to) paths[state.label(operand).sort === "memory" ? "memory" : "data"] += dataPath(from, to, side);
  }
  return Object.entries(paths).map(([look, path]) => svg("path", { class: `edge ${look}`, d: path }));
}

/**
 * @param {Element} group
 * @param {Sight} sight
 * @param {import("./camera.js").Camera} camera
 */
export function drawGraph(group, sight, camera) {
  const view = camera.view();
  group.setAttribute("transform", `scale(${camera.zoom}) translate(${-view.x} ${-view.y})`);
  group.classList.toggle("far", !camera.isReadable);
  const edges = drawControlEdges(sight.scene, view);
  if (camera.isReadable) {
    group.replaceChildren(...edges, fragment(drawBlocks(sight, view)), ...drawDataEdges(sight));
  } else {
    const scale = { x: camera.zoom, y: camera.zoom };
    group.replaceChildren(...edges, ...mapBlocks(sight, scale), ...mapMarks(sight, scale, 14));
  }
}
