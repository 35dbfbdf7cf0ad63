// The source positions of a function's nodes. `places.rs` writes the data.
import { column, NONE, summed } from "./packs.js";

/**
 * A function of the source code, with the file and the line of its head.
 * @typedef {{title: string, short: string, file: string, line: number}} Routine
 */
/**
 * A position, the function in which it lies, and the call at which that was inlined.
 * @typedef {{file: string, line: number, column: number, routine?: Routine, inlinedAt?: Place}} Place
 */
/**
 * @typedef {object} PackedPlaces
 * @property {string[]} files
 * @property {(Omit<Routine, "file"> & {file: number})[]} routines
 * @property {string} file
 * @property {string} line
 * @property {string} column
 * @property {string} routine
 * @property {string} inlinedAt An earlier place.
 */

/** @param {PackedPlaces} packed */
export function unpackPlaces(packed) {
  const routines = packed.routines.map((routine) => ({ ...routine, file: packed.files[routine.file] }));
  const files = column(packed.file);
  const columns = column(packed.column);
  const owners = column(packed.routine);
  const lines = summed(packed.line);
  const calls = summed(packed.inlinedAt);
  /** @type {Place[]} */
  const places = [];
  for (const [index, line] of lines.entries()) {
    places.push({
      file: packed.files[files[index]],
      line,
      column: columns[index],
      routine: routines[owners[index]],
      inlinedAt: calls[index] === NONE ? undefined : places[calls[index]],
    });
  }
  return places;
}

/**
 * A place, and then each call by which its code got into the function.
 * @param {Place | undefined} place
 */
export function chainOf(place) {
  const chain = [];
  for (let link = place; link; link = link.inlinedAt) chain.push(link);
  return chain;
}

/**
 * A line as `file:line`, which is how a report names it too.
 * @param {{file: string, line: number}} place
 */
export function lineKey({ file, line }) {
  return `${file}:${line}`;
}
