// The overview: the report as charts and tables. `overview.rs` writes its data.
import { html, number, tableRow } from "./dom.js";
import { FunctionTable } from "./functions.js";

/** @typedef {Record<string, number>} Counts */
/** @typedef {import("./dom.js").Child[]} Cells */
/** @typedef {{name: string, total_ns: number, self_ns: number, parts?: Timer[]}} Timer */
/** @typedef {{name: string, rules: Counts, created: Counts, removed: Counts, counters?: Counts, remarks?: Counts}} Pass */
/** @typedef {{callee: string, reason: string, caller: string, writtenIn: string, position: string, times: number}} HotCall */
/** @typedef {{function: string, header: number, position: string, rounds: number, nodes: number}} HotLoop */
/**
 * @typedef {object} Report
 * @property {{alive: Counts, executed?: Counts}} total
 * @property {Pass[]} passes
 * @property {{name: string, rewrites: number}[]} optimisations
 * @property {{attempted: number, inlined: number, refused: Counts}} inlining
 * @property {Counts} skipped
 * @property {Counts} entities
 * @property {Timer[]} timers
 * @property {import("./functions.js").Row[]} functions
 * @property {HotCall[]} hotCalls
 * @property {HotLoop[]} hotLoops
 * @property {Counts} hotLines
 */

/** The most rows of a ranking. */
const MOST_RANKS = 16;

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((a, b) => a + b, 0);
}

/** @param {Counts} counts */
function total(counts) {
  return sum(Object.values(counts));
}

/** @param {Counts} counts */
function largest(counts) {
  const entries = Object.entries(counts).map(([name, count]) => ({ name, count }));
  return entries.sort((a, b) => b.count - a.count);
}

/** @param {number} ns */
function milliseconds(ns) {
  return (ns / 1e6).toFixed(2);
}

/**
 * @param {number} part
 * @param {number} whole
 */
function bar(part, whole, look = "") {
  return html("div", { class: `bar ${look}`, style: `width:${(100 * part) / (whole || 1)}%` });
}

/**
 * A table with a title. One without rows is left out of the page.
 * @param {string} title
 * @param {string[]} heads
 * @param {Cells[]} rows
 */
function card(title, heads, rows, look = "") {
  if (rows.length === 0) return "";
  const head = html("thead", {}, html("tr", {}, ...heads.map((text) => html("th", {}, text))));
  const table = html("table", {}, head, html("tbody", {}, ...rows.map(tableRow)));
  return html("section", { class: `card ${look}` }, html("h2", {}, title), table);
}

/**
 * @param {string} title
 * @param {string[]} heads
 * @param {Counts} counts
 */
function ranking(title, heads, counts, limit = MOST_RANKS) {
  const top = largest(counts).slice(0, limit);
  const rows = top.map(({ name, count }) => [name, bar(count, top[0].count), number(count)]);
  return card(title, heads, rows);
}

/**
 * Some counts of all passes together.
 * @param {Pass[]} passes
 * @param {"rules" | "counters" | "remarks"} field
 */
function ofPasses(passes, field) {
  /** @type {Counts} */
  const all = Object.create(null);
  for (const pass of passes) {
    for (const [name, count] of Object.entries(pass[field] ?? {})) {
      // Several passes may apply the same rule.
      const key = field === "rules" ? name : `${pass.name}: ${name}`;
      all[key] = (all[key] ?? 0) + count;
    }
  }
  return all;
}

/** @param {Pass} pass */
function growth(pass) {
  return total(pass.created) - total(pass.removed);
}

/** @param {Pass[]} passes */
function nodesPerPass(passes) {
  const steps = [];
  let left = 0;
  for (const pass of passes) {
    left += growth(pass);
    steps.push({ pass, left });
  }
  const most = Math.max(...steps.map((step) => step.left));
  const rows = steps.map(({ pass, left }) => {
    const sign = growth(pass) > 0 ? "+" : "";
    return [pass.name, bar(left, most), number(total(pass.rules)), sign + number(growth(pass)), number(left)];
  });
  return card("Nodes per pass, all its runs together", ["pass", "", "rewrites", "change", "left"], rows);
}

/**
 * The nodes that the first pass, which reads the input, has left.
 * @param {Pass[]} passes
 */
function nodesOfInput(passes) {
  /** @type {Counts} */
  const nodes = Object.create(null);
  for (const [opcode, count] of Object.entries(passes[0]?.created ?? {})) {
    nodes[opcode] = Math.max(0, count - (passes[0].removed[opcode] ?? 0));
  }
  return nodes;
}

/**
 * @param {Counts} before
 * @param {Counts} after
 */
function opcodeMix(before, after) {
  const most = Math.max(...Object.values(before), ...Object.values(after));
  const rows = [];
  for (const { name } of largest({ ...after, ...before }).slice(0, MOST_RANKS)) {
    const was = before[name] ?? 0;
    const is = after[name] ?? 0;
    rows.push([name, html("div", {}, bar(was, most, "before"), bar(is, most)), number(was), number(is)]);
  }
  return card("Opcode mix", ["opcode", "", "before", "after"], rows);
}

/**
 * @param {Timer[]} timers
 * @param {number} whole
 * @returns {Cells[]}
 */
function timerRows(timers, whole, depth = 0) {
  const rows = [];
  for (const timer of timers) {
    const name = "   ".repeat(depth) + timer.name;
    rows.push([name, bar(timer.total_ns, whole), milliseconds(timer.total_ns), milliseconds(timer.self_ns)]);
    rows.push(...timerRows(timer.parts ?? [], whole, depth + 1));
  }
  return rows;
}

/** @param {HotCall[]} calls */
function hotCallTable(calls) {
  const rows = calls.map((call) => {
    const caller = call.writtenIn ? `${call.caller}, from ${call.writtenIn}` : call.caller;
    return [call.callee, call.reason, caller, call.position, number(call.times)];
  });
  return card("Hottest calls that were not inlined", ["callee", "reason", "in", "at", "times"], rows, "wide");
}

/** @param {HotLoop[]} loops */
function hotLoopTable(loops) {
  const rows = loops.map((loop) => [loop.function, `n${loop.header} ${loop.position}`, number(loop.rounds), number(loop.nodes)]);
  return card("Hottest loops", ["in", "at", "rounds", "nodes"], rows);
}

/** @param {Report} report */
function figures(report) {
  const { functions, passes, inlining, timers } = report;
  /** @type {(value: string, text: string) => HTMLElement} */
  const figure = (value, text) => html("div", {}, html("b", {}, value), text);
  const left = functions.filter((row) => !row.flags.includes("deleted"));
  const read = passes.length > 0 ? growth(passes[0]) : 0;
  const all = [
    figure(number(left.length), `functions left of ${number(functions.length)}`),
    figure(`${number(read)} → ${number(total(report.total.alive))}`, "nodes"),
    figure(number(total(ofPasses(passes, "rules"))), "rewrites"),
    figure(number(inlining.inlined), `calls inlined of ${number(inlining.attempted)}`),
    figure(`${milliseconds(sum(timers.map((timer) => timer.total_ns)))} ms`, "in all threads"),
  ];
  if (report.total.executed) all.unshift(figure(number(total(report.total.executed)), "nodes executed"));
  return html("section", { class: "card wide figures" }, ...all);
}

/** @param {Report} report */
export function overview(report) {
  const { passes, timers } = report;
  const kinds = Object.fromEntries(report.optimisations.map((kind) => [kind.name, kind.rewrites]));
  const longest = Math.max(...timers.map((timer) => timer.total_ns));
  return [
    figures(report),
    hotCallTable(report.hotCalls),
    hotLoopTable(report.hotLoops),
    ranking("Hottest lines", ["line", "", "nodes"], report.hotLines),
    ranking("Executed", ["opcode", "", "nodes"], report.total.executed ?? {}),
    nodesPerPass(passes),
    opcodeMix(nodesOfInput(passes), report.total.alive),
    ranking("Top rules", ["rule", "", "fired"], ofPasses(passes, "rules")),
    new FunctionTable(report.functions).element,
    ranking("Counters of passes", ["counter", "", "sum"], ofPasses(passes, "counters"), Infinity),
    ranking("Remarks of passes", ["remark", "", "made"], ofPasses(passes, "remarks"), Infinity),
    ranking("Kinds of optimisation", ["kind", "", "rewrites"], kinds, Infinity),
    ranking("Calls not inlined", ["reason", "", "calls"], report.inlining.refused),
    ranking("Changes to the program", ["change", "", "entities"], report.entities),
    ranking("Functions skipped", ["reason", "", "functions"], report.skipped),
    card("Time", ["phase", "", "total ms", "self ms"], timerRows(timers, longest)),
  ];
}
