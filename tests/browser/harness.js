// What the tests share: making pages, and opening them in headless Chromium. $IRSCOPE names the command, and $CHROMIUM
// the browser if it is not on the PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {Record<string, number>} Counts */
/**
 * The parts of a JSON report that the tests read.
 * @typedef {object} FunctionReport
 * @property {string} name
 * @property {string} file
 * @property {boolean} deleted
 * @property {Counts} alive
 * @property {number} calls
 * @property {number} [calls_inlined]
 * @property {number} [times_inlined]
 * @property {Counts} [executed]
 * @property {Counts} [lines]
 * @property {{id: number, executed?: number}[]} blocks
 * @property {{node: number, callee: string, reason: string}[]} [calls_left]
 * @property {{node: number, pass: string, reason: string}[]} [declined]
 */
/**
 * @typedef {object} Report
 * @property {FunctionReport[]} functions
 * @property {{alive: Counts, calls: number, executed?: Counts}} total
 * @property {{name: string, rules: Counts, created: Counts, removed: Counts}[]} passes
 * @property {{attempted: number, inlined: number, refused: Counts}} inlining
 * @property {{functions: {name: string, file?: string, total_ns: number}[]}} timers
 */

export const SAMPLE = "../../examples/sample.ll";
export const CALLS = "cases/calls.c";
/** Passes under which the cases have what the tests look for, whatever `default` becomes. */
export const INLINING = ["-p", "scalars,simplify,inline,simplify,unused-functions,dead-nodes"];

const folder = mkdtempSync(join(tmpdir(), "irscope"));
let files = 0;
/** @type {import("playwright-core").Browser | undefined} */
let browser;
/** @type {string[]} The errors, dialogs and requests of the open pages. No test may leave any. */
const faults = [];

afterEach(async () => {
  for (const context of browser?.contexts() ?? []) await context.close();
  assert.deepEqual(faults.splice(0), []);
});
after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

/** @param {string} name */
export function scratch(name) {
  files++;
  return join(folder, `${files}-${name}`);
}

/** @param {string} name */
export function which(name) {
  return execFileSync("which", [name]).toString().trim();
}

/** @param {string[]} words */
export function irscope(...words) {
  execFileSync(process.env.IRSCOPE ?? "irscope", words);
}

/**
 * Writes a page, and gives its file.
 * @param {string[]} words The inputs and options of `report`.
 */
export function makePage(...words) {
  const file = scratch("report.html");
  irscope("report", "-o", file, ...words);
  return file;
}

/**
 * Writes a JSON report.
 * @param {"stats" | "run"} command
 * @param {string[]} words
 * @returns {{file: string, report: Report}}
 */
export function makeReport(command, ...words) {
  const file = scratch("report.json");
  irscope(command, command === "run" ? "--stats" : "-o", file, ...words);
  return { file, report: JSON.parse(readFileSync(file, "utf8")) };
}

/**
 * Opens a page at an address, and waits until that is shown.
 * @param {string} file
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function open(file, address = "", options = {}) {
  const executablePath = process.env.CHROMIUM ?? which("chromium");
  browser ??= await chromium.launch({ executablePath, args: ["--disable-background-networking"] });
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, ...options });
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", () => faults.push("a dialog opened"));
  page.on("request", (request) => {
    if (!request.url().startsWith("file:")) faults.push(request.url());
  });
  await page.goto(pathToFileURL(file).href + address);
  await page.locator("main:visible").waitFor();
  return page;
}

/**
 * Clicks a link, and waits until the page has followed it within the view.
 * @param {import("playwright-core").Locator} link
 */
export async function follow(link) {
  const page = link.page();
  const followed = await page.evaluateHandle(() => ({
    promise: new Promise((resolve) => addEventListener("hashchange", () => resolve(null), { once: true })),
  }));
  await link.click();
  await followed.evaluate(({ promise }) => promise);
}

/**
 * Clicks a link to a function, and waits until that is unpacked.
 * @param {import("playwright-core").Locator} link
 */
export async function enter(link) {
  const name = (await link.textContent()) ?? "";
  await link.click();
  await link.page().locator("#title").getByText(name, { exact: true }).waitFor();
}

/**
 * @param {Page} page
 * @param {string} pass
 */
export function goToPass(page, pass) {
  return follow(page.locator("#passes a", { has: page.getByText(pass, { exact: true }) }).first());
}

/**
 * Searches the graph, selects the first node that is found, and returns to the graph.
 * @param {Page} page
 * @param {string} query
 */
export async function select(page, query) {
  await page.fill("#find", query);
  await page.press("#find", "Enter");
  await page.press("#find", "Escape");
  await page.locator(".row.selected").waitFor();
}

/**
 * @param {Page} page
 * @param {string} selector
 */
export async function textOf(page, selector) {
  return (await page.locator(selector).textContent()) ?? "";
}

/**
 * The cells of all rows of a card.
 * @param {Page} page
 * @param {string} title
 */
export async function rowsOf(page, title) {
  const card = page.locator(`main:visible .card:has(h2:text-is("${title}"))`);
  while (await card.locator("button.rest").isVisible()) await card.locator("button.rest").click();
  return card.locator("tbody tr").evaluateAll((rows) => {
    return rows.map((row) => [...row.children].map((cell) => cell.textContent ?? ""));
  });
}

/**
 * The names in the table of functions.
 * @param {Page} page
 */
export function names(page) {
  return page.locator("main:visible .functions .name").allTextContents();
}

/**
 * @param {Page} page
 * @param {string} selector
 */
export async function boxOf(page, selector) {
  const box = await page.locator(selector).first().boundingBox();
  assert.ok(box, `${selector} is not shown`);
  return box;
}

/**
 * How many elements have their middle inside of another.
 * @param {Page} page
 * @param {string} selector
 */
export async function countInView(page, selector, container = "#canvas") {
  const view = await boxOf(page, container);
  return page.locator(selector).evaluateAll((elements, { x, y, width, height }) => {
    const boxes = elements.map((element) => element.getBoundingClientRect());
    const middles = boxes.map((box) => ({ across: box.x + box.width / 2 - x, down: box.y + box.height / 2 - y }));
    return middles.filter(({ across, down }) => across > 0 && across < width && down > 0 && down < height).length;
  }, view);
}

/**
 * The number that a text such as `−1,234` stands for.
 * @param {string} text
 */
export function parsed(text) {
  return Number(text.replace("−", "-").replaceAll(",", ""));
}

/** @param {Counts | undefined} counts */
export function total(counts) {
  return Object.values(counts ?? {}).reduce((a, b) => a + b, 0);
}

/**
 * @param {Report} report
 * @param {string} name
 */
export function functionOf(report, name) {
  const found = report.functions.find((row) => row.name === name);
  assert.ok(found, `the report has no ${name}`);
  return found;
}
