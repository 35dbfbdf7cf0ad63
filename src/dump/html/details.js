// The panel beside the graph: what a pass did, or the life of the selected node.
import { html, number } from "./dom.js";
import { NONE } from "./history.js";

/** @typedef {import("./dom.js").Child[]} Item */

const MOST_ITEMS = 60;
const MOST_ANCESTORS = 12;

/**
 * A list under a title, or nothing if it is empty.
 * @param {string} title
 * @param {Item[]} items
 */
function section(title, items) {
  if (items.length === 0) return [];
  const shown = items.slice(0, MOST_ITEMS).map((item) => html("li", {}, ...item));
  return [html("h3", {}, title), html("ul", {}, ...shown)];
}

export class Panel {
  /**
   * @param {import("./picture.js").Picture} picture
   * @param {(frame: number, node: number) => string} address The link to a node in a frame.
   */
  constructor(picture, address) {
    this.picture = picture;
    this.chronicle = picture.chronicle;
    this.address = address;
  }

  content() {
    return this.picture.selected === NONE ? this.describePass() : this.describeNode(this.picture.selected);
  }

  describePass() {
    const { frame, state } = this.picture;
    const size = number(state.shapes.size - state.removed.size);
    const notes = this.chronicle.notes.map((note) => [note]);
    return [
      html("h2", {}, `After ${this.chronicle.frames[frame].pass}`),
      `${size} nodes: ${number(state.created.size)} created, ${number(state.removed.size)} removed.`,
      ...section("Rewrites", this.rewrites()),
      ...section("The function", notes),
      html("p", { class: "faint" }, "Select a node to see where it came from."),
    ];
  }

  /** Each rule of this frame, the most frequent first, with a link to a node that it was about. */
  rewrites() {
    const { chronicle } = this;
    const { frame, state } = this.picture;
    /** @type {Map<string, {cause: string, subjects: number[]}>} */
    const rules = new Map();
    for (let step = chronicle.firstStepOf(frame); step < chronicle.frames[frame].steps; step++) {
      if (!chronicle.steps.isRewrite[step]) continue;
      const cause = chronicle.cause(step);
      const rule = rules.get(cause) ?? { cause, subjects: [] };
      rule.subjects.push(chronicle.steps.subject[step]);
      rules.set(cause, rule);
    }
    const ranked = [...rules.values()].sort((a, b) => b.subjects.length - a.subjects.length);
    return ranked.map(({ cause, subjects }) => {
      const example = subjects.find((node) => state.shapes.has(node)) ?? subjects[0];
      const withoutPass = cause.slice(cause.indexOf("/") + 1);
      return [`${number(subjects.length)} × `, html("a", { href: this.address(frame, example) }, withoutPass)];
    });
  }

  /** @param {number} node */
  describeNode(node) {
    const { chronicle, picture } = this;
    const source = chronicle.source(node);
    const operands = picture.operands(node).map((operand) => [this.nodeLink(operand)]);
    const users = picture.users(node).map((user) => [this.nodeLink(user)]);
    return [
      html("h2", {}, `${chronicle.name(node)} ${chronicle.label(node)}`),
      html("span", { class: "faint" }, picture.state.shapes.has(node) ? "" : "Not in the graph after this pass."),
      ...section("Source", source ? [[source]] : []),
      ...section("Operands", operands),
      ...section("Users", users),
      ...section("Rewrites behind it", [...this.ancestors(node), ...this.changes(node), ...this.merges(node)]),
      ...section("Its copies", this.copies(node)),
      ...section("Its end", this.ending(node)),
    ];
  }

  /** @param {number} node */
  nodeLink(node, frame = this.picture.frame) {
    return html("a", { href: this.address(frame, node) }, `${this.chronicle.name(node)} ${this.chronicle.label(node)}`);
  }

  /**
   * A phrase such as "made by gvn/cse from n3 Add", with links to the frame of the step.
   * @param {string} lead
   * @param {number} step
   * @returns {Item}
   */
  event(lead, step, joint = "", other = NONE) {
    const frame = this.chronicle.frameOf(step);
    const cause = html("a", { href: this.address(frame, this.picture.selected) }, this.chronicle.cause(step));
    if (other === NONE) return [`${lead} `, cause];
    return [`${lead} `, cause, ` ${joint} `, this.nodeLink(other, frame)];
  }

  /**
   * What made a node, what made that, and so on.
   * @param {number} first
   */
  ancestors(first) {
    const { nodes, steps, texts } = this.chronicle;
    const items = [];
    let node = first;
    while (node !== NONE && items.length < MOST_ANCESTORS) {
      const born = nodes.born[node];
      const lead = node === first ? "" : "which was ";
      const isCopy = nodes.original[node] !== NONE;
      const parent = isCopy ? nodes.original[node] : steps.subject[born];
      if (nodes.copiedFrom[node] !== NONE) {
        items.push(this.event(`${lead}copied from ${texts[nodes.copiedFrom[node]]} by`, born, "for", parent));
      } else {
        items.push(this.event(`${lead}${isCopy ? "copied" : "made"} by`, born, "from", parent));
      }
      node = parent;
    }
    return items;
  }

  /** @param {number} node */
  changes(node) {
    const { changes = [], notes = [] } = this.chronicle.details.get(node) ?? {};
    return [...changes.map((step) => this.event("changed by", step)), ...notes.map((note) => [note])];
  }

  /**
   * The nodes that this one replaced.
   * @param {number} node
   */
  merges(node) {
    const { heir, ended } = this.chronicle.nodes;
    const items = [];
    for (const old of heir.keys()) {
      if (heir[old] === node) items.push(this.event("merged by", ended[old], "with", old));
    }
    return items;
  }

  /** @param {number} node */
  copies(node) {
    const { original, born } = this.chronicle.nodes;
    const summary = this.chronicle.details.get(node)?.copies;
    /** @type {Item[]} */
    const items = summary ? [[summary]] : [];
    for (const copy of original.keys()) {
      if (original[copy] === node) items.push(this.event("copied by", born[copy], "to", copy));
    }
    return items;
  }

  /** @param {number} node */
  ending(node) {
    const step = this.chronicle.nodes.ended[node];
    const heir = this.chronicle.nodes.heir[node];
    if (step === NONE) return [];
    if (heir !== NONE) return [this.event("replaced by", step, "with", heir)];
    const livesOn = this.chronicle.details.get(node)?.livesOn;
    return [this.event(livesOn ? "gave way to its copies after" : "removed by", step)];
  }
}
