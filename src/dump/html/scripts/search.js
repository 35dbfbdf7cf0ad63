// Finding nodes. A query is a list of terms, all of which a node must meet. docs/page.md lists them.
import { isFileNamed } from "./names.js";
import { NONE } from "./packs.js";

/** @typedef {import("./state.js").State} State */
/** @typedef {(node: number) => boolean} Test */

const LINE_TERM = /^(.*):(\d+)$/;
const COLUMN_TERM = /^(.*):(\d+):(\d+)$/;

/** @param {string} query */
function termsOf(query) {
  return (query.toLowerCase().match(/"[^"]*"?|\S+/g) ?? []).map((term) => term.replace(/^"|"$/g, ""));
}

/**
 * The query for the nodes of a line.
 * @param {string} file
 * @param {number} line
 */
export function lineQuery(file, line) {
  return /\s/.test(file) ? `"${file}:${line}"` : `${file}:${line}`;
}

/**
 * Does a term such as `a.c:12`, `a.c:12:5` or `:12` name a place?
 * @param {string} term
 * @returns {((place: {file: string, line: number, column?: number}) => boolean) | undefined}
 */
function placeTest(term) {
  const [, file, line, column] = term.match(COLUMN_TERM) ?? term.match(LINE_TERM) ?? [];
  if (line === undefined) return undefined;
  return (place) => {
    const isAtColumn = column === undefined || place.column === undefined || place.column === Number(column);
    return place.line === Number(line) && isAtColumn && (file === "" || isFileNamed(place.file, file));
  };
}

/**
 * The test for the line that a query asks for, if it does.
 * @param {string} query
 */
export function wantedLine(query) {
  return termsOf(query).map(placeTest).find(Boolean);
}

/**
 * The nodes that a rule was about, made, changed or removed in this pass, and those that took their places.
 * @param {State} state
 * @param {string} rule
 */
function touchedBy({ chronicle, frame }, rule) {
  const { first, end } = chronicle.stepsOf(frame);
  const { born, ended, heir } = chronicle.nodes;
  const steps = new Set();
  const touched = new Set();
  for (let step = first; step < end; step++) {
    if (!`/${chronicle.cause(step)}`.toLowerCase().endsWith(`/${rule}`)) continue;
    steps.add(step);
    touched.add(chronicle.steps[step].subject);
  }
  for (const node of chronicle.all()) {
    if (steps.has(born[node]) || steps.has(ended[node])) touched.add(node);
    // A node that came and went within the pass has no row, so its heir stands for it.
    if (steps.has(ended[node]) && born[node] >= first) touched.add(heir[node]);
  }
  for (const { node, step } of chronicle.changes) {
    if (steps.has(step)) touched.add(node);
  }
  return touched;
}

/**
 * @param {import("./dossier.js").Dossier} dossier
 * @param {State} state
 * @param {string} term
 * @returns {Test}
 */
function testOf({ remarks }, state, term) {
  const { chronicle } = state;
  const named = chronicle.named(term);
  if (named !== NONE || /^[nt]\d+$/.test(term)) return (node) => node === named;
  if (term.startsWith("is:")) return (node) => `is:${state.changes.get(node)}` === term;
  if (term.startsWith("by:")) {
    const touched = touchedBy(state, term.slice("by:".length));
    return (node) => touched.has(node);
  }
  const isPlace = placeTest(term);
  if (isPlace) return (node) => chronicle.chain(node).some(isPlace);
  if (chronicle.labels.some((label) => label.op.toLowerCase() === term)) {
    return (node) => state.label(node).op.toLowerCase() === term;
  }
  return (node) => {
    const symbol = state.symbol(node);
    const texts = [state.describe(node), symbol?.title ?? "", ...remarks.on(node).map((remark) => remark.outcome)];
    if (texts.some((text) => text.toLowerCase().includes(term)) || symbol?.name.toLowerCase() === term) return true;
    return chronicle.chain(node).some((place) => isFileNamed(place.file, term));
  };
}

/**
 * The nodes that meet a query: those that this frame has, and those that only others have.
 * @param {import("./dossier.js").Dossier} dossier
 * @param {State} state
 * @param {string} query
 */
export function search(dossier, state, query) {
  const tests = termsOf(query).map((term) => testOf(dossier, state, term));
  const all = tests.length === 0 ? [] : [...state.chronicle.all()];
  const found = all.filter((node) => tests.every((test) => test(node)));
  return {
    here: found.filter((node) => state.shapes.has(node)),
    elsewhere: found.filter((node) => !state.shapes.has(node)),
  };
}
