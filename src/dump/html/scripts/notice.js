// The line under the header that says what is unusual: a deleted function, or an address that names nothing.
import { byId } from "./dom.js";

/** @param {string[]} sentences */
export function notify(sentences) {
  byId("notice").textContent = sentences.join(" ");
  byId("notice").hidden = sentences.length === 0;
}
