// Making elements. A name from the program only ever becomes a text node.

/** @typedef {Element | string} Child */
/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} E
 * @param {E} made
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function filled(made, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  made.append(...children);
  return made;
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {Child[]} cells */
export function tableRow(cells) {
  return html("tr", {}, ...cells.map((cell) => html("td", {}, cell)));
}

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * The data in one of the page's JSON elements.
 * @param {string} id
 */
export function embedded(id) {
  return JSON.parse(byId(id).textContent ?? "null");
}

/** @param {number} count */
export function number(count) {
  return count.toLocaleString("en");
}
