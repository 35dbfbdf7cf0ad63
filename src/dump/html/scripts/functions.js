// A table of functions, which can be searched and sorted.
import { functionLink, originOf, tableRow } from "./cards.js";
import { faint, fillGradually, html } from "./dom.js";
import { isFileNamed } from "./names.js";
import { number } from "./numbers.js";

/** @typedef {import("./report.js").Row} Row */
/**
 * @typedef {object} Column
 * @property {string} head
 * @property {(row: Row) => string | number} value What it sorts by.
 * @property {(row: Row) => import("./dom.js").Child} [cell] What it shows, if that is not just the number.
 */

const FEW_FUNCTIONS = 100;

/** @param {string} text */
function spaced(text) {
  return text.toLowerCase().replace(/[_\-\s]+/g, " ");
}

/**
 * Only a text with a dot or a slash is taken for a file, since `main` may well be a part of every path.
 * @param {Row} row
 * @param {string} wanted In lower case.
 */
function isWanted(row, wanted) {
  if ([row.title, row.short, row.generic, ...row.aliases].some((name) => name.toLowerCase().includes(wanted)))
    return true;
  if (row.name.toLowerCase() === wanted) return true;
  if ([...row.flags, ...row.reasons].some((word) => spaced(word) === spaced(wanted))) return true;
  if (/:\d+$/.test(wanted)) return isFileNamed(row.source, wanted);
  return /[./]/.test(wanted) && `${row.file} ${row.source}`.toLowerCase().includes(wanted);
}

/**
 * The first column: the name, and under it what else tells the function from others.
 * @param {(row: Row) => import("./report.js").Report} reportOf
 * @param {(row: Row) => Element} linkOf
 * @returns {Column}
 */
export function nameColumn(reportOf, linkOf = functionLink) {
  /** @param {Row} row */
  const cell = (row) => {
    const flags = row.flags.map((flag) => html("span", { class: "chip" }, flag));
    const line = html("div", { class: "named" }, linkOf(row), faint(originOf(row, reportOf(row))), ...flags);
    const full = row.title === row.short ? "" : html("div", { class: "full", title: row.title }, row.title);
    return html("div", { class: row.isDeleted ? "deleted" : "" }, line, full);
  };
  return { head: "function", value: (row) => row.short + row.hint, cell };
}

export class FunctionTable {
  /**
   * @param {string} title
   * @param {Row[]} rows In the order that they have until a column is chosen.
   * @param {Column[]} columns
   */
  constructor(title, rows, columns) {
    this.rows = rows;
    this.columns = columns;
    /** @type {Column | undefined} */
    this.sortedBy = undefined;
    this.isAscending = false;

    const field = { type: "search", placeholder: "Name, flag, reason or file", "aria-label": "Search the functions" };
    this.search = /** @type {HTMLInputElement} */ (html("input", field));
    this.search.oninput = () => this.draw();
    this.status = html("output", { class: "faint" });
    this.heads = columns.map((column) => this.headOf(column));
    this.body = html("tbody");
    this.table = html("table", {}, html("thead", {}, html("tr", {}, ...this.heads)), this.body);
    this.scroller = html("div", { class: "scroller" });
    const top = html("div", { class: "top" }, html("h2", {}, title), this.status, this.search);
    this.element = html("section", { class: "card functions" }, top, this.scroller);
    this.draw();
  }

  /** @param {string} text */
  searchFor(text) {
    this.search.value = text;
    this.draw();
    this.element.scrollIntoView({ block: "nearest" });
  }

  /** @param {Column} column */
  headOf(column) {
    const button = html("button", { type: "button" }, column.head);
    button.onclick = () => {
      this.isAscending = column === this.sortedBy ? !this.isAscending : column === this.columns[0];
      this.sortedBy = column;
      this.draw();
    };
    return html("th", {}, button);
  }

  found() {
    const wanted = this.search.value.trim().toLowerCase();
    const rows = this.rows.filter((row) => isWanted(row, wanted));
    if (!this.sortedBy) {
      /** @param {Row} row */
      const isExact = (row) => Number(row.short.toLowerCase() === wanted);
      return rows.sort((a, b) => isExact(b) - isExact(a));
    }
    const { value } = this.sortedBy;
    return rows.sort((a, b) => {
      if (value(a) === value(b)) return 0;
      const isLess = value(a) < value(b);
      return isLess === this.isAscending ? -1 : 1;
    });
  }

  /** @param {Row} row */
  lineOf(row) {
    return tableRow(this.columns.map(({ value, cell }) => (cell ? cell(row) : number(Number(value(row))))));
  }

  draw() {
    const found = this.found();
    const more = fillGradually(this.body, found, FEW_FUNCTIONS, (row) => this.lineOf(row));
    // The table stays in place, or the button that sorted it would lose the focus.
    if (!this.table.parentNode) this.scroller.append(this.table);
    this.table.nextSibling?.remove();
    this.table.after(more);
    this.scroller.scrollTop = 0;
    this.status.textContent = found.length === 0 ? "none" : `${number(found.length)} of ${number(this.rows.length)}`;
    const order = this.isAscending ? "ascending" : "descending";
    for (const [index, head] of this.heads.entries()) {
      head.ariaSort = this.columns[index] === this.sortedBy ? order : null;
    }
  }
}
