// The overview: the report as charts and tables.
import { html, number } from "./dom.js";

/** @typedef {Record<string, number>} Counts */
/** @typedef {{name: string, total_ns: number, self_ns: number, parts?: Timer[]}} Timer */
/** @typedef {{name: string, rules: Counts, created: Counts, removed: Counts}} Pass */
/**
 * @typedef {{name: string, title: string, file: string, flags: string[], history: number | null, nodes: number, created: number,
 *   blocks: number, calls: number, inlinedInto: number, timesInlined: number, ns: number}} Row
 */
/**
 * @typedef {{total: {alive: Counts}, passes: Pass[], timers: Timer[], functions: Row[],
 *   inlining: {attempted: number, inlined: number, refused: Counts}}} Report
 */

/** The most rows of the table of functions. */
const MOST_ROWS = 200;

/** @param {Counts} counts */
const sum = (counts) => Object.values(counts).reduce((a, b) => a + b, 0);
/** @param {Counts} counts */
const largest = (counts) => Object.entries(counts).sort((a, b) => b[1] - a[1]);
/** @param {number} ns */
const ms = (ns) => (ns / 1e6).toFixed(2);
/** @type {(part: number, whole: number, look?: string) => HTMLElement} */
const bar = (part, whole, look = "") => html("div", { class: `bar ${look}`, style: `width:${(100 * part) / (whole || 1)}%` });
/** @param {(Element | string)[]} cells */
const tableRow = (cells) => html("tr", {}, ...cells.map((cell) => html("td", {}, cell)));

/** @type {(title: string, heads: string[], rows: (Element | string)[][]) => HTMLElement} */
function card(title, heads, rows) {
  const head = html("thead", {}, html("tr", {}, ...heads.map((text) => html("th", {}, text))));
  const table = html("table", {}, head, html("tbody", {}, ...rows.map(tableRow)));
  return html("section", { class: "card" }, html("h2", {}, title), rows.length ? table : html("p", { class: "faint" }, "None."));
}

/** @type {(title: string, heads: string[], counts: Counts) => HTMLElement} */
function ranking(title, heads, counts) {
  const top = largest(counts).slice(0, 16);
  return card(title, heads, top.map(([name, count]) => [name, bar(count, top[0][1]), number(count)]));
}

/** @param {Pass[]} passes */
function nodesPerPass(passes) {
  let left = 0;
  const rows = passes.map((pass) => {
    const change = sum(pass.created) - sum(pass.removed);
    left += change;
    return { name: pass.name, change, left };
  });
  const most = Math.max(...rows.map((row) => row.left));
  const cells = rows.map((row) => [row.name, bar(row.left, most), (row.change > 0 ? "+" : "") + number(row.change), number(row.left)]);
  return card("Nodes per pass, all its runs together", ["pass", "", "change", "left"], cells);
}

/** @type {(before: Counts, after: Counts) => HTMLElement} */
function opcodeMix(before, after) {
  const names = largest({ ...after, ...before }).slice(0, 16);
  const most = Math.max(...Object.values(before), ...Object.values(after));
  const rows = names.map(([name]) => {
    const [was, is] = [before[name] ?? 0, after[name] ?? 0];
    return [name, html("div", {}, bar(was, most, "before"), bar(is, most)), number(was), number(is)];
  });
  return card("Opcode mix", ["opcode", "", "before", "after"], rows);
}

/** @type {(timers: Timer[], whole: number, depth?: number) => (Element | string)[][]} */
const timerRows = (timers, whole, depth = 0) =>
  timers.flatMap((timer) => [
    ["   ".repeat(depth) + timer.name, bar(timer.total_ns, whole), ms(timer.total_ns), ms(timer.self_ns)],
    ...timerRows(timer.parts ?? [], whole, depth + 1),
  ]);

/** @param {Row[]} functions */
function functionTable(functions) {
  /** @type {[string, (row: Row) => string | number][]} */
  const columns = [
    ["function", (row) => row.title],
    ["flags", (row) => row.flags.join(", ").replaceAll("_", " ")],
    ["nodes", (row) => row.nodes],
    ["created", (row) => row.created],
    ["blocks", (row) => row.blocks],
    ["calls", (row) => row.calls],
    ["calls inlined", (row) => row.inlinedInto],
    ["times inlined", (row) => row.timesInlined],
    ["µs", (row) => Math.round(row.ns / 1000)],
  ];
  const search = /** @type {HTMLInputElement} */ (html("input", { id: "search", type: "search", placeholder: "Search names and flags" }));
  const [head, body, foot] = [html("tr"), html("tbody", { id: "rows" }), html("p", { class: "faint" })];
  let [column, sign] = [-1, -1];
  const draw = () => {
    const wanted = search.value.toLowerCase();
    const rows = functions.filter((row) => `${row.name} ${row.title} ${row.file} ${row.flags}`.toLowerCase().includes(wanted));
    // Until a column is chosen, the functions that can be opened come first.
    const key = columns[column]?.[1] ?? ((/** @type {Row} */ row) => row.nodes + (row.history === null ? 0 : 1e9));
    rows.sort((a, b) => sign * (Number(key(a) > key(b)) - Number(key(a) < key(b))));
    const cells = (/** @type {Row} */ row) => {
      const name = html(row.history === null ? "span" : "a", { href: `#f=${row.history}`, title: `${row.name} in ${row.file}` }, row.title);
      return tableRow([name, ...columns.slice(1).map(([, cell]) => cell(row).toLocaleString("en"))]);
    };
    body.replaceChildren(...rows.slice(0, MOST_ROWS).map(cells));
    foot.textContent = `${number(Math.min(rows.length, MOST_ROWS))} of ${number(rows.length)}. Linked functions have graphs; --function chooses them.`;
    for (const [index, cell] of [...head.children].entries()) cell.ariaSort = index === column ? (sign > 0 ? "ascending" : "descending") : null;
  };
  columns.forEach(([title], index) => {
    const button = html("button", {}, title);
    button.onclick = () => {
      [column, sign] = [index, index === column ? -sign : index < 2 ? 1 : -1];
      draw();
    };
    head.append(html("th", {}, button));
  });
  search.oninput = draw;
  draw();
  return html("section", { class: "card wide" }, html("h2", {}, "Functions"), search, html("table", {}, html("thead", {}, head), body), foot);
}

/** @param {Report} report */
export function overview({ total, passes, timers, functions, inlining }) {
  /** @type {Counts} */
  const rules = Object.create(null);
  for (const [name, count] of passes.flatMap((pass) => Object.entries(pass.rules))) rules[name] = (rules[name] ?? 0) + count;
  const first = passes[0] ?? { created: {}, removed: {} };
  const before = Object.fromEntries(Object.entries(first.created).map(([name, count]) => [name, Math.max(0, count - (first.removed[name] ?? 0))]));
  const time = timers.reduce((all, timer) => all + timer.total_ns, 0);
  const figures = [
    [number(functions.filter((row) => !row.flags.includes("deleted")).length), `functions left of ${number(functions.length)}`],
    [`${number(sum(first.created) - sum(first.removed))} → ${number(sum(total.alive))}`, "nodes"],
    [number(sum(rules)), "rewrites"],
    [number(inlining.inlined), `calls inlined of ${number(inlining.attempted)}`],
    [`${ms(time)} ms`, "in all threads"],
  ];
  const longest = Math.max(...timers.map((timer) => timer.total_ns));
  return [
    html("section", { class: "card wide figures" }, ...figures.map(([figure, text]) => html("div", {}, html("b", {}, figure), text))),
    nodesPerPass(passes),
    opcodeMix(before, total.alive),
    ranking("Top rules", ["rule", "", "fired"], rules),
    functionTable(functions),
    ranking("Calls not inlined", ["reason", "", "calls"], inlining.refused),
    card("Time", ["phase", "", "total ms", "self ms"], timerRows(timers, longest)),
  ];
}
