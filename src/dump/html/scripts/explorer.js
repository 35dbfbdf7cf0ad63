// One function with its graph. It shows what the address says in the strip, the graph, the source and the panel.
import { aboutFunction } from "./about-function.js";
import { aboutNode } from "./about-node.js";
import { aboutPass } from "./about-pass.js";
import { amend } from "./address.js";
import { byId, faint, fragment } from "./dom.js";
import { standIns } from "./lineage.js";
import { Listing } from "./listing.js";
import { number } from "./numbers.js";
import { NONE } from "./packs.js";
import { Links, remarkItem, section } from "./panel.js";
import { PassStrip } from "./passes.js";
import { Scene } from "./scene.js";
import { search } from "./search.js";
import { State } from "./state.js";

export class Explorer {
  /**
   * @param {import("./dossier.js").Dossier} dossier
   * @param {import("./chronicle.js").Chronicle} chronicle
   * @param {Map<string, string[]>} texts
   * @param {import("./stage.js").Stage} stage
   */
  constructor(dossier, chronicle, texts, stage) {
    this.dossier = dossier;
    this.chronicle = chronicle;
    this.stage = stage;
    this.strip = new PassStrip(chronicle);
    this.listing = new Listing(dossier, chronicle, texts);
    this.state = new State(chronicle, chronicle.result);
    /** @type {Scene | undefined} */
    this.scene = undefined;
    this.selected = NONE;
    this.query = "";
    /** @type {number[]} The nodes of this frame that meet the query. */
    this.found = [];
    this.unfoldsConstants = false;
    byId("source").replaceChildren(fragment(this.listing.sections));
    byId("source").scrollTop = 0;
    this.listing.showState(this.state);
  }

  get links() {
    return new Links(this.dossier, this.state, this.query);
  }

  /**
   * The frame and the node that an address names, and what is wrong with it.
   * @param {import("./address.js").Address} address
   */
  read({ p, n }) {
    const faults = [];
    const isFrame = p !== undefined && /^\d+$/.test(p) && Number(p) <= this.chronicle.result;
    if (p && !isFrame) faults.push(`This function has no pass “${p}”.`);
    const node = this.chronicle.named(n ?? "");
    if (n && node === NONE) faults.push(`This function has no node “${n}”.`);
    return { frame: isFrame ? Number(p) : this.chronicle.result, node, faults };
  }

  /**
   * @param {number} frame
   * @param {number} selected
   * @param {string} query
   */
  show(frame, selected, query) {
    const isNewSelection = selected !== NONE && selected !== this.selected;
    const isNewQuery = query !== "" && query !== this.query;
    const isNewSubject = selected !== this.selected || query !== this.query || frame !== this.state.frame;
    // Whoever asks for the same again has moved away from it.
    const isAskedFor = isNewSelection || isNewQuery || (!isNewSubject && this.scene !== undefined);
    this.selected = selected;
    this.query = query;
    if (frame !== this.state.frame) {
      this.state = new State(this.chronicle, frame);
      this.listing.showState(this.state);
    }
    const { here, elsewhere } = search(this.dossier, this.state, query);
    const others = standIns(this.state, selected);
    const scene = this.sceneWith([selected, ...(here.every((node) => this.state.isConstant(node)) ? here : [])]);
    this.found = this.inReadingOrder(here);
    const marked = new Set([...here, ...others]);
    this.stage.show({ scene, heat: this.dossier.heat, selected, marked, standIns: others }, isAskedFor);

    const { links } = this;
    this.strip.show(frame, (other) => links.address(other, selected));
    this.showSearch();
    this.showLine(this.listing.showChoice(selected, query));
    const content = selected === NONE ? this.aboutFrame(elsewhere) : aboutNode(links, this.listing, selected, others);
    showDetails(content, isNewSubject);
  }

  /**
   * The scene of this frame, in which some nodes have rows even if they are constants.
   * @param {number[]} nodes
   */
  sceneWith(nodes) {
    const { state } = this;
    const showsConstants = this.unfoldsConstants || nodes.some((node) => state.isConstant(node));
    if (this.scene?.state !== state || this.scene.showsConstants !== showsConstants) {
      this.scene = new Scene(this.dossier, state, showsConstants);
    }
    return this.scene;
  }

  /** @param {number[]} nodes */
  inReadingOrder(nodes) {
    const rest = new Set(nodes);
    const withRows = [...(this.scene?.rows.keys() ?? [])].filter((node) => rest.delete(node));
    return [...withRows, ...rest];
  }

  showSearch() {
    const field = /** @type {HTMLInputElement} */ (byId("find"));
    if (field.value !== this.query) field.value = this.query;
    const place = this.found.indexOf(this.selected);
    const count = number(this.found.length);
    let status = place === NONE ? `${count} found` : `${number(place + 1)} of ${count}`;
    if (this.found.length === 0) status = this.query.trim() ? "none" : "";
    byId("found").textContent = status;
  }

  /** @param {HTMLElement | undefined} line */
  showLine(line) {
    if (!line) return;
    const pane = byId("source").getBoundingClientRect();
    const { top, bottom } = line.getBoundingClientRect();
    const heading = 28;
    if (top < pane.top + heading || bottom > pane.bottom) line.scrollIntoView({ block: "center" });
  }

  /** @param {number[]} elsewhere The nodes that meet the query in other frames. */
  aboutFrame(elsewhere) {
    const { links, chronicle, state } = this;
    /** @param {number} node */
    const withFate = (node) => {
      const { born, ended } = chronicle.nodes;
      const isUnborn = chronicle.frameOf(born[node]) > state.frame || ended[node] === NONE;
      const fate = isUnborn ? `made by ${chronicle.cause(born[node])}` : `removed by ${chronicle.cause(ended[node])}`;
      return [links.toNode(node), faint(` ${fate}`)];
    };
    const remarks = [...this.found, ...elsewhere].flatMap((node) => this.dossier.remarks.on(node));
    const results = [
      section("Remarks on what was found", remarks, (remark) =>
        remarkItem(remark, links.toNode(remark.node, remark.subject)),
      ),
      section("Found", this.found, (node) => [links.toNode(node)]),
      section("Found in other passes", elsewhere, withFate),
    ];
    if (state.frame === chronicle.result) return [...results, ...aboutFunction(this.dossier, links)];
    return [...aboutPass(links), ...results];
  }

  /** @param {number} way 1 or -1; more to go to either end. */
  stepPass(way) {
    const frame = Math.min(Math.max(this.state.frame + way, 0), this.chronicle.result);
    if (frame !== this.state.frame) amend(this.links.address(frame, this.selected));
  }

  /**
   * Selects the next of some nodes, or the one before. After the last comes the first.
   * @param {number[]} nodes
   * @param {number} way 1 or -1.
   */
  stepThrough(nodes, way) {
    if (nodes.length === 0) return;
    const place = nodes.indexOf(this.selected);
    const next = place === NONE ? nodes.at(way > 0 ? 0 : -1) : nodes.at((place + way) % nodes.length);
    amend(this.links.address(this.state.frame, next ?? NONE));
  }

  /**
   * Goes through what was found, or else through the changes of the pass.
   * @param {number} way
   */
  stepFound(way) {
    this.stepThrough(this.query ? this.found : this.inReadingOrder([...this.state.changes.keys()]), way);
  }

  /**
   * Goes through all rows. The first is one that is in view.
   * @param {number} way
   */
  stepRow(way) {
    const rows = [...(this.scene?.rows ?? [])];
    const hasRow = this.scene?.rows.has(this.selected);
    const inView = hasRow ? [] : rows.filter(([, row]) => this.stage.camera.shows(row));
    const nodes = (inView.length > 0 ? inView : rows).map(([node]) => node);
    this.stepThrough(nodes, way);
  }

  /**
   * Goes through the lines of source code that nodes come from.
   * @param {number} way
   */
  stepLine(way) {
    const lines = this.listing.lines.map(({ element }) => element);
    let place = lines.findIndex((line) => line.classList.contains("marked"));
    if (place === NONE) place = lines.findIndex((line) => line.classList.contains("selected"));
    const next = lines[place === NONE ? 0 : place + way];
    if (next) amend(this.links.address(this.state.frame, NONE, next.dataset.query));
  }

  toggleConstants() {
    this.unfoldsConstants = !this.unfoldsConstants;
    this.scene = undefined;
    this.show(this.state.frame, this.selected, this.query);
  }
}

/**
 * Fills the panel. If the focus was on a link in it, the panel itself takes the focus.
 * @param {import("./dom.js").Child[]} content
 * @param {boolean} isNewSubject
 */
export function showDetails(content, isNewSubject) {
  const panel = byId("details");
  const hadFocus = panel.contains(document.activeElement);
  panel.replaceChildren(...content);
  if (hadFocus) panel.focus();
  if (isNewSubject) panel.scrollTop = 0;
}
