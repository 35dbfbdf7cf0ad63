// The source code beside the graph, with the remarks and the heat of each line.
import { faint, fragment, html } from "./dom.js";
import { excerptsOf, linesOf } from "./excerpts.js";
import { heatLook } from "./heat.js";
import { baseName, isFileNamed, shortened } from "./names.js";
import { grouped, most, number, roughly } from "./numbers.js";
import { lineKey } from "./places.js";
import { lineQuery, wantedLine } from "./search.js";
import { Highlighter } from "./syntax.js";

/** @typedef {import("./remarks.js").Remark} Remark */
/** @typedef {{file: string, line: number, key: string, element: HTMLElement}} Line */

const LINES_IN_BATCH = 100;
const MOST_CHIPS = 3;
const CHIP_LENGTH = 32;

/**
 * The remarks of each line. Those on inlined code stand at the call too, after the line's own, unless they leave
 * nothing to ask.
 * @param {Remark[]} remarks
 */
function remarksByLine(remarks) {
  const placed = [];
  for (const remark of remarks.filter(({ kind }) => kind !== "past")) {
    const keys = [...new Set(remark.chain.map(lineKey))];
    const shownAt = remark.kind === "inlined" || remark.outcome === "no-body" ? keys.slice(0, 1) : keys;
    placed.push(...shownAt.map((key, depth) => ({ remark, key, depth })));
  }
  // A remark with details has more to say than one without.
  placed.sort((a, b) => a.depth - b.depth || Number(b.remark.details !== "") - Number(a.remark.details !== ""));
  return grouped(placed, ({ key }) => key);
}

/**
 * One chip for some remarks that say the same. A click on it selects the node of the first.
 * @param {Remark[]} remarks
 */
function chip(remarks) {
  const { kind, node, pass, subject, outcome, details } = remarks[0];
  const subjects = [...new Set(remarks.map((remark) => remark.subject))];
  if (subjects.length > 1) {
    const attributes = { class: `chip ${kind}`, "data-node": node, title: subjects.join("\n") };
    return html("span", attributes, `${remarks.length} calls `, html("b", {}, outcome));
  }
  const attributes = { class: `chip ${kind}`, "data-node": node, title: `${subject}\n${pass}: ${details || outcome}` };
  const times = remarks.length > 1 ? ` ×${remarks.length}` : "";
  const by = kind === "declined" ? `${pass}: ` : "";
  return html("span", attributes, `${shortened(subject, CHIP_LENGTH)} `, html("b", {}, by + outcome), times);
}

/**
 * The calls that were inlined share the last chip, since it is the others that one asks about.
 * @param {Remark[]} remarks
 */
function chips(remarks) {
  if (remarks.length === 0) return "";
  const inlined = remarks.filter(({ kind }) => kind === "inlined");
  const others = remarks.filter(({ kind }) => kind !== "inlined");
  const groups = [...grouped(others, ({ subject, outcome }) => `${subject} ${outcome}`).values()];
  const rest = groups.length - MOST_CHIPS;
  const more = rest > 0 ? html("span", { class: "chip" }, `${rest} more`) : "";
  const shown = groups.slice(0, MOST_CHIPS).map(chip);
  return html("div", { class: "chips" }, ...shown, more, inlined.length > 0 ? chip(inlined) : "");
}

/**
 * The browser lays a batch of lines out only when that comes into view.
 * @param {HTMLElement[]} rows
 */
function* batches(rows) {
  for (let first = 0; first < rows.length; first += LINES_IN_BATCH) {
    const some = rows.slice(first, first + LINES_IN_BATCH);
    yield html("div", { class: "batch", style: `--lines:${some.length}` }, ...some);
  }
}

export class Listing {
  /**
   * @param {import("./dossier.js").Dossier} dossier
   * @param {import("./chronicle.js").Chronicle} chronicle
   * @param {Map<string, string[]>} texts
   */
  constructor({ remarks, heat }, chronicle, texts) {
    this.chronicle = chronicle;
    this.texts = texts;
    this.heat = heat;
    this.hottest = most([...heat.lines.values()].map((line) => line.all));
    this.remarks = remarksByLine(remarks.all);
    this.files = [...new Set(chronicle.places.map((place) => place.file))];
    /** @type {Line[]} Those that nodes come from. */
    this.lines = [];
    this.usedKeys = new Set(chronicle.places.map(lineKey));
    this.sections = excerptsOf(chronicle).map((excerpt) => this.section(excerpt));
  }

  /**
   * The text of a line, if the page has it.
   * @param {{file: string, line: number}} place
   */
  textOf({ file, line }) {
    return this.texts.get(file)?.[line - 1];
  }

  /**
   * The query for a line's nodes. It has the file's folders only if another file could be meant.
   * @param {{file: string, line: number}} place
   */
  queryOf({ file, line }) {
    const isClear = this.files.every((other) => other === file || !isFileNamed(other, baseName(file)));
    return lineQuery(isClear ? baseName(file) : file, line);
  }

  /** @param {import("./excerpts.js").Excerpt} excerpt */
  section(excerpt) {
    const { file, routine, isOwn } = excerpt;
    const hasText = this.texts.has(file);
    const numbers = linesOf(excerpt).filter((line) => hasText || this.usedKeys.has(lineKey({ file, line })));
    const highlighter = new Highlighter();
    const last = numbers.at(-1) ?? 0;
    if (/^\s*\}\W*$/.test(this.textOf({ file, line: last + 1 }) ?? "")) numbers.push(last + 1);
    const rows = [];
    for (const [index, line] of numbers.entries()) {
      if (hasText && index > 0 && line > numbers[index - 1] + 1) rows.push(html("div", { class: "gap" }, "⋯"));
      rows.push(this.row(file, line, highlighter));
    }
    const name = html("span", { class: "name", title: routine?.title ?? "" }, routine?.short ?? "");
    const where = html("span", { class: "faint", title: file }, baseName(file));
    const head = html("h3", {}, isOwn ? "" : faint("inlined"), name, where);
    const missing = hasText ? "" : html("p", { class: "faint" }, "The text of this file is not on the page.");
    return html(
      "section",
      { style: `--digits:${String(numbers.at(-1)).length}` },
      head,
      missing,
      fragment(batches(rows)),
    );
  }

  /**
   * @param {string} file
   * @param {number} line
   * @param {Highlighter} highlighter
   */
  row(file, line, highlighter) {
    const key = lineKey({ file, line });
    const code = html("code", {}, ...highlighter.colour(this.textOf({ file, line }) ?? ""));
    const remarks = chips(this.remarks.get(key)?.map(({ remark }) => remark) ?? []);
    const element = html("div", { class: "line" }, html("i", {}, String(line)), this.heatCell(key), code, remarks);
    if (this.usedKeys.has(key)) {
      element.dataset.query = this.queryOf({ file, line });
      this.lines.push({ file, line, key, element });
    }
    return element;
  }

  /** @param {string} key */
  heatCell(key) {
    if (this.hottest === 0) return "";
    const heat = this.heat.lines.get(key);
    if (!heat) return html("span", { class: "heat" });
    const inlined = heat.all === heat.own ? "" : `, and ${number(heat.all - heat.own)} in what was inlined here`;
    const title = `${number(heat.own)} nodes executed${inlined}`;
    return html("span", { class: `heat ${heatLook(heat.all, this.hottest)}`, title }, roughly(heat.all));
  }

  /**
   * Shows which lines have nodes in a frame, and which of them its pass has touched.
   * @param {import("./state.js").State} state
   */
  showState(state) {
    const alive = new Set();
    const touched = new Set();
    for (const node of state.shapes.keys()) {
      for (const key of this.chronicle.chain(node).map(lineKey)) {
        if (state.isAlive(node)) alive.add(key);
        if (state.changes.has(node)) touched.add(key);
      }
    }
    for (const { key, element } of this.lines) {
      element.classList.toggle("alive", alive.has(key));
      element.classList.toggle("touched", touched.has(key));
    }
  }

  /**
   * Marks the lines of the selected node and the line of the query, and gives the one to bring into view.
   * @param {number} selected
   * @param {string} query
   */
  showChoice(selected, query) {
    const chain = this.chronicle.chain(selected).map(lineKey);
    const isWanted = wantedLine(query) ?? (() => false);
    for (const line of this.lines) {
      line.element.classList.toggle("selected", chain.includes(line.key));
      line.element.classList.toggle("marked", isWanted(line));
    }
    const wanted = this.lines.find((line) => isWanted(line) && (chain.length === 0 || chain.includes(line.key)));
    return (wanted ?? this.lines.find((line) => line.key === chain.at(-1)))?.element;
  }
}
