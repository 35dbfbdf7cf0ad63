// Making elements. A name from the program only ever becomes a text node.

/** @typedef {Element | string} Child */

/**
 * @template {Element} E
 * @param {E} made
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
function filled(made, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  made.append(...children);
  return made;
}

/** @type {(tag: string, attributes?: Record<string, string | number>, ...children: Child[]) => HTMLElement} */
export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Record<string, string | number>, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** @param {string} id */
export const embedded = (id) => JSON.parse(byId(id).textContent ?? "null");

/** @param {number} count */
export const number = (count) => count.toLocaleString("en");
