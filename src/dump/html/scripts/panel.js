// The pieces that the panel beside the graph is made of.
import { href } from "./address.js";
import { functionLink } from "./cards.js";
import { faint, fillGradually, html } from "./dom.js";
import { baseName } from "./names.js";
import { number } from "./numbers.js";
import { NONE } from "./packs.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./remarks.js").Remark} Remark */

const FEW_ITEMS = 12;

/**
 * A list under its title and its count, or nothing if it is empty. A long one gives its other items on request.
 * @template T
 * @param {string} title
 * @param {T[]} items
 * @param {(item: T) => Child[]} partsOf
 */
export function section(title, items, partsOf) {
  if (items.length === 0) return "";
  const list = html("ul");
  const more = fillGradually(list, items, FEW_ITEMS, (item) => html("li", {}, ...partsOf(item)));
  const count = items.length > 1 ? html("small", {}, number(items.length)) : "";
  return html("section", { "aria-label": title }, html("h3", {}, title, count), list, more);
}

/**
 * The outcome of a remark, in the colour of its kind.
 * @param {Remark} remark
 */
export function outcomeChip({ kind, outcome }) {
  return html("span", { class: `chip ${kind}` }, outcome);
}

/**
 * A remark in a list.
 * @param {Remark} remark
 * @param {Child} subject
 */
export function remarkItem(remark, subject) {
  const place = remark.chain.at(-1);
  const where = place?.line ? ` ${baseName(place.file)}:${place.line}` : "";
  const details = remark.details ? html("div", { class: "faint" }, remark.details) : "";
  const by = remark.kind === "declined" || remark.kind === "remark" ? ` ${remark.pass}: ` : " ";
  return [subject, by, outcomeChip(remark), faint(where), details];
}

/** Makes links from one frame of a function. */
export class Links {
  /**
   * @param {import("./dossier.js").Dossier} dossier
   * @param {import("./state.js").State} state
   * @param {string} query
   */
  constructor(dossier, state, query) {
    this.dossier = dossier;
    this.state = state;
    this.query = query;
  }

  /**
   * @param {number} frame
   * @param {number} node
   * @returns {import("./address.js").Address}
   */
  address(frame, node, query = this.query) {
    const { chronicle } = this.state;
    const p = frame === chronicle.result ? "" : String(frame);
    return { f: this.dossier.row.key, p, n: node === NONE ? "" : chronicle.name(node), q: query };
  }

  /**
   * Selects a node, in the nearest frame that has it.
   * @param {number} node
   */
  toNode(node, text = this.state.describe(node), frame = this.state.frame) {
    const { chronicle } = this.state;
    const target = href(this.address(chronicle.frameWith(node, frame), node));
    return html("a", { href: target, class: "node" }, faint(`${chronicle.name(node)} `), text);
  }

  /**
   * Goes to the pass of a step, and selects a node there.
   * @param {number} step
   * @param {number} node
   */
  toStep(step, node) {
    const { chronicle } = this.state;
    return html("a", { href: href(this.address(chronicle.frameOf(step), node)) }, chronicle.cause(step));
  }

  /**
   * Marks the nodes that meet a query.
   * @param {string} query
   * @param {Child[]} children
   */
  toQuery(query, ...children) {
    return html("a", { href: href(this.address(this.state.frame, NONE, query)) }, ...children);
  }

  /**
   * Opens another function, if the report has it.
   * @param {import("./names.js").Named} symbol
   * @param {import("./address.js").Address} within
   */
  toFunction(symbol, within = {}) {
    const row = this.dossier.rowOf(symbol);
    return row ? functionLink(row, row.graph === null ? {} : within) : this.state.chronicle.brief(symbol);
  }
}
