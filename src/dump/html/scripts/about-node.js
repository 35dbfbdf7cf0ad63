// The panel about the selected node: what passes said of it, where it comes from, and what became of it.
import { href } from "./address.js";
import { faint, html } from "./dom.js";
import { parentOf } from "./lineage.js";
import { baseName } from "./names.js";
import { counted, number } from "./numbers.js";
import { NONE } from "./packs.js";
import { outcomeChip, section } from "./panel.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./panel.js").Links} Links */

/** @type {Record<string, string>} */
const VERDICTS = {
  left: "Not inlined",
  past: "Left alone",
  inlined: "Inlined",
  declined: "Left alone",
  remark: "Remark",
};

/** @param {import("./remarks.js").Remark} remark */
function verdict(remark) {
  const chip = remark.kind === "inlined" ? "" : outcomeChip(remark);
  const head = html(
    "div",
    {},
    html("b", {}, VERDICTS[remark.kind]),
    remark.pass === "inline" ? "" : faint(` by ${remark.pass}`),
    " ",
    chip,
  );
  return html("div", { class: `verdict ${remark.kind}` }, head, remark.details);
}

/**
 * Where the code was written, and each call at which it was inlined.
 * @param {Links} links
 * @param {import("./listing.js").Listing} listing
 * @param {number} node
 */
function sourceOf(links, listing, node) {
  return section("Source", [...links.state.chronicle.chain(node).entries()], ([depth, place]) => {
    const target = href(links.address(links.state.frame, node, listing.queryOf(place)));
    const link = html(
      "a",
      { href: target, title: place.file },
      `${baseName(place.file)}:${place.line}:${place.column}`,
    );
    const routine = place.routine ? faint(` in ${place.routine.short}`) : "";
    const text = listing.textOf(place)?.trim();
    return [depth > 0 ? "inlined at " : "", link, routine, text ? html("code", { title: text }, text) : ""];
  });
}

/**
 * What made a node, what made that, and so on.
 * @param {Links} links
 * @param {number} first
 */
function ancestry(links, first) {
  const { chronicle } = links.state;
  const { born, home, original } = chronicle.nodes;
  const line = [];
  for (let node = first; node !== NONE; node = parentOf(chronicle, node)) line.push(node);
  return section("Origin", line, (node) => {
    const lead = node === first ? "" : "which was ";
    const cause = links.toStep(born[node], node);
    const parent = parentOf(chronicle, node);
    const parentLink = parent === NONE ? "" : links.toNode(parent);
    if (home[node] !== NONE) {
      const from = links.toFunction(
        chronicle.symbols[home[node]],
        original[node] === NONE ? {} : { n: `t${original[node]}` },
      );
      return [`${lead}copied from `, from, " by ", cause, parentLink && " for ", parentLink];
    }
    if (chronicle.cause(born[node]) === "read") return [lead, cause, " from the input"];
    return [`${lead}${original[node] === NONE ? "made" : "copied"} by `, cause, parentLink && " from ", parentLink];
  });
}

/**
 * The rewrites that changed a node, merged another into it, copied it or ended it, in their order.
 * @param {Links} links
 * @param {number} node
 */
function events(links, node) {
  const { chronicle } = links.state;
  const { born, ended, heir, home, original, copiesLeft } = chronicle.nodes;
  const all = [];
  for (const { step } of chronicle.changes.filter((change) => change.node === node)) {
    all.push({ step, verb: "changed", joint: "", other: NONE });
  }
  for (const other of chronicle.all()) {
    if (heir[other] === node) all.push({ step: ended[other], verb: "merged", joint: " with ", other });
    if (original[other] === node && home[other] === NONE)
      all.push({ step: born[other], verb: "copied", joint: " to ", other });
  }
  all.sort((a, b) => a.step - b.step);
  const endings = [];
  if (heir[node] !== NONE) {
    endings.push({ step: ended[node], verb: "replaced", joint: " with ", other: heir[node] });
  } else if (ended[node] !== NONE) {
    endings.push({
      step: ended[node],
      verb: copiesLeft[node] > 0 ? "left to its copies" : "removed",
      joint: "",
      other: NONE,
    });
  }
  /** @type {(event: {step: number, verb: string, joint: string, other: number}) => Child[]} */
  const partsOf = ({ step, verb, joint, other }) => {
    const otherLink = other === NONE ? "" : links.toNode(other, undefined, chronicle.frameOf(step));
    return [`${verb} by `, links.toStep(step, node), joint, otherLink];
  };
  return [section("Rewrites", all, partsOf), section("Its end", endings, partsOf)];
}

/**
 * The copies of a node that the optimised program has.
 * @param {Links} links
 * @param {number} node
 */
function survivors(links, node) {
  const { chronicle } = links.state;
  const count = chronicle.nodes.copiesLeft[node];
  if (count === NONE) return "";
  const named = (chronicle.survivors.get(node) ?? []).map(({ home, index }) => {
    return html("li", {}, faint(`n${index} `), "in ", links.toFunction(home, { n: `n${index}` }));
  });
  const rest = count > named.length ? html("li", { class: "faint" }, `and ${number(count - named.length)} more`) : "";
  const summary = count === 0 ? "No copy is left" : `Lives on in ${counted(count, "copy", "copies")}`;
  return html("section", {}, html("h3", {}, summary), html("ul", {}, ...named, rest));
}

/**
 * @param {Links} links
 * @param {import("./listing.js").Listing} listing
 * @param {number} node
 * @param {number[]} standIns
 * @returns {Child[]}
 */
export function aboutNode(links, listing, node, standIns) {
  const { state, dossier } = links;
  const { chronicle } = state;
  const symbol = state.symbol(node);
  const isUnborn = chronicle.frameOf(chronicle.nodes.born[node]) > state.frame;
  const absence = isUnborn ? "It is not in the graph yet." : "It is no longer in the graph.";
  const times = dossier.heat.timesOf(state, state.shapes.get(node)?.block ?? NONE);
  /** @param {number} other */
  const linkTo = (other) => [links.toNode(other)];
  return [
    html(
      "h2",
      {},
      faint(`${chronicle.name(node)} `),
      `${state.label(node).words} `,
      symbol ? links.toFunction(symbol) : "",
    ),
    state.isAlive(node) ? "" : html("p", { class: "faint" }, absence),
    times ? html("p", {}, `It ran ${counted(times, "time")}.`) : "",
    ...dossier.remarks.on(node).map(verdict),
    symbol && symbol.title !== symbol.short ? html("p", { class: "full" }, symbol.title) : "",
    section(isUnborn ? "It will come from" : "In its place", standIns, linkTo),
    sourceOf(links, listing, node),
    section("Operands", state.operands(node), linkTo),
    section("Users", state.users(node), linkTo),
    ancestry(links, node),
    ...events(links, node),
    survivors(links, node),
  ];
}
