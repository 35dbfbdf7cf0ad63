// The pieces that the overview and the comparison are made of.
import { faint, fillGradually, html } from "./dom.js";
import { href } from "./address.js";
import { baseName } from "./names.js";
import { largest, number } from "./numbers.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./report.js").Row} Row */

/** The rows that a card has before it is asked for more. */
const FEW_RANKS = 8;

/** @param {Child[]} cells */
export function tableRow(cells) {
  return html("tr", {}, ...cells.map((cell) => html("td", {}, cell)));
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function bar(part, whole, look = "") {
  return html("div", { class: `bar ${look}`, style: `width:${(100 * part) / (whole || 1)}%` });
}

/**
 * A table with a title. One without rows is left out of the page.
 * @param {string} title
 * @param {string[]} heads
 * @param {Child[][]} rows
 */
export function card(title, heads, rows, { look = "", few = FEW_RANKS } = {}) {
  if (rows.length === 0) return "";
  const head = html("thead", {}, html("tr", {}, ...heads.map((text) => html("th", {}, text))));
  const body = html("tbody");
  const more = fillGradually(body, rows, few, tableRow);
  return html("section", { class: `card ${look}` }, html("h2", {}, title), html("table", {}, head, body), more);
}

/**
 * A card of counts with bars, the largest first.
 * @param {string} title
 * @param {string[]} heads Of the names and of the counts.
 * @param {import("./numbers.js").Counts} counts
 * @param {{nameOf?: (name: string) => Child, spell?: (count: number) => string}} options
 */
export function ranking(title, [nameHead, countHead], counts, { nameOf = (name) => name, spell = number } = {}) {
  const ranked = largest(counts);
  const rows = ranked.map(({ name, count }) => [nameOf(name), bar(count, ranked[0].count), spell(count)]);
  return card(title, [nameHead, "", countHead], rows);
}

/**
 * A large number with a few words under it.
 * @param {Child} value
 * @param {Child[]} words
 */
export function figure(value, ...words) {
  return html("div", { class: "figure" }, html("b", {}, value), ...words);
}

/**
 * @param {Row} row
 * @param {import("./address.js").Address} within
 */
export function functionLink(row, within = {}) {
  const attributes = { class: "name", title: row.title, href: href({ f: row.key, ...within }) };
  return html("a", attributes, row.short, row.hint && faint(row.hint));
}

/**
 * Where a function is from: its line if that is known, and its input if there are several.
 * @param {Row} row
 * @param {import("./report.js").Report} report
 */
export function originOf(row, report) {
  const source = baseName(row.source);
  if (report.files.length === 1) return source;
  const namesakes = report.rowsByName.get(row.name) ?? [];
  const isAmbiguous = namesakes.some((other) => other !== row && baseName(other.file) === baseName(row.file));
  const input = isAmbiguous ? row.file : baseName(row.file);
  if (source.startsWith(`${input}:`)) return source;
  return source ? `${source} in ${input}` : input;
}
