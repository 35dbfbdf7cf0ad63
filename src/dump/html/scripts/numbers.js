// Sums and rankings, and numbers as people read them.

/** @typedef {Record<string, number>} Counts */

const IN_FULL = new Intl.NumberFormat("en");
const TWO_PLACES = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });
const IN_SHORT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @param {number} count */
export function number(count) {
  return IN_FULL.format(count);
}

/**
 * Such as `1.25M`.
 * @param {number} count
 */
export function roughly(count) {
  return count < 1000 ? String(count) : IN_SHORT.format(count);
}

/** @param {number} change */
export function signed(change, spell = number) {
  if (change === 0) return "0";
  return (change > 0 ? "+" : "−") + spell(Math.abs(change));
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun, plural = `${noun}s`) {
  return `${number(count)} ${count === 1 ? noun : plural}`;
}

/** @param {number} ns */
export function milliseconds(ns) {
  return TWO_PLACES.format(ns / 1e6);
}

/** @param {number[]} numbers */
export function sum(numbers) {
  return numbers.reduce((a, b) => a + b, 0);
}

/**
 * The largest number, or 0.
 * @param {Iterable<number>} numbers
 */
export function most(numbers) {
  let found = 0;
  for (const value of numbers) found = Math.max(found, value);
  return found;
}

/** @param {Counts} counts */
export function total(counts) {
  return sum(Object.values(counts));
}

/**
 * Counts in which any name is safe, even `constructor`.
 * @param {Iterable<[string, number]>} entries Those of one name add up.
 */
export function tally(entries) {
  /** @type {Counts} */
  const counts = Object.create(null);
  for (const [name, count] of entries) counts[name] = (counts[name] ?? 0) + count;
  return counts;
}

/** @param {Counts} counts */
export function largest(counts) {
  const entries = Object.entries(counts).map(([name, count]) => ({ name, count }));
  return entries.sort((a, b) => b.count - a.count);
}

/**
 * @template T, K
 * @param {Iterable<T>} items
 * @param {(item: T) => K} keyOf
 */
export function grouped(items, keyOf) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return groups;
}
