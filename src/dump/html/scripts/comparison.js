// The comparison of this run with an earlier one.
import { bar, card, figure, functionLink } from "./cards.js";
import { html } from "./dom.js";
import { FunctionTable, nameColumn } from "./functions.js";
import { milliseconds, most, number, signed, tally } from "./numbers.js";

/** @typedef {import("./report.js").Report} Report */
/** @typedef {import("./report.js").Row} Row */
/** @typedef {import("./numbers.js").Counts} Counts */
/** @typedef {"executed" | "nodes" | "calls"} Measure */
/**
 * @typedef {object} Chart
 * @property {string} title
 * @property {string} head
 * @property {(report: Report) => Counts} countsOf
 * @property {boolean} [isCost]
 * @property {(count: number) => string} [spell]
 */

/** @type {Chart[]} */
const LEADING_CHARTS = [
  { title: "Inlining", head: "outcome", countsOf: (report) => report.outcomes() },
  { title: "Time", head: "self ms", countsOf: (report) => report.data.selfTimes, isCost: true, spell: milliseconds },
];
/** @type {Chart} */
const EXECUTED_CHART = {
  title: "Executed",
  head: "opcode",
  countsOf: (report) => report.data.total.executed ?? {},
  isCost: true,
};
/** @type {Chart[]} */
const OTHER_CHARTS = [
  { title: "Nodes left", head: "opcode", countsOf: (report) => report.data.total.alive, isCost: true },
  { title: "Rules", head: "rule", countsOf: (report) => report.rules() },
  { title: "What passes declined", head: "reason", countsOf: (report) => report.ofPasses("declined") },
  { title: "Counters of passes", head: "counter", countsOf: (report) => report.ofPasses("counters") },
];

/** @param {number} change */
export function changeOf(change, spell = number) {
  const looks = ["less", "", "more"];
  return html("span", { class: `change ${looks[Math.sign(change) + 1]}` }, signed(change, spell));
}

/**
 * The names whose counts differ, the largest difference first.
 * @param {Counts} before
 * @param {Counts} after
 */
export function differences(before, after) {
  const was = tally(Object.entries(before));
  const is = tally(Object.entries(after));
  const all = Object.keys({ ...was, ...is }).map((name) => {
    return { name, was: was[name] ?? 0, is: is[name] ?? 0, change: (is[name] ?? 0) - (was[name] ?? 0) };
  });
  return all.filter(({ change }) => change !== 0).sort((a, b) => Math.abs(b.change) - Math.abs(a.change));
}

/**
 * The counts that differ between two runs. It is bad if a cost grows; other counts only tell what happened.
 * @param {Report} before
 * @param {Report} after
 * @param {Chart} chart
 */
function differenceCard(before, after, { title, head, countsOf, isCost, spell = number }) {
  const found = differences(countsOf(before), countsOf(after));
  const widest = most(found.map(({ change }) => Math.abs(change)));
  const rows = found.map(({ name, was, is, change }) => {
    const look = change > 0 ? "more" : "less";
    return [name, bar(Math.abs(change), widest, look), spell(was), spell(is), changeOf(change, spell)];
  });
  return card(title, [head, "", "before", "after", "change"], rows, {
    look: isCost ? "differences" : "differences neutral",
  });
}

/**
 * @param {string} words
 * @param {number} was
 * @param {number} is
 */
function changedFigure(words, was, is, spell = number) {
  const percent = was === 0 ? "" : changeOf((100 * (is - was)) / was, (part) => `${part.toFixed(1)}%`);
  return figure(spell(is), words, html("div", {}, percent, ` from ${spell(was)}`));
}

/**
 * A deleted function has no nodes or calls, like one that a run does not have.
 * @param {Row | undefined} row
 * @param {Measure} measure
 */
export function measured(row, measure) {
  return !row || (row.isDeleted && measure !== "executed") ? 0 : row[measure];
}

/**
 * The functions that differ in some measure, with those that only one run has.
 * @param {Report} before
 * @param {Report} after
 * @param {Measure[]} measures
 */
function changedFunctions(before, after, measures) {
  /** @type {Map<Row, {was?: Row, is?: Row}>} */
  const pairs = new Map(before.rows.map((row) => [row, { was: row }]));
  for (const row of after.rows) {
    const was = row.earlier === null ? undefined : before.rows[row.earlier];
    if (was) pairs.delete(was);
    pairs.set(row, { was, is: row });
  }
  /** @type {(row: Row, measure: Measure) => number} */
  const change = (row, measure) => measured(pairs.get(row)?.is, measure) - measured(pairs.get(row)?.was, measure);
  /** @type {(row: Row) => Element} */
  const linkOf = (row) =>
    pairs.get(row)?.is ? functionLink(row) : html("span", { class: "name" }, row.short + row.hint);

  const columns = [nameColumn((row) => (pairs.get(row)?.is ? after : before), linkOf)];
  for (const measure of measures) {
    columns.push({ head: measure, value: (row) => measured(pairs.get(row)?.is, measure) });
    columns.push({
      head: "change",
      value: (row) => change(row, measure),
      cell: (row) => changeOf(change(row, measure)),
    });
  }
  const rows = [...pairs.keys()].filter((row) => measures.some((measure) => change(row, measure) !== 0));
  rows.sort((a, b) => Math.abs(change(b, measures[0])) - Math.abs(change(a, measures[0])));
  return new FunctionTable("Functions that differ", rows, columns).element;
}

/**
 * @param {Report} before
 * @param {Report} after
 */
export function comparison(before, after) {
  const was = before.headline();
  const is = after.headline();
  const bothRan = was.executed > 0 && is.executed > 0;
  const figures = [
    bothRan ? changedFigure("nodes executed", was.executed, is.executed) : "",
    changedFigure("functions left", was.functions, is.functions),
    changedFigure("nodes left", was.nodes, is.nodes),
    changedFigure("calls left", was.calls, is.calls),
    html("div", { class: "neutral" }, changedFigure("rewrites", was.rewrites, is.rewrites)),
    changedFigure("ms in all threads", was.ns, is.ns, milliseconds),
  ];
  /** @param {Chart} chart */
  const cardOf = (chart) => differenceCard(before, after, chart);
  const table = changedFunctions(before, after, bothRan ? ["executed", "nodes", "calls"] : ["nodes", "calls"]);
  const beside = LEADING_CHARTS.map(cardOf);
  const others = (bothRan ? [EXECUTED_CHART, ...OTHER_CHARTS] : OTHER_CHARTS).map(cardOf);
  return [
    html("section", { class: "figures" }, ...figures),
    html("div", { class: "lead" }, table, html("div", { class: "beside" }, ...beside)),
    html("div", { class: "cards" }, ...others),
  ];
}
