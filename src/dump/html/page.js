// The page's controls. The address after `#` holds the function, the pass and the selection, so a link keeps them.
import { Panel } from "./details.js";
import { byId, embedded, html, number } from "./dom.js";
import { draw } from "./graph.js";
import { Chronicle, NONE } from "./history.js";
import { overview } from "./overview.js";
import { Picture } from "./picture.js";

/** A pointer that moves fewer pixels than this while it is pressed clicks, and does not drag. */
const DRAG = 4;
/** @type {Record<string, number>} */
const FRAME_KEYS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

/** @type {import("./overview.js").Report} */
const report = embedded("report");
const canvas = byId("canvas");
/**
 * The function on the screen, and the number of its history.
 * @type {{history: number, picture: Picture} | undefined}
 */
let shown;
/** The pixels that the pointer has moved since it was pressed. */
let dragged = 0;

/**
 * @param {number} frame
 * @param {number} node
 */
function address(frame, node) {
  const selection = node === NONE ? "" : `&n=${node}`;
  return `#f=${shown?.history}&p=${frame}${selection}`;
}

/**
 * A number of the address.
 * @param {string} key
 */
function parameter(key) {
  const text = new URLSearchParams(location.hash.slice(1)).get(key);
  const value = Number.parseInt(text ?? "", 10);
  return value >= 0 ? value : NONE;
}

/** @param {string} title */
function setTitle(title) {
  byId("title").textContent = title;
  document.title = `${title} · irscope`;
}

/** @param {Picture} picture */
function listPasses(picture) {
  const items = picture.chronicle.frames.map((frame, index) => {
    const size = html("small", {}, number(picture.chronicle.sizeAfter(frame)));
    const link = html("a", { href: address(index, picture.selected) }, frame.pass, size);
    link.ariaCurrent = index === picture.frame ? "step" : null;
    return html("li", {}, link);
  });
  byId("passes").replaceChildren(...items);
}

/** @param {number} history */
function showFunction(history) {
  if (shown?.history !== history) {
    shown = { history, picture: new Picture(new Chronicle(embedded(`history${history}`))) };
  }
  const { picture } = shown;
  const { frames, nodes } = picture.chronicle;
  const node = parameter("n") < nodes.born.length ? parameter("n") : NONE;
  const isNewSelection = node !== picture.selected;
  picture.selected = node;
  picture.show(Math.min(Math.max(parameter("p"), 0), frames.length - 1));
  if (isNewSelection) picture.reveal();
  draw(picture);
  listPasses(picture);
  byId("details").replaceChildren(...new Panel(picture, address).content());
}

/** Shows what the address says. */
function route() {
  const wanted = parameter("f");
  const row = report.functions.find((row) => row.history === wanted);
  byId("overview").hidden = Boolean(row);
  byId("function").hidden = !row;
  if (row) {
    setTitle(row.title);
    showFunction(wanted);
  } else {
    const files = [...new Set(report.functions.map((row) => row.file))];
    setTitle(files.length > 1 ? `${files.length} files` : (files[0] ?? ""));
    shown = undefined;
  }
}

/** @param {PointerEvent} event */
function pan(event) {
  dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
  if (!shown || !event.buttons || dragged < DRAG) return;
  canvas.setPointerCapture(event.pointerId);
  const { view } = shown.picture;
  view.x -= event.movementX / view.zoom;
  view.y -= event.movementY / view.zoom;
  draw(shown.picture);
}

/** @param {PointerEvent} event */
function select({ target }) {
  if (!shown || dragged >= DRAG || !(target instanceof Element)) return;
  const node = target.closest("[data-node]")?.getAttribute("data-node") ?? NONE;
  location.hash = address(shown.picture.frame, Number(node));
}

/** @param {WheelEvent} event */
function zoom(event) {
  event.preventDefault();
  if (!shown) return;
  const { view } = shown.picture;
  const before = view.zoom;
  view.zoom = Math.min(3, Math.max(0.002, before * Math.exp(-event.deltaY / 400)));
  // The point under the pointer stays there.
  const box = canvas.getBoundingClientRect();
  const shift = 1 / before - 1 / view.zoom;
  view.x += (event.clientX - box.x - box.width / 2) * shift;
  view.y += (event.clientY - box.y - box.height / 2) * shift;
  draw(shown.picture);
}

/**
 * Selects the next node that matches the search field.
 * @param {KeyboardEvent} event
 */
function findNext(event) {
  event.stopPropagation();
  if (!shown || event.key !== "Enter") return;
  const { chronicle, points, frame, selected } = shown.picture;
  const wanted = /** @type {HTMLInputElement} */ (event.target).value.trim();
  const found = [...points.keys()].filter((node) => {
    return chronicle.name(node) === wanted || `${chronicle.label(node)} ${chronicle.source(node)}`.includes(wanted);
  });
  if (found.length === 0) return;
  const next = (found.indexOf(selected) + 1) % found.length;
  location.hash = address(frame, found[next]);
}

/** @param {KeyboardEvent} event */
function press({ key, altKey, ctrlKey, metaKey }) {
  if (!shown || altKey || ctrlKey || metaKey) return;
  const { picture } = shown;
  if (key === "0") {
    picture.fit();
  } else if (key === "Escape") {
    history.replaceState(null, "", address(picture.frame, NONE));
  } else if (key in FRAME_KEYS) {
    history.replaceState(null, "", address(picture.frame + FRAME_KEYS[key], picture.selected));
  } else {
    return;
  }
  route();
}

canvas.onpointerdown = () => {
  dragged = 0;
};
canvas.onpointermove = pan;
canvas.onpointerup = select;
canvas.onwheel = zoom;
byId("find").onkeydown = findNext;
document.onkeydown = press;
window.onresize = () => {
  if (shown) draw(shown.picture);
};
window.onhashchange = route;
byId("overview").append(...overview(report));
route();
