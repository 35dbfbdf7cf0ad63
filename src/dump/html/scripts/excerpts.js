// The stretches of source code that a function's nodes come from: its own, and that of each function inlined into it.
import { unpacked } from "./packs.js";
import { chainOf, lineKey } from "./places.js";

/**
 * @typedef {object} Excerpt
 * @property {string} file
 * @property {import("./places.js").Routine | undefined} routine
 * @property {boolean} isOwn Its code was not inlined.
 * @property {Set<number>} used The lines that nodes come from, and that of the routine's head.
 */

/** A longer run of lines from which no node comes is left out. */
const LONGEST_GAP = 40;

/** @type {Map<number, Promise<string[]>>} */
const unpackedFiles = new Map();

/**
 * The lines of each file that the page has the text of.
 * @param {import("./dossier.js").Facts} facts
 */
export async function textsOf({ sources }) {
  /** @type {Map<string, string[]>} */
  const texts = new Map();
  for (const [file, number] of Object.entries(sources)) {
    const lines = unpackedFiles.get(number) ?? unpacked(`source${number}`).then((text) => text.split(/\r?\n/));
    unpackedFiles.set(number, lines);
    texts.set(file, await lines);
  }
  return texts;
}

/**
 * The function's own code comes first. The instances of a template share one excerpt, and a lambda is a part of the
 * function around it.
 * @param {import("./chronicle.js").Chronicle} chronicle
 */
export function excerptsOf(chronicle) {
  /** @type {Map<string, Excerpt>} */
  const byHead = new Map();
  for (const place of chronicle.places) {
    const { file, line, routine } = place;
    const head = routine?.file === file && routine.line > 0 ? routine.line : 0;
    const key = lineKey({ file, line: head });
    const excerpt = byHead.get(key) ?? { file, routine, isOwn: false, used: new Set(head > 0 ? [head] : []) };
    excerpt.isOwn ||= chainOf(place).length === 1;
    if (line > 0) excerpt.used.add(line);
    byHead.set(key, excerpt);
  }
  const all = [...byHead.values()].filter((excerpt) => excerpt.used.size > 0);
  const own = all.filter((excerpt) => excerpt.isOwn);
  const shown = new Set(
    own.flatMap((excerpt) => linesOf(excerpt).map((line) => lineKey({ file: excerpt.file, line }))),
  );
  const inlined = all.filter(({ file, used }) => [...used].some((line) => !shown.has(lineKey({ file, line }))));
  return [...own, ...inlined];
}

/**
 * The lines to show, in order.
 * @param {Excerpt} excerpt
 */
export function linesOf({ used }) {
  /** @type {number[]} */
  const lines = [];
  for (const next of [...used].sort((a, b) => a - b)) {
    const last = lines.at(-1) ?? next;
    const first = next - last > LONGEST_GAP ? next : Math.min(next, last + 1);
    for (let line = first; line <= next; line++) lines.push(line);
  }
  return lines;
}
