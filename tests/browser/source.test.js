// The source beside the graph.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import {
  CALLS,
  countInView,
  follow,
  functionOf,
  INLINING,
  makePage,
  makeReport,
  open,
  SAMPLE,
  scratch,
  select,
  textOf,
} from "./harness.js";

const calls = makePage(CALLS, ...INLINING);

/** @param {number} number */
function line(number) {
  return `.line[data-query="calls.c:${number}"]`;
}

test("a node marks its lines, and a line its nodes", async () => {
  const page = await open(calls, "#f=main");
  await select(page, "call calls.c:7");
  assert.deepEqual(await page.locator(".line.selected code").allTextContents(), [
    "        wrap(i);",
    "    kept(n + 1);",
  ]);

  await page.click(`${line(23)} code`);
  assert.equal(await countInView(page, ".row.marked.call"), 1);
  assert.match(await textOf(page, ".row.marked.call"), /Call puts/);
  await page.click(`${line(21)} code`);
  assert.match(await textOf(page, ".row.marked.call"), /Call kept/);
});

test("the source scrolls to the line of the selection", async () => {
  const input = scratch("tall.c");
  writeFileSync(input, `volatile int v;\nint f(int a) {\n${"    v = a;\n".repeat(300)}    return a * a;\n}\n`);
  const page = await open(makePage(input, ...INLINING), "#f=f");
  await select(page, "mul");
  assert.equal(await countInView(page, ".line.selected", "#source"), 1);
  assert.match(await textOf(page, ".line.selected"), /^303 +return a \* a;$/);
});

test("a line that is gone says where it went", async () => {
  const page = await open(calls, "#f=main");
  assert.equal(await page.locator(`${line(19)}.alive`).count(), 0);
  await page.click(`${line(19)} code`);
  assert.equal(await textOf(page, "#found"), "none");
  await follow(
    page.locator('[aria-label="Found in other passes"] li', { hasText: /Mul.*removed by scalars/ }).locator("a"),
  );
  assert.match(await textOf(page, ".row.selected.removed"), /Mul/);
});

test("a line has its remarks, and each leads to its node", async () => {
  const page = await open(calls, "#f=main");
  assert.deepEqual(await page.locator(`${line(21)} .chip`).allTextContents(), ["kept noinline", "wrap inlined"]);
  await page.click(`${line(23)} .chip`);
  assert.match(await textOf(page, ".row.selected"), /Call puts.*no-body/);
  await page.click(`${line(21)} .chip.inlined`);
  assert.match(await textOf(page, "#passes [aria-current]"), /^inline/);
  assert.match(await textOf(page, ".row.selected"), /Call wrap/);
  await page.keyboard.press("r");
  assert.ok(await page.locator(`${line(23)} .chip`).isHidden());
});

test("the heat of lines and blocks is that of the profile", async () => {
  const { file, report } = makeReport("run", CALLS, ...INLINING);
  const { lines = {}, blocks } = functionOf(report, "main");
  const page = await open(makePage(CALLS, ...INLINING, "--profile", file), "#f=main");
  assert.ok(Object.keys(lines).length > 3);
  for (const [place, nodes] of Object.entries(lines)) {
    const title = await page.locator(`${line(Number(place.split(":").at(-1)))} .heat`).getAttribute("title");
    assert.ok(title?.startsWith(`${nodes.toLocaleString("en")} nodes executed`), `${place}: ${title}`);
  }
  const inlined = Object.entries(lines).find(([place]) => place.endsWith(":7"))?.[1];
  assert.match(
    (await page.locator(`${line(21)} .heat`).getAttribute("title")) ?? "",
    new RegExp(`and ${inlined} in what`),
  );
  assert.equal(await page.locator(`${line(20)} .heat5`).count(), 1);
  assert.equal(await page.locator(`${line(23)} :is(.heat1, .heat2)`).count(), 1);
  for (const { id, executed } of blocks.filter((block) => block.executed)) {
    await select(page, `n${id}`);
    assert.equal(await textOf(page, ".row.selected .times"), `×${executed}`);
  }
});

test("source code stays text", async () => {
  const page = await open(calls, "#f=main");
  assert.equal(await textOf(page, `${line(19)} code`), readFileSync(CALLS, "utf8").split("\n")[18]);
  assert.equal(await page.locator("img").count(), 0);
});

test("lines still work without their text", async () => {
  const moved = scratch("sample.ll");
  copyFileSync(SAMPLE, moved);
  for (const file of [makePage(moved, ...INLINING), makePage(SAMPLE, ...INLINING, "--no-source")]) {
    assert.doesNotMatch(readFileSync(file, "utf8"), /id="source0"/);
    const page = await open(file, "#f=weighted_sum");
    assert.match(await textOf(page, "#source"), /The text of this file is not on the page/);
    await page.click('.line[data-query="sample.c:28"]');
    assert.ok((await countInView(page, ".row.marked")) > 0);
  }
});
