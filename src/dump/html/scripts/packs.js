// Reading the data in the page. `pack.rs` writes it.
import { byId } from "./dom.js";

/** In a column, this stands for no entry. */
export const NONE = -1;
/** As in `pack.rs`. */
export const FUNCTIONS_IN_PACK = 32;
const LAST_DIGITS = "]".charCodeAt(0);
const OTHER_DIGITS = "<".charCodeAt(0);

/**
 * The value in an element that holds plain JSON.
 * @param {string} id
 */
export function embedded(id) {
  return JSON.parse(byId(id).textContent ?? "null");
}

/**
 * The value in an element that holds JSON, deflated and in Base64.
 * @param {string} id
 */
export function unpacked(id) {
  const letters = atob(byId(id).textContent ?? "");
  const bytes = new Uint8Array(letters.length);
  for (let index = 0; index < letters.length; index++) bytes[index] = letters.charCodeAt(index);
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(inflated).json();
}

/**
 * The numbers in a column. `pack.rs` describes its digits.
 * @param {string} text
 */
export function column(text) {
  const numbers = [];
  let value = 0;
  let weight = 1;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code < LAST_DIGITS) {
      value += (code - OTHER_DIGITS) * weight;
      weight *= 32;
    } else {
      value += (code - LAST_DIGITS) * weight;
      numbers.push(value % 2 === 0 ? value / 2 : -(value + 1) / 2);
      value = 0;
      weight = 1;
    }
  }
  return numbers;
}

/**
 * The numbers in a column that holds the difference of each to the one before.
 * @param {string} text
 */
export function summed(text) {
  let value = 0;
  return column(text).map((difference) => {
    value += difference;
    return value;
  });
}
