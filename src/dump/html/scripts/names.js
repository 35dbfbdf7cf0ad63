// Names that are short and can still be told apart.
import { grouped } from "./numbers.js";

/**
 * A function or variable: its name for the linker, the author's, and that without parameters and template arguments.
 * @typedef {{name: string, title: string, short: string}} Named
 */
/** @typedef {{words: string[], hints: string[]}} Candidate */

const WORD = /[\p{L}\p{N}_:#]+|[*&]+|[^\s]/gu;
const NAMESPACE = /\b[a-z_]\w*::/;
const MOST_HINT_WORDS = 3;

/**
 * The first word from `start` on that says something, without its namespaces.
 * @param {string[]} words
 * @param {number} start
 */
function hintAt(words, start) {
  const word = words[start] ?? "";
  if (!/[\p{L}\p{N}*&]/u.test(word)) return "";
  const last = word.slice(word.lastIndexOf(":") + 1);
  return /^(un)?signed$/.test(last) && /^\w/.test(words[start + 1] ?? "") ? `${last} ${words[start + 1]}` : last;
}

/**
 * Gives each candidate the words at which it parts from the others.
 * @param {Candidate[]} candidates
 */
function findHints(candidates) {
  const pending = [{ group: candidates, start: 0 }];
  for (let top = pending.pop(); top; top = pending.pop()) {
    const { group, start } = top;
    if (group.length === 1 || group.every(({ words }) => words.length <= start)) continue;
    const branches = grouped(group, ({ words }) => words[start]);
    for (const branch of branches.values()) {
      for (const { words, hints } of branches.size > 1 ? branch : []) hints.push(hintAt(words, start));
      pending.push({ group: branch, start: start + 1 });
    }
  }
}

/**
 * What to put after each short name so that no two of the symbols look alike: for the instances of a template the
 * words in which they differ, such as `‹int›`. It is empty where the short name is enough.
 * @param {Named[]} symbols
 * @returns {Map<string, string>} By the name for the linker.
 */
export function distinctions(symbols) {
  const found = new Map();
  const distinct = new Map(symbols.map((symbol) => [symbol.name, symbol]));
  for (const namesakes of grouped(distinct.values(), (symbol) => symbol.short).values()) {
    if (namesakes.length === 1) continue;
    const candidates = namesakes.map(({ name, title }) => {
      return { name, words: title.match(WORD) ?? [], hints: /** @type {string[]} */ ([]) };
    });
    findHints(candidates);
    const byHint = grouped(candidates, ({ hints }) => hints.filter(Boolean).slice(-MOST_HINT_WORDS).join(", "));
    for (const [hint, alike] of byHint) {
      for (const [index, { name }] of alike.entries()) {
        const text = alike.length > 1 ? `${hint} #${index + 1}`.trim() : hint;
        found.set(name, text ? ` ‹${text}›` : "");
      }
    }
  }
  return found;
}

/**
 * A name that is too long loses its namespaces from the left, and then its beginning. Its end says the most.
 * @param {string} name
 * @param {number} length
 */
export function shortened(name, length) {
  if (name.length <= length) return name;
  let rest = name;
  while (rest.length >= length && NAMESPACE.test(rest)) rest = rest.replace(NAMESPACE, "");
  return `…${rest.slice(1 - length)}`;
}

/**
 * A path without its folders, which may have a line after it. Rust's `mod.rs` is known by its folder.
 * @param {string} path
 */
export function baseName(path) {
  const parts = path.split("/");
  return parts.slice(parts.at(-1)?.startsWith("mod.rs") ? -2 : -1).join("/");
}

/**
 * Does `wanted` name this file, in full or by its last parts? Case does not matter.
 * @param {string} path
 * @param {string} wanted
 */
export function isFileNamed(path, wanted) {
  return `/${path}`.toLowerCase().endsWith(`/${wanted}`.toLowerCase());
}
