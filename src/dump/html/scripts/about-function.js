// The panel about a function's result: its calls that are left, the other remarks, and how it differs from another run.
import { changeOf, differences } from "./comparison.js";
import { faint, html } from "./dom.js";
import { counted, grouped, number, total } from "./numbers.js";
import { NONE } from "./packs.js";
import { remarkItem, section } from "./panel.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./remarks.js").Remark} Remark */
/** @typedef {import("./panel.js").Links} Links */

const TITLES = { left: "Calls left", declined: "Left alone", remark: "Remarks", inlined: "Calls inlined" };

/** @param {import("./dossier.js").Facts} facts */
function againstEarlier({ comparison }) {
  if (!comparison) return [];
  const { before, after } = comparison;
  /** @type {(difference: ReturnType<typeof differences>[number]) => Child[]} */
  const partsOf = ({ name, was, is, change }) => [
    changeOf(change),
    ` ${name} `,
    faint(`${number(was)} → ${number(is)}`),
  ];
  const outcomes = section("Inlining, against the other run", differences(before.outcomes, after.outcomes), partsOf);
  const nodes = section("Nodes, against the other run", differences(before.alive, after.alive), partsOf);
  return outcomes || nodes ? [outcomes, nodes] : [html("p", { class: "faint" }, "The other run has the same numbers.")];
}

/**
 * @param {import("./report.js").Row} row
 * @param {import("./dossier.js").Facts} facts
 */
function earlierSize(row, { comparison }) {
  if (!comparison) return "";
  if (row.earlier === null) return html("p", {}, "The other run does not have it.");
  const was = total(comparison.before.alive);
  return html(
    "p",
    {},
    changeOf(total(comparison.after.alive) - was),
    ` nodes against the other run, which left ${number(was)}.`,
  );
}

/**
 * The hottest come first, and then those that have more to say than their reason.
 * @param {Remark[]} remarks
 * @param {Links | undefined} links
 */
function byInterest(remarks, links) {
  /** @param {Remark} remark */
  const timesOf = ({ node }) => links?.dossier.heat.blocks.get(links.state.shapes.get(node)?.block ?? node) ?? 0;
  return remarks.toSorted((a, b) => timesOf(b) - timesOf(a) || Number(b.details !== "") - Number(a.details !== ""));
}

/**
 * How many calls are left for each reason.
 * @param {Remark[]} calls
 * @param {Links} links
 */
function reasonCounts(calls, links) {
  const reasons = [...grouped(calls, (call) => call.outcome)].sort(([, a], [, b]) => b.length - a.length);
  const chips = reasons.map(([reason, { length }]) => {
    return links.toQuery(`call ${reason}`, html("span", { class: "chip left" }, `${number(length)} ${reason}`));
  });
  return html("p", { class: "counts" }, ...chips);
}

/**
 * @param {import("./dossier.js").Dossier} dossier
 * @param {Links} [links] If the page has the function's graph.
 * @returns {Child[]}
 */
export function aboutFunction({ row, facts, remarks, chronicle }, links) {
  const sizes = [counted(row.nodes, "node"), counted(row.blocks, "block"), counted(row.calls, "call")].join(", ");
  const ran = row.executed > 0 ? ` It executed ${counted(row.executed, "node")}.` : "";
  const byKind = grouped(remarks.all, (remark) => String(remark.kind));
  const lists = Object.entries(TITLES).map(([kind, title]) => {
    return section(title, byInterest(byKind.get(kind) ?? [], links), (remark) => {
      return remarkItem(
        remark,
        links && remark.node !== NONE ? links.toNode(remark.node, remark.subject) : remark.subject,
      );
    });
  });
  return [
    html("h2", {}, row.isDeleted ? "Before it was deleted" : "The result"),
    row.title === row.short ? "" : html("p", { class: "full" }, row.title),
    html("p", {}, `${sizes}.${ran}`),
    earlierSize(row, facts),
    links ? reasonCounts(byKind.get("left") ?? [], links) : "",
    section("The function", chronicle?.events ?? [], (event) => [event]),
    section("Copied into", chronicle?.copiedInto ?? [], (symbol) => [links?.toFunction(symbol) ?? symbol.short]),
    ...lists,
    ...againstEarlier(facts),
  ];
}
