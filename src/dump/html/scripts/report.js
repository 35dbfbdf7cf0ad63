// The report of a run. `overview.rs` writes its data.
import { distinctions } from "./names.js";
import { grouped, sum, tally, total } from "./numbers.js";

/** @typedef {import("./numbers.js").Counts} Counts */
/** @typedef {{name: string, total_ns: number, self_ns: number, parts?: Timer[]}} Timer */
/** @typedef {{name: string, rules: Counts, declined: Counts, created: Counts, removed: Counts, counters?: Counts, remarks?: Counts}} Pass */
/** @typedef {{function: number, node: number, callee: string, reason: string, position: string, times: number}} HotCall */
/** @typedef {{function: number, header: number, position: string, rounds: number, nodes: number}} HotLoop */
/** @typedef {{function: number, line: string, nodes: number}} HotLine */
/**
 * @typedef {object} PackedRow
 * @property {string} name
 * @property {string} [title] Left out if it is the name.
 * @property {string} [short] Left out if it is the title.
 * @property {string} [generic] The name that all instances of its generic share. Left out if it is the name.
 * @property {string[]} aliases
 * @property {string} file The input.
 * @property {string} source Where it is defined, as `file:line`.
 * @property {string[]} flags
 * @property {string[]} reasons Why its calls were not inlined, and why passes declined.
 * @property {{pack: number, place: number} | null} graph Where its graph lies on the page.
 * @property {number | null} earlier Its row in the run that the page compares with.
 * @property {number} nodes
 * @property {number} blocks
 * @property {number} calls
 * @property {number} inlinedInto
 * @property {number} timesInlined
 * @property {number} executed
 * @property {number} ns
 */
/**
 * `key` names the function in an address. `hint` tells it from others of the same short name.
 * @typedef {Required<PackedRow> & {number: number, key: string, hint: string, isDeleted: boolean}} Row
 */
/**
 * @typedef {object} PackedReport
 * @property {{alive: Counts, calls: number, executed?: Counts}} total
 * @property {Pass[]} passes
 * @property {{pass: string, before: number, after: number}[]} sizes
 * @property {{name: string, rewrites: number}[]} optimisations
 * @property {{attempted: number, inlined: number, refused: Counts}} inlining
 * @property {Counts} skipped
 * @property {Counts} entities
 * @property {Timer[]} timers
 * @property {Counts} selfTimes
 * @property {PackedRow[]} functions
 * @property {HotCall[]} hotCalls
 * @property {HotLoop[]} hotLoops
 * @property {HotLine[]} hotLines
 */

/** @param {PackedRow[]} packed */
function unpackRows(packed) {
  /** @type {Row[]} */
  const rows = packed.map((row, number) => {
    const title = row.title ?? row.name;
    const isDeleted = row.flags.includes("deleted");
    const names = { title, short: row.short ?? title, generic: row.generic ?? row.name };
    return { ...row, ...names, number, key: row.name, hint: "", isDeleted };
  });
  const hints = distinctions(rows);
  const keys = new Set(rows.map((row) => row.name));
  for (const row of rows) row.hint = hints.get(row.name) ?? "";
  for (const namesakes of grouped(rows, (row) => row.name).values()) {
    for (const [index, row] of namesakes.slice(1).entries()) {
      row.key = `${row.name}~${index + 2}`;
      while (keys.has(row.key)) row.key += "~";
    }
  }
  return rows;
}

export class Report {
  /** @param {PackedReport} data */
  constructor(data) {
    this.data = data;
    this.rows = unpackRows(data.functions);
    this.rowsByName = grouped(this.rows, (row) => row.name);
    this.files = [...new Set(this.rows.map((row) => row.file))];
  }

  /**
   * The function that an address names, by its key or as its author does.
   * @param {string} key
   */
  find(key) {
    return (
      this.rows.find((row) => row.key === key) ??
      this.rows.find((row) => row.title === key || row.short === key || row.aliases.includes(key))
    );
  }

  /**
   * The function that a symbol stands for in an input: the input's own, or else the only one of that name.
   * @param {string} name
   * @param {string} file
   */
  resolve(name, file) {
    const namesakes = this.rowsByName.get(name) ?? [];
    return namesakes.find((row) => row.file === file) ?? (namesakes.length === 1 ? namesakes[0] : undefined);
  }

  /** The nodes of the input by opcode, or nothing if the report did not see it being read. */
  nodesRead() {
    const read = this.data.passes.find((pass) => pass.name === "read");
    if (!read) return undefined;
    const created = Object.entries(read.created);
    return tally(created.map(([opcode, count]) => [opcode, count - (read.removed[opcode] ?? 0)]));
  }

  /** How often each rule fired. Several passes may apply the same one. */
  rules() {
    return tally(this.data.passes.flatMap((pass) => Object.entries(pass.rules)));
  }

  /**
   * Some counts of all passes, by names such as `unroll: too-large`.
   * @param {"declined" | "counters" | "remarks"} field
   */
  ofPasses(field) {
    /** @type {[string, number][]} */
    const entries = [];
    for (const pass of this.data.passes) {
      for (const [name, count] of Object.entries(pass[field] ?? {})) entries.push([`${pass.name}: ${name}`, count]);
    }
    return tally(entries);
  }

  /** The calls that the inliner considered, by outcome. */
  outcomes() {
    const { inlined, refused } = this.data.inlining;
    return inlined > 0 ? { inlined, ...refused } : refused;
  }

  /** The numbers that sum a run up. */
  headline() {
    const { total: all, inlining, timers } = this.data;
    return {
      functions: this.rows.filter((row) => !row.isDeleted).length,
      nodes: total(all.alive),
      calls: all.calls,
      rewrites: total(this.rules()),
      inlined: inlining.inlined,
      executed: total(all.executed ?? {}),
      ns: sum(timers.map((timer) => timer.total_ns)),
    };
  }
}
