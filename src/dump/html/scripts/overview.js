// The overview: the report as charts and tables.
import { bar, card, figure, functionLink, ranking } from "./cards.js";
import { faint, html } from "./dom.js";
import { FunctionTable, nameColumn } from "./functions.js";
import { baseName } from "./names.js";
import { grouped, largest, milliseconds, most, number, signed, sum, tally, total } from "./numbers.js";

/** @typedef {import("./report.js").Report} Report */
/** @typedef {import("./dom.js").Child} Child */

/** @param {Report} report */
function figures(report) {
  const { functions, nodes, rewrites, inlined, executed, ns } = report.headline();
  const read = report.nodesRead();
  return html(
    "section",
    { class: "figures" },
    executed > 0 ? figure(number(executed), "nodes executed") : "",
    figure(number(functions), `functions left of ${number(report.rows.length)}`),
    figure(number(nodes), read ? `nodes left of ${number(total(read))}` : "nodes"),
    figure(number(rewrites), "rewrites"),
    figure(number(inlined), `calls inlined of ${number(report.data.inlining.attempted)}`),
    figure(`${milliseconds(ns)} ms`, "in all threads"),
  );
}

/**
 * The hottest functions come first, then those that are left, and then the largest.
 * @param {Report} report
 */
function functionTable(report) {
  /** @type {import("./functions.js").Column[]} */
  const columns = [
    nameColumn(() => report),
    { head: "nodes", value: (row) => row.nodes },
    { head: "blocks", value: (row) => row.blocks },
    { head: "calls", value: (row) => row.calls },
    { head: "calls inlined", value: (row) => row.inlinedInto },
    { head: "times inlined", value: (row) => row.timesInlined },
    { head: "µs", value: (row) => Math.round(row.ns / 1000) },
  ];
  if (report.data.total.executed) columns.splice(1, 0, { head: "executed", value: (row) => row.executed });
  const rows = report.rows.toSorted((a, b) => {
    return b.executed - a.executed || Number(a.isDeleted) - Number(b.isDeleted) || b.nodes - a.nodes;
  });
  return new FunctionTable("Functions", rows, columns);
}

/**
 * @param {FunctionTable} table
 * @param {string} text
 * @param {string} wanted What a click on it searches the table for.
 */
function searchButton(table, text, wanted = text) {
  const button = html("button", { class: "link", type: "button", title: "List the functions" }, text);
  button.onclick = () => table.searchFor(wanted);
  return button;
}

/**
 * The generics and templates of which several instances are left, the largest first.
 * @param {FunctionTable} table
 */
function generics(table) {
  const left = table.rows.filter((row) => !row.isDeleted);
  const groups = [...grouped(left, (row) => row.generic)].map(([name, rows]) => {
    return { name, instances: new Set(rows.map((row) => row.name)).size, nodes: sum(rows.map((row) => row.nodes)) };
  });
  const ranked = groups.filter(({ instances }) => instances > 1).sort((a, b) => b.nodes - a.nodes);
  const rows = ranked.map(({ name, instances, nodes }) => [
    searchButton(table, name),
    number(instances),
    number(nodes),
  ]);
  return card("Generics", ["name", "instances", "nodes"], rows);
}

/**
 * A reason, which lists the functions that have it when it is clicked.
 * @param {FunctionTable} table
 * @param {string} text The reason, perhaps after its pass.
 */
function reasonButton(table, text) {
  const reason = text.split(": ").at(-1) ?? text;
  if (!table.rows.some((row) => row.reasons.includes(reason))) return text;
  return searchButton(table, text, reason);
}

/**
 * Passes over functions take turns on each function. So the whole program has a size only when it has been read, around
 * each pass over all of it, and in the end.
 * @param {Report} report
 */
function programSizes(report) {
  const read = report.nodesRead();
  const sizes = read ? [{ when: "as read", nodes: total(read) }] : [];
  for (const { pass, before, after } of report.data.sizes) {
    if (before === after) continue;
    if (before !== sizes.at(-1)?.nodes) sizes.push({ when: `before ${pass}`, nodes: before });
    sizes.push({ when: `after ${pass}`, nodes: after });
  }
  sizes.push({ when: "in the end", nodes: report.headline().nodes });
  const peak = most(sizes.map((size) => size.nodes));
  const rows = sizes.map(({ when, nodes }) => [when, bar(nodes, peak), number(nodes)]);
  return card("Nodes of the program", ["when", "", "left"], rows, { few: Infinity });
}

/** @param {Report} report */
function nodesPerPass(report) {
  const passes = report.data.passes.filter((pass) => pass.name !== "read");
  const changes = passes.map((pass) => ({ pass, change: total(pass.created) - total(pass.removed) }));
  const widest = most(changes.map(({ change }) => Math.abs(change)));
  const rows = changes.map(({ pass, change }) => {
    const look = change > 0 ? "more" : "less";
    return [pass.name, bar(Math.abs(change), widest, look), number(total(pass.rules)), signed(change)];
  });
  return card("Nodes per pass, all its runs together", ["pass", "", "rewrites", "change"], rows, { few: 20 });
}

/** @param {Report} report */
function opcodeMix(report) {
  const before = report.nodesRead() ?? tally([]);
  const after = tally(Object.entries(report.data.total.alive));
  const widest = most([...Object.values(before), ...Object.values(after)]);
  const rows = largest({ ...after, ...before }).map(({ name }) => {
    const was = before[name] ?? 0;
    const is = after[name] ?? 0;
    return [name, html("div", {}, bar(was, widest, "before"), bar(is, widest)), number(was), number(is)];
  });
  return card("Opcode mix", ["opcode", "", "read", "left"], rows);
}

/**
 * @param {import("./report.js").Timer[]} timers
 * @param {number} whole
 * @returns {Child[][]}
 */
function timerRows(timers, whole, depth = 0) {
  const rows = [];
  for (const timer of timers.toSorted((a, b) => b.total_ns - a.total_ns)) {
    const name = html("span", { style: `padding-left:${depth}em` }, timer.name);
    rows.push([name, bar(timer.total_ns, whole), milliseconds(timer.total_ns), milliseconds(timer.self_ns)]);
    rows.push(...timerRows(timer.parts ?? [], whole, depth + 1));
  }
  return rows;
}

/**
 * What a profile says. Each row leads to its place in a function.
 * @param {Report} report
 */
function hotCards({ data, rows }) {
  /** @type {(row: number, position: string, within: import("./address.js").Address) => Child} */
  const site = (row, position, within) => {
    return html("div", { class: "named" }, functionLink(rows[row], within), faint(baseName(position)));
  };
  const calls = data.hotCalls.map((call) => {
    const callee = html("div", {}, `${call.callee} `, html("span", { class: "chip left" }, call.reason));
    return [html("div", {}, callee, site(call.function, call.position, { n: `n${call.node}` })), number(call.times)];
  });
  const loops = data.hotLoops.map((loop) => {
    return [site(loop.function, loop.position, { n: `n${loop.header}` }), number(loop.rounds), number(loop.nodes)];
  });
  const lines = data.hotLines.map((hot) => [site(hot.function, hot.line, { q: `"${hot.line}"` }), number(hot.nodes)]);
  return [
    card("Hottest calls that were not inlined", ["call", "times"], calls, { few: 5 }),
    card("Hottest loops", ["loop", "rounds", "nodes"], loops),
    card("Hottest lines", ["line", "nodes"], lines),
    ranking("Executed", ["opcode", "nodes"], data.total.executed ?? {}),
  ];
}

/** @param {Report} report */
export function overview(report) {
  const { optimisations, entities, skipped, selfTimes, timers } = report.data;
  const table = functionTable(report);
  /** @param {string} text */
  const nameOf = (text) => reasonButton(table, text);
  const inlining = ranking("Inlining", ["outcome", "calls"], report.outcomes(), { nameOf });
  const time = ranking("Time", ["phase", "self ms"], selfTimes, { spell: milliseconds });
  const phases = timerRows(timers, most(timers.map((timer) => timer.total_ns)));
  const others = [
    ...hotCards(report),
    programSizes(report),
    nodesPerPass(report),
    ranking("What passes declined", ["reason", "times"], report.ofPasses("declined"), { nameOf }),
    ranking("Rules", ["rule", "fired"], report.rules()),
    opcodeMix(report),
    generics(table),
    ranking("Kinds of optimisation", ["kind", "rewrites"], tally(optimisations.map((it) => [it.name, it.rewrites]))),
    ranking("Counters of passes", ["counter", "sum"], report.ofPasses("counters")),
    ranking("Remarks of passes", ["remark", "made"], report.ofPasses("remarks")),
    ranking("Changes to the program", ["change", "entities"], entities),
    ranking("Functions skipped", ["reason", "functions"], skipped),
    card("Phases", ["phase", "", "total ms", "self ms"], phases, { few: 12 }),
  ];
  return [
    figures(report),
    html("div", { class: "lead" }, table.element, html("div", { class: "beside" }, inlining, time)),
    html("div", { class: "cards" }, ...others),
  ];
}
