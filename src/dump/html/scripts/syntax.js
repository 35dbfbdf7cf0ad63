// Colours for C, C++ and Rust. It knows only comments, strings, numbers and the words that shape a function.
import { html } from "./dom.js";

const KEYWORDS =
  "break case catch const continue default do else fn for goto if impl in let loop match mut return static struct " +
  "switch template throw try typename unsafe while";
const TOKEN = new RegExp(
  String.raw`(?<comment>//.*|/\*.*?(?:\*/|$))|(?<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\[^']*)')|` +
    String.raw`(?<literal>\b\d[\w.]*)|(?<keyword>\b(?:${KEYWORDS.replaceAll(" ", "|")})\b)`,
  "g",
);
/** A longer line was not written by hand, and is cut. */
const LONGEST_LINE = 600;

/** Colours the lines of an excerpt, one after another. */
export class Highlighter {
  isInComment = false;

  /**
   * @param {string} whole
   * @returns {import("./dom.js").Child[]}
   */
  colour(whole) {
    const line = whole.length > LONGEST_LINE ? `${whole.slice(0, LONGEST_LINE)}…` : whole;
    // A comment that is still open is read as if it began on this line.
    const opening = this.isInComment ? "/*" : "";
    const text = opening + line;
    const parts = [];
    let done = opening.length;
    this.isInComment = false;
    for (const { 0: token, index, groups = {} } of text.matchAll(TOKEN)) {
      const look = Object.keys(groups).find((name) => groups[name] !== undefined) ?? "";
      if (index > done) parts.push(text.slice(done, index));
      parts.push(html("span", { class: look }, text.slice(Math.max(index, done), index + token.length)));
      done = index + token.length;
      this.isInComment = token.startsWith("/*") && !token.slice(2).endsWith("*/");
    }
    return [...parts, text.slice(done)];
  }
}
