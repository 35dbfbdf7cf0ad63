// The panel about a pass: what it did to the function.
import { html } from "./dom.js";
import { counted, grouped, number } from "./numbers.js";
import { section } from "./panel.js";

/** @typedef {import("./panel.js").Links} Links */

/**
 * Each rule of this pass, the most frequent first.
 * @param {Links} links
 */
function rewrites(links) {
  const { chronicle, frame } = links.state;
  const { first, end } = chronicle.stepsOf(frame);
  const made = chronicle.steps.slice(first, end).filter((step) => step.isRewrite);
  const rules = [...grouped(made, (step) => step.name.slice(step.name.indexOf("/") + 1))];
  rules.sort(([, a], [, b]) => b.length - a.length);
  return section("Rewrites", rules, ([rule, steps]) => [
    `${number(steps.length)} × `,
    links.toQuery(`"by:${rule}"`, rule),
  ]);
}

/** @param {Links} links */
export function aboutPass(links) {
  const { chronicle, frame, changes } = links.state;
  const byChange = grouped(changes.values(), (change) => change);
  const counts = [];
  for (const change of /** @type {const} */ (["created", "removed", "changed"])) {
    const count = byChange.get(change)?.length;
    if (count)
      counts.push(
        links.toQuery(`is:${change}`, html("span", { class: `chip ${change}` }, `${number(count)} ${change}`)),
      );
  }
  return [
    html("h2", {}, `After ${chronicle.frames[frame].pass}`),
    html("p", { class: "counts" }, `${counted(chronicle.sizeAfter(frame), "node")} `, ...counts),
    rewrites(links),
  ];
}
