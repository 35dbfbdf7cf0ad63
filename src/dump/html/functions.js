// The table of functions, which can be searched and sorted.
import { html, number, tableRow } from "./dom.js";

/**
 * @typedef {object} Row
 * @property {string} name
 * @property {string} title
 * @property {string} file
 * @property {string[]} flags
 * @property {number | null} history
 * @property {number} nodes
 * @property {number} created
 * @property {number} blocks
 * @property {number} calls
 * @property {number} inlinedInto
 * @property {number} timesInlined
 * @property {number} executed
 * @property {number} ns
 */
/** @typedef {{head: string, isText?: boolean, cell: (row: Row) => string | number}} Column */

const MOST_ROWS = 200;

/** @param {Row[]} rows */
function columnsFor(rows) {
  /** @type {Column[]} */
  const columns = [
    { head: "function", isText: true, cell: (row) => row.title },
    { head: "flags", isText: true, cell: (row) => row.flags.join(", ") },
    { head: "nodes", cell: (row) => row.nodes },
    { head: "created", cell: (row) => row.created },
    { head: "blocks", cell: (row) => row.blocks },
    { head: "calls", cell: (row) => row.calls },
    { head: "calls inlined", cell: (row) => row.inlinedInto },
    { head: "times inlined", cell: (row) => row.timesInlined },
    { head: "µs", cell: (row) => Math.round(row.ns / 1000) },
  ];
  if (rows.some((row) => row.executed > 0)) columns.splice(2, 0, { head: "executed", cell: (row) => row.executed });
  return columns;
}

/**
 * Until a column is chosen, the hottest functions come first, then those that can be opened, and then the largest.
 * @param {Row} a
 * @param {Row} b
 */
function byInterest(a, b) {
  return b.executed - a.executed || Number(b.history !== null) - Number(a.history !== null) || b.nodes - a.nodes;
}

export class FunctionTable {
  /** @param {Row[]} rows */
  constructor(rows) {
    this.rows = rows;
    this.columns = columnsFor(rows);
    /** @type {Column | undefined} */
    this.sortedBy = undefined;
    this.isAscending = false;

    const field = { id: "search", type: "search", placeholder: "Search names and flags" };
    this.search = /** @type {HTMLInputElement} */ (html("input", field));
    this.search.oninput = () => this.draw();
    this.heads = this.columns.map((column) => this.headOf(column));
    this.body = html("tbody", { id: "rows" });
    this.foot = html("p", { class: "faint" });
    const table = html("table", {}, html("thead", {}, html("tr", {}, ...this.heads)), this.body);
    this.element = html("section", { class: "card wide" }, html("h2", {}, "Functions"), this.search, table, this.foot);
    this.draw();
  }

  /** @param {Column} column */
  headOf(column) {
    const button = html("button", {}, column.head);
    button.onclick = () => {
      this.isAscending = column === this.sortedBy ? !this.isAscending : Boolean(column.isText);
      this.sortedBy = column;
      this.draw();
    };
    return html("th", {}, button);
  }

  /**
   * @param {Row} a
   * @param {Row} b
   */
  compare(a, b) {
    if (!this.sortedBy) return byInterest(a, b);
    const { cell } = this.sortedBy;
    if (cell(a) === cell(b)) return 0;
    const isLess = cell(a) < cell(b);
    return isLess === this.isAscending ? -1 : 1;
  }

  /** @param {Row} row */
  lineOf(row) {
    const title = `${row.name} in ${row.file}`;
    const name =
      row.history === null ? html("span", { title }, row.title) : html("a", { title, href: `#f=${row.history}` }, row.title);
    const others = this.columns.slice(1).map((column) => column.cell(row).toLocaleString("en"));
    return tableRow([name, ...others]);
  }

  draw() {
    const wanted = this.search.value.toLowerCase();
    const found = this.rows.filter((row) => `${row.name} ${row.title} ${row.file} ${row.flags}`.toLowerCase().includes(wanted));
    found.sort((a, b) => this.compare(a, b));
    const shown = found.slice(0, MOST_ROWS);
    this.body.replaceChildren(...shown.map((row) => this.lineOf(row)));
    const hint = "Linked functions have graphs; --function chooses them.";
    this.foot.textContent = `${number(shown.length)} of ${number(found.length)}. ${hint}`;
    const order = this.isAscending ? "ascending" : "descending";
    for (const [index, head] of this.heads.entries()) {
      head.ariaSort = this.columns[index] === this.sortedBy ? order : null;
    }
  }
}
