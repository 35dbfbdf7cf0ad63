// Folding the source and the details away. A narrow window has room for one of them at most, under the graph.
import { byId } from "./dom.js";

/** @typedef {"source" | "details"} Pane */

/** @type {Pane[]} */
const PANES = ["source", "details"];
/** The style sheet has the same width. */
const NARROW = matchMedia("(max-width: 1000px)");

export class Panes {
  constructor() {
    /** @type {Set<Pane>} */
    this.open = new Set();
    this.hasSource = true;
    for (const pane of PANES) byId(`show-${pane}`).onclick = () => this.toggle(pane);
    NARROW.onchange = () => this.reset();
    this.reset();
  }

  reset() {
    this.open = new Set(NARROW.matches ? [] : PANES);
    this.apply();
  }

  /** @param {Pane} pane */
  toggle(pane) {
    const wasOpen = this.open.has(pane);
    if (NARROW.matches) this.open.clear();
    if (wasOpen) {
      this.open.delete(pane);
    } else {
      this.open.add(pane);
    }
    this.apply();
    byId("source").querySelector(".marked, .selected")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {boolean} hasSource */
  offerSource(hasSource) {
    this.hasSource = hasSource;
    this.apply();
  }

  /** In a narrow window without a panel, a click on a node would seem to do nothing. */
  makeRoomForDetails() {
    if (NARROW.matches && byId("source").hidden && byId("details").hidden) this.toggle("details");
  }

  apply() {
    byId("show-source").hidden = !this.hasSource;
    for (const pane of PANES) {
      const isOpen = this.open.has(pane) && (pane !== "source" || this.hasSource);
      if (!isOpen && byId(pane).contains(document.activeElement)) byId("canvas").focus();
      byId(pane).hidden = !isOpen;
      byId(`show-${pane}`).ariaPressed = String(isOpen);
    }
  }
}
