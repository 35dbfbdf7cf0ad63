// All that the page has on one function. It is unpacked when the function is opened. `facts.rs` writes the facts.
import { Chronicle } from "./chronicle.js";
import { Heat } from "./heat.js";
import { FUNCTIONS_IN_PACK, unpacked } from "./packs.js";
import { Remarks } from "./remarks.js";

/** @typedef {import("./numbers.js").Counts} Counts */
/**
 * @typedef {object} Facts
 * @property {import("./remarks.js").Remark[]} findings
 * @property {{id: number, executed: number}[]} blocks Those that ran.
 * @property {Record<string, number>} sources The number of each file whose text is on the page.
 * @property {Record<"before" | "after", {alive: Counts, outcomes: Counts}> | null} comparison
 */

export class Dossier {
  /**
   * @param {import("./report.js").Report} report
   * @param {import("./report.js").Row} row
   * @param {Facts} facts
   * @param {Chronicle | undefined} chronicle
   */
  constructor(report, row, facts, chronicle) {
    this.report = report;
    this.row = row;
    this.facts = facts;
    this.chronicle = chronicle;
    this.remarks = new Remarks(facts.findings, chronicle, row.isDeleted);
    this.heat = new Heat(facts.blocks, chronicle);
  }

  /**
   * The row of a function that this one names, if the report has one.
   * @param {import("./names.js").Named} symbol
   */
  rowOf(symbol) {
    return this.report.resolve(symbol.name, this.row.file);
  }
}

/**
 * @param {import("./report.js").Report} report
 * @param {import("./report.js").Row} row
 */
export async function openDossier(report, row) {
  const someFacts = await unpacked(`facts${Math.floor(row.number / FUNCTIONS_IN_PACK)}`);
  const facts = someFacts[row.number % FUNCTIONS_IN_PACK];
  if (!row.graph) return new Dossier(report, row, facts, undefined);
  const someGraphs = await unpacked(`graphs${row.graph.pack}`);
  const chronicle = new Chronicle(someGraphs[row.graph.place]);
  return new Dossier(report, row, facts, chronicle);
}
