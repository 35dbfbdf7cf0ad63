// Making elements. A name or a line of source code only ever becomes a text node or the value of an attribute.

/** @typedef {Node | string} Child */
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

/**
 * One child that stands for any number. A call cannot take as many arguments.
 * @param {Iterable<Child>} children
 */
export function fragment(children) {
  const all = document.createDocumentFragment();
  for (const child of children) all.append(child);
  return all;
}

/** @param {string} text */
export function faint(text) {
  return html("span", { class: "faint" }, text);
}

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * Fills `list` with its first few items, and gives a button that says how many are left and adds more of them.
 * @template T
 * @param {Element} list
 * @param {T[]} items
 * @param {number} few
 * @param {(item: T) => Element} make
 */
export function fillGradually(list, items, few, make) {
  const batch = 500;
  const more = html("button", { class: "rest", type: "button" });
  /** @param {number} count */
  const add = (count) => {
    const shown = list.childElementCount;
    list.append(fragment(items.slice(shown, shown + count).map(make)));
    const left = items.length - list.childElementCount;
    more.textContent = `${left.toLocaleString("en")} more`;
    more.hidden = left === 0;
  };
  more.onclick = () => {
    const firstNew = list.childElementCount;
    add(batch);
    list.children[firstNew]?.querySelector("a")?.focus();
  };
  list.replaceChildren();
  add(items.length <= few + 1 ? items.length : few);
  return more;
}
