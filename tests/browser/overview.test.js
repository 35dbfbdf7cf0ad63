// The overview and the comparison, and their numbers against those of the JSON report.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import {
  CALLS,
  countInView,
  enter,
  functionOf,
  INLINING,
  irscope,
  makePage,
  makeReport,
  names,
  open,
  parsed,
  rowsOf,
  SAMPLE,
  scratch,
  textOf,
  total,
} from "./harness.js";

/**
 * A card of names and counts, whose counts are in its last column.
 * @param {import("playwright-core").Page} page
 * @param {string} title
 */
async function countsOf(page, title) {
  const rows = await rowsOf(page, title);
  return Object.fromEntries(rows.map((cells) => [cells[0], parsed(cells.at(-1) ?? "")]));
}

/** @param {import("playwright-core").Page} page */
async function figuresOf(page) {
  return (await page.locator("main:visible .figure b").allTextContents()).map(parsed);
}

test("the numbers are those of the report", async () => {
  const { report } = makeReport("stats", SAMPLE);
  const page = await open(makePage(SAMPLE));
  const live = report.functions.filter((row) => !row.deleted);
  const rewrites = report.passes.reduce((all, pass) => all + total(pass.rules), 0);
  const figures = await figuresOf(page);
  assert.deepEqual(figures.slice(0, 4), [live.length, total(report.total.alive), rewrites, report.inlining.inlined]);
  assert.deepEqual(await countsOf(page, "Inlining"), { inlined: report.inlining.inlined, ...report.inlining.refused });
  assert.equal(total(await countsOf(page, "Rules")), rewrites);

  const opcodes = Object.entries(await countsOf(page, "Opcode mix")).filter(([, count]) => count > 0);
  assert.deepEqual(Object.fromEntries(opcodes), report.total.alive);
  const changes = report.passes.slice(1).map((pass) => [pass.name, total(pass.created) - total(pass.removed)]);
  assert.deepEqual(await countsOf(page, "Nodes per pass, all its runs together"), Object.fromEntries(changes));

  const rows = await rowsOf(page, "Functions");
  assert.equal(rows.length, report.functions.length);
  for (const [index, name] of (await names(page)).entries()) {
    const { alive, blocks, calls, calls_inlined = 0, times_inlined = 0 } = functionOf(report, name);
    assert.deepEqual(rows[index].slice(1, 6).map(parsed), [
      total(alive),
      blocks.length,
      calls,
      calls_inlined,
      times_inlined,
    ]);
  }
});

test("each count of nodes that are left is one that the program had", async () => {
  /** @param {string} passes */
  const after = (passes) => total(makeReport("stats", SAMPLE, "-p", passes).report.total.alive);
  const page = await open(makePage(SAMPLE, "-p", "scalars,inline,unused-functions,lower"));
  assert.deepEqual(await countsOf(page, "Nodes of the program"), {
    "as read": after("none"),
    "before inline": after("scalars"),
    "after inline": after("scalars,inline"),
    "after unused-functions": after("scalars,inline,unused-functions"),
    "in the end": after("scalars,inline,unused-functions,lower"),
  });
});

test("the table of functions sorts, and finds names, flags, reasons and lines", async () => {
  // As in many projects, `main` is a part of the path.
  const input = scratch("main.fir");
  irscope("opt", SAMPLE, "-p", "none", "-o", input);
  const { report } = makeReport("stats", input, "-p", "scalars");
  const page = await open(makePage(input, "-p", "scalars"));
  await page.getByRole("button", { name: "function" }).click();
  const sorted = await names(page);
  assert.deepEqual(sorted, report.functions.map((row) => row.name).sort());
  await page.keyboard.press("Enter");
  assert.deepEqual(await names(page), sorted.toReversed());

  /** @type {(where: import("playwright-core").Page, text: string) => Promise<string[]>} */
  const found = async (where, text) => {
    await where.getByRole("searchbox").fill(text);
    return (await names(where)).sort();
  };
  assert.deepEqual(await found(page, "main"), ["main"]);
  assert.equal(await textOf(page, ".functions output"), `1 of ${sorted.length}`);
  assert.deepEqual(await found(page, "chain call"), ["distance2", "main"]);
  assert.deepEqual(await found(page, "chain_call"), ["distance2", "main"]);
  assert.deepEqual(await found(page, "nothing of the sort"), []);
  assert.equal(await textOf(page, ".functions output"), "none");

  const calls = await open(makePage(CALLS, ...INLINING));
  assert.deepEqual(await found(calls, "calls.c:4"), ["kept"]);
  assert.deepEqual(await found(calls, "calls.c:1"), []);
  await calls.getByRole("button", { name: "no-body" }).click();
  assert.deepEqual(await names(calls), ["main"]);
});

test("instances of a template can be told apart, in the table and in the graph", async () => {
  const page = await open(makePage("cases/names.cpp", ...INLINING));
  const methods = (await names(page)).filter((name) => name !== "fill").sort();
  assert.match(methods[0], /::append ‹double›$/);
  assert.match(methods[1], /::append ‹int›$/);
  const [[generic, instances]] = await rowsOf(page, "Generics");
  assert.equal(instances, "2");
  await page.getByRole("button", { name: generic }).click();
  assert.deepEqual((await names(page)).sort(), methods);
  await page.getByRole("searchbox").fill("");
  await enter(page.getByRole("link", { name: "fill" }));
  const calls = await page.locator(".row.call > text:first-of-type").allTextContents();
  assert.match(calls[0], /Call ….*Container<…>::append ‹int›/);
  assert.match(calls[1], /Call ….*Container<…>::append ‹double›/);
  assert.doesNotMatch(await textOf(page, "#function"), /_ZN/);
});

test("two functions of one name have their own files, times and graphs", async () => {
  const inputs = ["cases/one/a.c", "cases/two/b.c", ...INLINING];
  const page = await open(makePage(...inputs));
  const rows = await rowsOf(page, "Functions");
  assert.match(rows[0][0], /^helperb\.c:2/);
  assert.match(rows[1][0], /^helpera\.c:1/);
  await enter(page.getByRole("link", { name: "helper" }).first());
  assert.match(await textOf(page, "#source"), /sum \+= i \* x/);
  await page.goBack();
  await enter(page.getByRole("link", { name: "helper" }).last());
  assert.match(await textOf(page, "#source"), /return x \+ 1/);

  const { file, report } = makeReport("stats", ...inputs);
  const stored = await rowsOf(await open(makePage(file)), "Functions");
  const times = report.timers.functions.map((time) => Math.round(time.total_ns / 1000));
  assert.deepEqual(
    stored.map((cells) => parsed(cells.at(-1) ?? "")),
    times.toReversed(),
  );
});

test("inlining and time are on the first screen, however many functions there are", async () => {
  const input = scratch("many.ll");
  const callers = Array.from({ length: 400 }, (_, n) => `define void @f${n}() { call void @g()  ret void }\n`);
  writeFileSync(input, `declare void @g()\n${callers.join("")}`);
  const page = await open(makePage(input, ...INLINING));
  assert.equal(await countInView(page, 'h2:text-is("Inlining"), h2:text-is("Time")', "#overview"), 2);
  assert.equal((await rowsOf(page, "Functions")).length, 400);
  await enter(page.getByRole("link", { name: "f399" }));
  assert.match(await textOf(page, ".row.call"), /Call g.*no-body/);
});

test("a profile puts the hottest first, and each row leads to its place", async () => {
  const { file, report } = makeReport("run", CALLS, ...INLINING);
  const page = await open(makePage(CALLS, ...INLINING, "--profile", file));
  assert.equal((await figuresOf(page))[0], total(report.total.executed));
  assert.deepEqual(await countsOf(page, "Executed"), report.total.executed);
  const hottest = report.functions.toSorted((a, b) => total(b.executed) - total(a.executed));
  assert.deepEqual(
    (await names(page)).slice(0, 3),
    hottest.slice(0, 3).map((row) => row.name),
  );
  const [call, times] = (await rowsOf(page, "Hottest calls that were not inlined"))[0];
  assert.match(call, /^kept noinline.*main.*calls\.c:7/);
  assert.equal(times, "50");
  await enter(page.locator('.card:has(h2:text("Hottest calls")) a').first());
  assert.match(await textOf(page, ".row.selected"), /Call kept/);
  assert.match(await textOf(page, "#details"), /It ran 50 times/);
});

test("a comparison has the differences of two runs", async () => {
  const before = makeReport("run", CALLS, "-p", "scalars");
  const after = makeReport("run", CALLS, ...INLINING);
  const page = await open(makePage(CALLS, ...INLINING, "--profile", after.file, "--against", before.file));
  const executed = total(before.report.total.executed).toLocaleString("en");
  assert.match((await page.locator("#comparison .figure").allTextContents())[0], new RegExp(`% from ${executed}$`));
  const nodes = total(after.report.total.alive) - total(before.report.total.alive);
  assert.equal(total(await countsOf(page, "Nodes left")), nodes);
  assert.equal((await countsOf(page, "Inlining")).inlined, after.report.inlining.inlined);

  const rows = await rowsOf(page, "Functions that differ");
  assert.equal(
    rows.reduce((all, cells) => all + parsed(cells[4]), 0),
    nodes,
  );
  const wrap = rows[(await names(page)).indexOf("wrap")];
  assert.deepEqual(wrap.slice(3, 5).map(parsed), [0, -total(functionOf(before.report, "wrap").alive)]);
  await enter(page.getByRole("link", { name: "main" }));
  assert.match(await textOf(page, '[aria-label^="Inlining, against"]'), /\+1 wrap: inlined 0 → 1/);

  const file = scratch("diff.html");
  irscope("diff", before.file, after.file, "-o", file);
  assert.equal(total(await countsOf(await open(file), "Nodes left")), nodes);
});

test("the counters and remarks of an own pass are shown", async () => {
  const stored = scratch("own.json");
  const own = { name: "mine", counters: { loops: 1234 }, remarks: { "<b>": 2 }, rules: { constructor: 3 } };
  writeFileSync(stored, JSON.stringify({ version: 1, functions: [], total: {}, passes: [own] }));
  const page = await open(makePage(stored));
  assert.deepEqual(await countsOf(page, "Counters of passes"), { "mine: loops": 1234 });
  assert.deepEqual(await countsOf(page, "Remarks of passes"), { "mine: <b>": 2 });
  assert.deepEqual(await countsOf(page, "Rules"), { constructor: 3 });
});

test("hostile names stay text", async () => {
  const page = await open(makePage("../data/names.ll", "-p", "light"));
  const all = await names(page);
  assert.ok(all.includes("</script><img src=x onerror=alert(1)><!--"));
  for (const index of all.keys()) {
    await page.locator(".functions a").nth(index).click();
    await page.locator("#function:visible").waitFor();
    assert.equal(await textOf(page, "#title .name"), all[index]);
    await page.goBack();
    await page.locator("#overview:visible").waitFor();
  }
  assert.equal(await page.locator("img").count(), 0);
});
