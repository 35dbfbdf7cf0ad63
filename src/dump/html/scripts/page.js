// The page as a whole: it shows the view that the address names.
import { currentAddress } from "./address.js";
import { originOf } from "./cards.js";
import { comparison } from "./comparison.js";
import { byId, faint, html } from "./dom.js";
import { notify } from "./notice.js";
import { counted } from "./numbers.js";
import { overview } from "./overview.js";
import { embedded } from "./packs.js";
import { Report } from "./report.js";
import { Workbench } from "./workbench.js";

/** @typedef {"overview" | "comparison" | "function"} View */

const report = new Report(embedded("report"));
const earlier = document.getElementById("earlier") && new Report(embedded("earlier"));
const workbench = new Workbench(report);
/** @type {Record<View, HTMLElement>} */
const views = { overview: byId("overview"), comparison: byId("comparison"), function: byId("function") };
/** @type {Map<HTMLElement, Element | null>} What had the focus when each view was left. */
const lastFocus = new Map();

/**
 * @param {View} name
 * @param {string} title
 * @param {import("./dom.js").Child[]} heading
 */
function showView(name, title, ...heading) {
  document.title = `${title} · irscope`;
  byId("title").replaceChildren(...heading);
  byId("tools").hidden = name !== "function";
  byId("to-overview").ariaCurrent = name === "overview" ? "page" : null;
  byId("to-comparison").ariaCurrent = name === "comparison" ? "page" : null;
  if (!views[name].hidden) return;
  for (const view of Object.values(views)) {
    if (view.contains(document.activeElement)) lastFocus.set(view, document.activeElement);
    view.hidden = view !== views[name];
  }
  const focus = name === "function" ? byId("canvas") : (lastFocus.get(views[name]) ?? views[name]);
  if (focus instanceof HTMLElement || focus instanceof SVGElement) focus.focus();
}

/** @param {import("./address.js").Address} address */
function showReport({ view, f }) {
  const name = earlier && !f && (view === "comparison" || location.hash === "") ? "comparison" : "overview";
  if (views[name].childElementCount === 0) {
    views[name].append(...(earlier && name === "comparison" ? comparison(earlier, report) : overview(report)));
  }
  const title = report.files.length > 1 ? counted(report.files.length, "file") : (report.files[0] ?? "");
  showView(name, title, faint(title));
  if (f) {
    notify([`This page has no function “${f}”.`]);
  } else {
    notify(location.hash === "" || view === name ? [] : [`This page has nothing at “${location.hash}”.`]);
  }
}

/** @param {import("./report.js").Row} row */
async function showFunction(row) {
  if (workbench.dossier?.row !== row) {
    const wanted = location.hash;
    const open = await workbench.prepare(row);
    // The user has gone elsewhere meanwhile.
    if (location.hash !== wanted) return;
    open();
  }
  const name = html("span", { class: "name", title: row.title }, row.short + row.hint);
  showView("function", row.short + row.hint, name, faint(originOf(row, report)));
  workbench.show(currentAddress());
}

async function route() {
  const address = currentAddress();
  const row = address.f ? report.find(address.f) : undefined;
  try {
    if (row) {
      await showFunction(row);
    } else {
      showReport(address);
    }
  } catch (error) {
    notify([`This part of the page cannot be shown: ${error}`]);
    throw error;
  }
}

byId("to-comparison").hidden = !earlier;
document.onkeydown = (event) => {
  if (!views.function.hidden) workbench.press(event);
};
// The browser does not report a link to where the page is already.
document.onclick = ({ target }) => {
  if (target instanceof Element && target.closest("a")?.href === location.href) route();
};
window.onhashchange = route;
route();
