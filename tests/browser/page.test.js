// Drives the HTML report in headless Chromium. $IRSCOPE names the command, $CHROMIUM the browser if it is not on the
// PATH, and $LARGE_PROGRAM an optional sqlite.ll.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const SAMPLE = "../../examples/sample.ll";
const folder = mkdtempSync(join(tmpdir(), "irscope"));
const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking"] });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @param {string[]} words */
function irscope(...words) {
  execFileSync(process.env.IRSCOPE ?? "irscope", words);
}

/**
 * Makes a page and opens it. `faults` gathers its errors, dialogs and requests.
 * @param {string} input
 * @param {string[]} options
 */
async function open(input, ...options) {
  const file = join(folder, "report.html");
  irscope("report", input, "-o", file, ...options);
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", () => faults.push("a dialog opened"));
  page.on("request", (request) => {
    if (!request.url().startsWith("file:")) faults.push(request.url());
  });
  await page.goto(pathToFileURL(file).href);
  return { page, faults, file };
}

/** @param {Page} page */
function names(page) {
  return page.locator("#rows td:first-child").allTextContents();
}

/**
 * @param {Page} page
 * @param {string} selector
 */
async function textOf(page, selector) {
  return (await page.textContent(selector)) ?? "";
}

/**
 * The cells of the first row of a card of the overview.
 * @param {Page} page
 * @param {string} title
 */
function firstRow(page, title) {
  return page.locator(`.card:has(h2:text-is("${title}")) tbody tr:first-child td`).allTextContents();
}

/**
 * @param {Page} page
 * @param {string} selector
 */
async function cornerOf(page, selector) {
  const box = await page.locator(selector).boundingBox();
  assert.ok(box);
  return [Math.round(box.x), Math.round(box.y)];
}

/**
 * @param {Page} page
 * @param {string} text
 */
async function find(page, text) {
  await page.fill("#find", text);
  await page.press("#find", "Enter");
  await page.locator(".row.selected").waitFor();
}

test("the table of functions sorts and searches", async () => {
  const { page, faults } = await open(SAMPLE);
  await page.getByRole("button", { name: "function" }).click();
  const sorted = await names(page);
  assert.ok(sorted.length > 3);
  assert.deepEqual(sorted, sorted.toSorted());
  await page.getByRole("button", { name: "function" }).click();
  assert.deepEqual(await names(page), sorted.toReversed());
  await page.fill("#search", "gcd");
  assert.deepEqual(await names(page), ["gcd"]);
  assert.deepEqual(faults, []);
});

test("a function steps through its passes, and a link keeps the selection", async () => {
  const { page, faults } = await open(SAMPLE);
  await page.getByRole("link", { name: "gcd" }).click();
  await page.locator(".row", { hasText: "Load" }).first().click();
  const before = await cornerOf(page, ".row.selected");
  assert.match(await textOf(page, "#details"), /sample\.c:\d+.*Operands.*Users.*removed by scalars\/promote/);
  assert.ok((await page.locator(".edge.data").count()) > 0);

  await page.keyboard.press("ArrowRight");
  assert.match(await textOf(page, "#passes [aria-current]"), /scalars/);
  assert.deepEqual(await cornerOf(page, ".row.selected.removed"), before);
  assert.ok((await page.locator(".row.created").count()) > 0);

  await page.reload();
  assert.equal(await page.locator(".row.selected.removed").count(), 1);
  assert.deepEqual(faults, []);
});

test("the graph pans and zooms", async () => {
  const { page, faults } = await open(SAMPLE);
  await page.getByRole("link", { name: "gcd" }).click();
  const start = '.row[data-node="0"]';
  const [x, y] = await cornerOf(page, start);
  await page.mouse.move(300, 300);
  await page.mouse.down();
  await page.mouse.move(360, 340, { steps: 2 });
  await page.mouse.up();
  assert.deepEqual(await cornerOf(page, start), [x + 60, y + 40]);
  await page.mouse.wheel(0, 200);
  await page.locator('#scene[transform^="scale(0."]').waitFor();
  assert.deepEqual(faults, []);
});

test("an inlined node names the function that it came from, and its original the copy", async () => {
  const { page, faults } = await open(SAMPLE, "-p", "scalars,inline,unused-functions");
  await page.getByRole("link", { name: "square" }).click();
  await find(page, "Mul");
  assert.match(await textOf(page, "#details"), /lives on in \d copies: .* in main/);
  await page.click("#home");
  await page.getByRole("link", { name: "distance2" }).click();
  await page.locator("#passes a", { hasText: "inline" }).first().click();
  await page.locator("#details", { hasText: "After inline" }).waitFor();
  await find(page, "Mul");
  assert.match(await textOf(page, "#details"), /copied from square by inline\/inline-call/);
  assert.deepEqual(faults, []);
});

test("a profile puts the hottest function and call first", async () => {
  const profile = join(folder, "run.json");
  irscope("run", SAMPLE, "-p", "scalars", "--stats", profile);
  /** @type {{functions: {name: string, executed?: Record<string, number>}[]}} */
  const run = JSON.parse(readFileSync(profile, "utf8"));
  const work = run.functions.map(({ name, executed }) => ({ name, nodes: Object.values(executed ?? {}).reduce((a, b) => a + b, 0) }));
  work.sort((a, b) => b.nodes - a.nodes);

  const { page, faults } = await open(SAMPLE, "-p", "scalars", "--profile", profile);
  assert.equal((await names(page))[0], work[0].name);
  const [callee, reason] = await firstRow(page, "Hottest calls that were not inlined");
  assert.deepEqual([callee, reason], ["square", "not-considered"]);
  assert.match((await firstRow(page, "Hottest lines"))[0], /sample\.c:\d+$/);
  assert.deepEqual(faults, []);
});

test("the counters and remarks of an own pass are shown", async () => {
  const stored = join(folder, "own.json");
  const own = { name: "mine", counters: { loops: 1234 }, remarks: { "<b>": 2 } };
  writeFileSync(stored, JSON.stringify({ version: 1, functions: [], total: {}, passes: [own] }));
  const { page, faults } = await open(stored);
  assert.deepEqual(await firstRow(page, "Counters of passes"), ["mine: loops", "", "1,234"]);
  assert.deepEqual(await firstRow(page, "Remarks of passes"), ["mine: <b>", "", "2"]);
  assert.deepEqual(faults, []);
});

test("hostile names stay text", async () => {
  const { page, faults } = await open("../data/names.ll", "-p", "light");
  const hostile = "</script><img src=x onerror=alert(1)><!--";
  assert.ok((await names(page)).includes(hostile));
  await page.getByRole("link", { name: hostile }).click();
  await page.locator(".row").first().waitFor();
  assert.equal(await textOf(page, "#title"), hostile);
  assert.equal(await page.locator("img").count(), 0);
  assert.deepEqual(faults, []);
});

test("the largest function of SQLite can be explored", { skip: !process.env.LARGE_PROGRAM }, async () => {
  const { page, faults, file } = await open(process.env.LARGE_PROGRAM ?? "");
  assert.ok(statSync(file).size < 10e6);
  await page.getByRole("link", { name: "sqlite3VdbeExec" }).click();
  await page.locator("#passes a").last().click();
  await find(page, "Switch");
  assert.match(await textOf(page, ".row.selected"), /Switch/);
  assert.ok((await page.locator(".row").count()) < 1000);
  assert.deepEqual(faults, []);
});
