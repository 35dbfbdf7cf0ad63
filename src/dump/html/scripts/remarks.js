// What passes have said about a function's nodes: why a call is left, what was inlined, what was declined.
import { grouped } from "./numbers.js";
import { NONE } from "./packs.js";

/** @typedef {import("./chronicle.js").Chronicle} Chronicle */
/**
 * @typedef {object} Remark
 * @property {"left" | "inlined" | "declined" | "remark" | "past"} kind `past` is a refusal of a node that went later.
 * @property {number} node `NONE` if the page has no graph of the function.
 * @property {string} pass
 * @property {string} subject
 * @property {string} outcome
 * @property {string} details
 * @property {{file: string, line: number}[]} chain Where the code was written, and each call at which it was inlined.
 */

/**
 * @param {import("./chronicle.js").Note} note
 * @param {Chronicle} chronicle
 * @returns {Remark}
 */
function remarkOf({ node, kind, pass, outcome, details }, chronicle) {
  const { op } = chronicle.lastLabel(node);
  const subject = { Block: "loop", Start: "function" }[op] ?? op;
  const remark = { node, pass, subject, outcome, details, chain: [] };
  if (kind !== "declined") return { ...remark, kind };
  if (chronicle.nodes.ended[node] !== NONE) return { ...remark, kind: "past" };
  return { ...remark, kind: pass === "inline" ? "left" : "declined" };
}

/**
 * The report has the last word on the nodes of the result, even if that was said of their originals. The notes of the
 * chronicle add what was said of all others.
 * @param {Remark[]} findings
 * @param {Chronicle} chronicle
 * @param {boolean} isDeleted The function has no result.
 */
function onNodes(findings, chronicle, isDeleted) {
  const refusals = isDeleted ? [] : findings.filter(({ kind }) => kind === "left" || kind === "declined");
  const onResult = refusals.map((finding) => ({ ...finding, node: chronicle.named(`n${finding.node}`) }));
  const said = new Set(onResult.map(({ node, pass }) => `${node} ${pass}`));
  const notes = chronicle.notes.filter(({ node, pass, kind }) => kind !== "declined" || !said.has(`${node} ${pass}`));
  return [...onResult, ...notes.map((note) => remarkOf(note, chronicle))].map((remark) => {
    if (remark.node === NONE) return remark;
    const { op, symbol } = chronicle.lastLabel(remark.node);
    const unnamed = op === "Call" ? "call" : remark.subject;
    const subject = symbol === NONE ? unnamed : chronicle.brief(chronicle.symbols[symbol]);
    const chain = chronicle.chain(remark.node);
    return { ...remark, subject, chain: chain.length > 0 ? chain : remark.chain };
  });
}

export class Remarks {
  /**
   * @param {Remark[]} findings Those of the report, which has numbers of its own for the nodes.
   * @param {Chronicle | undefined} chronicle
   * @param {boolean} isDeleted
   */
  constructor(findings, chronicle, isDeleted) {
    /** @type {Remark[]} */
    this.all = chronicle
      ? onNodes(findings, chronicle, isDeleted)
      : findings.map((finding) => ({ ...finding, node: NONE }));
    this.byNode = grouped(this.all, (remark) => remark.node);
  }

  /** @param {number} node */
  on(node) {
    return this.byNode.get(node) ?? [];
  }

  /**
   * The reason that stands in a node's row, if a pass has left it alone.
   * @param {number} node
   */
  badgeOf(node) {
    return this.on(node).find(({ kind }) => kind !== "inlined" && kind !== "remark")?.outcome ?? "";
  }
}
