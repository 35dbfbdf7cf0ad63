// Drives the HTML report in headless Chromium. $IRSCOPE names the command, $CHROMIUM the browser if it is not on the
// PATH, and $LARGE_PROGRAM an optional sqlite.ll.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking"] });
after(() => browser.close());

async function open(input, ...options) {
  const file = join(mkdtempSync(join(tmpdir(), "irscope")), "report.html");
  execFileSync(process.env.IRSCOPE, ["report", input, "-o", file, ...options]);
  const [page, faults] = [await browser.newPage({ viewport: { width: 1400, height: 900 } }), []];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", () => faults.push("a dialog opened"));
  page.on("request", (request) => request.url().startsWith("file:") || faults.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  return { page, faults, file };
}

const names = (page) => page.locator("#rows td:first-child").allTextContents();

test("the table of functions sorts and searches", async () => {
  const { page, faults } = await open("../../examples/sample.ll");
  await page.getByRole("button", { name: "function" }).click();
  const sorted = await names(page);
  assert.ok(sorted.length > 3);
  assert.deepEqual(sorted, sorted.toSorted());
  await page.fill("#search", "gcd");
  assert.deepEqual(await names(page), ["gcd"]);
  assert.deepEqual(faults, []);
});

test("a function steps through its passes, and a link keeps the selection", async () => {
  const { page, faults } = await open("../../examples/sample.ll");
  await page.getByRole("link", { name: "gcd" }).click();
  const load = page.locator(".row", { hasText: "Load" }).first();
  await load.click();
  await page.locator(".row.selected").waitFor();
  const before = await page.locator(".row.selected").boundingBox();
  assert.match(await page.textContent("#details"), /sample\.c:\d+.*Operands.*Users.*removed by scalars\/promote/);
  assert.ok((await page.locator(".edge.data").count()) > 0);

  await page.keyboard.press("ArrowRight");
  assert.match(await page.textContent("#passes [aria-current]"), /scalars/);
  const afterwards = await page.locator(".row.selected.removed").boundingBox();
  assert.deepEqual([afterwards.x, afterwards.y].map(Math.round), [before.x, before.y].map(Math.round));
  assert.ok((await page.locator(".row.created").count()) > 0);

  await page.reload();
  assert.equal(await page.locator(".row.selected.removed").count(), 1);
  const transform = () => page.getAttribute("#scene", "transform");
  const first = await transform();
  await page.mouse.move(300, 300);
  await page.mouse.down();
  await page.mouse.move(360, 340, { steps: 3 });
  await page.mouse.up();
  const panned = await transform();
  assert.notEqual(panned, first);
  await page.mouse.wheel(0, 200);
  await page.waitForFunction((old) => document.getElementById("scene").getAttribute("transform") !== old, panned);
  assert.deepEqual(faults, []);
});

test("hostile names stay text", async () => {
  const { page, faults } = await open("../data/names.ll", "-p", "light");
  const hostile = "</script><img src=x onerror=alert(1)><!--";
  assert.ok((await names(page)).includes(hostile));
  await page.getByRole("link", { name: hostile }).click();
  await page.locator(".row").first().waitFor();
  assert.equal(await page.textContent("#title"), hostile);
  assert.equal(await page.locator("img").count(), 0);
  assert.deepEqual(faults, []);
});

test("the largest function of SQLite can be explored", { skip: !process.env.LARGE_PROGRAM }, async () => {
  const { page, faults, file } = await open(process.env.LARGE_PROGRAM);
  assert.ok(statSync(file).size < 10e6);
  await page.getByRole("link", { name: "sqlite3VdbeExec" }).click();
  await page.locator("#passes a").last().click();
  await page.fill("#find", "Switch");
  await page.press("#find", "Enter");
  assert.match(await page.textContent(".row.selected"), /Switch/);
  assert.ok((await page.locator(".row").count()) < 1000);
  assert.deepEqual(faults, []);
});
