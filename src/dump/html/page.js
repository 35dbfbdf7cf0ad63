// The page's controls. The address after `#` holds the function, the pass and the selection, so a link keeps them.
import { byId, embedded, html, number } from "./dom.js";
import { Picture } from "./graph.js";
import { Chronicle } from "./history.js";
import { overview } from "./overview.js";

/** @type {import("./overview.js").Report} */
const report = embedded("report");
/** @type {{index: number, picture: Picture} | undefined} */
let shown;

/** @type {(frame: number, node: number) => string} */
const address = (frame, node) => `#f=${shown?.index}&p=${frame}${node < 0 ? "" : `&n=${node}`}`;

/** @type {(title: string, items: (Element | string)[][]) => HTMLElement[]} */
const section = (title, items) =>
  items.length ? [html("h3", {}, title), html("ul", {}, ...items.slice(0, 60).map((item) => html("li", {}, ...item)))] : [];

/**
 * What the pass did, for as long as nothing is selected.
 * @param {Picture} picture
 */
function describePass({ chronicle, frame, state }) {
  /** @type {Map<string, number[]>} */
  const rules = new Map();
  for (let step = chronicle.frames[frame - 1]?.[1] ?? 0; step < chronicle.frames[frame][1]; step++) {
    const [subject, cause] = [chronicle.subjects[step], chronicle.cause(step)];
    if (subject >= 0) rules.get(cause)?.push(subject) ?? rules.set(cause, [subject]);
  }
  const items = [...rules].sort((a, b) => b[1].length - a[1].length).map(([cause, subjects]) => {
    const href = address(frame, subjects.find((node) => state.shapes.has(node)) ?? subjects[0]);
    return [`${number(subjects.length)} × `, html("a", { href }, cause.replace(/.*\//, ""))];
  });
  const counts = `${number(state.shapes.size - state.removed.size)} nodes: ${number(state.created.size)} created, ${number(state.removed.size)} removed.`;
  return [html("h2", {}, `After ${chronicle.frames[frame][0]}`), counts, ...section("Rewrites", items), html("p", { class: "faint" }, "Select a node to see where it came from.")];
}

/** @param {Picture} picture */
function describeNode(picture) {
  const { chronicle, frame, state, selected } = picture;
  /** @type {(node: number, at?: number) => HTMLElement} */
  const link = (node, at = frame) => html("a", { href: address(at, node) }, `${chronicle.name(node)} ${chronicle.label(node)}`);
  /** @type {(verb: string, step: number, joint?: string, other?: number) => (Element | string)[]} */
  const event = (verb, step, joint = "", other = -1) => [
    `${verb} by `,
    html("a", { href: address(chronicle.frameOf(step), selected) }, chronicle.cause(step)),
    ...(other < 0 ? [] : [joint, link(other, chronicle.frameOf(step))]),
  ];
  const origin = [];
  for (let node = selected; node >= 0 && origin.length < 12; node = chronicle.subjects[chronicle.born[node]]) {
    origin.push(event(node === selected ? "made" : "which was made", chronicle.born[node], " from ", chronicle.subjects[chronicle.born[node]]));
  }
  const replaced = chronicle.heirs.flatMap((heir, node) => (heir === selected ? [event("merged", chronicle.ended[node], " with ", node)] : []));
  const changes = (chronicle.changes.get(selected) ?? []).filter((step) => chronicle.subjects[step] >= 0).map((step) => event("changed", step));
  const declined = chronicle.declined.filter(([node]) => node === selected).map(([, why]) => [`left alone by ${why}`]);
  const [end, heir, source] = [chronicle.ended[selected], chronicle.heirs[selected], chronicle.source(selected)];
  return [
    html("h2", {}, `${chronicle.name(selected)} ${chronicle.label(selected)}`),
    html("span", { class: "faint" }, state.shapes.has(selected) ? "" : "Not in the graph after this pass."),
    ...section("Source", source ? [[source]] : []),
    ...section("Operands", (state.shapes.get(selected) ?? []).slice(2).map((node) => [link(node)])),
    ...section("Users", picture.users(selected).map((node) => [link(node)])),
    ...section("Rewrites behind it", [...origin, ...changes, ...declined, ...replaced]),
    ...section("Its end", end < 0 ? [] : [event(heir < 0 ? "removed" : "replaced", end, " with ", heir)]),
  ];
}

function route() {
  const query = new URLSearchParams(location.hash.slice(1));
  const whole = (/** @type {string} */ key) => Number.parseInt(query.get(key) ?? "-1", 10) || 0;
  const row = report.functions.find((row) => row.history === whole("f"));
  [byId("overview").hidden, byId("function").hidden] = [Boolean(row), !row];
  const files = [...new Set(report.functions.map((row) => row.file))];
  byId("title").textContent = row?.title ?? (files.length > 1 ? `${files.length} files` : (files[0] ?? ""));
  document.title = `${byId("title").textContent} · irscope`;
  if (!row) {
    shown = undefined;
    return;
  }
  if (shown?.index !== row.history) shown = { index: whole("f"), picture: new Picture(new Chronicle(embedded(`history${row.history}`))) };
  const [{ picture }, node] = [shown, whole("n")];
  const { frames, born } = picture.chronicle;
  const isNew = node !== picture.selected;
  picture.selected = node < born.length ? node : -1;
  picture.show(Math.min(Math.max(whole("p"), 0), frames.length - 1));
  if (isNew) picture.reveal();
  picture.draw();
  const item = (/** @type {import("./history.js").Frame} */ [pass, steps], /** @type {number} */ index) => {
    const alive = born.reduce((count, step, life) => count + Number(step < steps && !(picture.chronicle.ended[life] >>> 0 < steps)), 0);
    const link = html("a", { href: address(index, picture.selected) }, pass, html("small", {}, number(alive)));
    link.ariaCurrent = index === picture.frame ? "step" : null;
    return html("li", {}, link);
  };
  byId("passes").replaceChildren(...frames.map(item));
  byId("details").replaceChildren(...(picture.selected < 0 ? describePass(picture) : describeNode(picture)));
}

const canvas = byId("canvas");
let dragged = 0;
canvas.onpointerdown = () => {
  dragged = 0;
};
canvas.onpointermove = (event) => {
  dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
  if (!shown || !event.buttons || dragged < 4) return;
  canvas.setPointerCapture(event.pointerId);
  const { view } = shown.picture;
  [view.x, view.y] = [view.x - event.movementX / view.zoom, view.y - event.movementY / view.zoom];
  shown.picture.draw();
};
canvas.onpointerup = ({ target }) => {
  const node = target instanceof Element ? target.closest("[data-node]")?.getAttribute("data-node") : null;
  if (shown && dragged < 4) location.hash = address(shown.picture.frame, Number(node ?? -1));
};
canvas.onwheel = (event) => {
  event.preventDefault();
  if (!shown) return;
  const [{ view }, box] = [shown.picture, canvas.getBoundingClientRect()];
  const zoom = Math.min(3, Math.max(0.002, view.zoom * Math.exp(-event.deltaY / 400)));
  // The point under the pointer stays there.
  const shift = 1 / view.zoom - 1 / zoom;
  shown.picture.view = { x: view.x + (event.clientX - box.x - box.width / 2) * shift, y: view.y + (event.clientY - box.y - box.height / 2) * shift, zoom };
  shown.picture.draw();
};
byId("find").onkeydown = (event) => {
  event.stopPropagation();
  if (!shown || event.key !== "Enter") return;
  const { chronicle, points, frame, selected } = shown.picture;
  const wanted = /** @type {HTMLInputElement} */ (event.target).value.trim();
  const found = [...points.keys()].filter((node) => chronicle.name(node) === wanted || `${chronicle.label(node)} ${chronicle.source(node)}`.includes(wanted));
  if (found.length) location.hash = address(frame, found[(found.indexOf(selected) + 1) % found.length]);
};
document.onkeydown = ({ key, altKey, ctrlKey, metaKey }) => {
  if (!shown || altKey || ctrlKey || metaKey) return;
  const { picture } = shown;
  const step = Number(key === "ArrowRight" || key === "ArrowDown") - Number(key === "ArrowLeft" || key === "ArrowUp");
  if (key === "0") picture.fit();
  if (step || key === "0" || key === "Escape") {
    history.replaceState(null, "", address(picture.frame + step, key === "Escape" ? -1 : picture.selected));
    route();
  }
};
window.onresize = () => shown?.picture.draw();
window.onhashchange = route;
byId("overview").append(...overview(report));
route();
