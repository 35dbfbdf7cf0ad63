// The address after `#`. It holds all that is chosen on the page, so links, reloading and the back button keep it.

/**
 * @typedef {object} Address
 * @property {string} [view] `overview` or `comparison`.
 * @property {string} [f] The key of a function.
 * @property {string} [p] The number of a frame. Without it the function's result is shown.
 * @property {string} [n] The name of the selected node.
 * @property {string} [q] What is searched for.
 */

/** @returns {Address} */
export function currentAddress() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** @param {Address} address */
export function href(address) {
  const parts = new URLSearchParams();
  for (const [key, value] of Object.entries(address)) {
    if (value) parts.set(key, value);
  }
  return `#${parts}`;
}

/**
 * Goes to an address as a link does.
 * @param {Address} address
 */
export function visit(address) {
  history.pushState(null, "", href(address));
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/**
 * Goes to an address by a step that is too small for the back button to retrace.
 * @param {Address} address
 */
export function amend(address) {
  history.replaceState(null, "", href(address));
  dispatchEvent(new HashChangeEvent("hashchange"));
}
