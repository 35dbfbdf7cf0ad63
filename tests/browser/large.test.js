// The page of SQLite. $LARGE_PROGRAM names its sqlite.ll; without that, nothing is tested here.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { countInView, enter, goToPass, makePage, open, select, textOf } from "./harness.js";

const skip = !process.env.LARGE_PROGRAM;
const file = skip ? "" : makePage(process.env.LARGE_PROGRAM ?? "");

/**
 * How much lighter the lighter of two colours is, as WCAG defines it.
 * @param {string[]} colours Such as `rgb(1, 2, 3)`.
 */
function contrast(...colours) {
  const lights = colours.map((colour) => {
    const [red, green, blue] = (colour.match(/\d+/g) ?? []).map((part) => (Number(part) / 255) ** 2.2);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  });
  return Math.max(...lights) / Math.min(...lights);
}

test("it is under 25 MB, and has every graph", { skip }, async () => {
  assert.ok(statSync(file).size < 25e6, `${statSync(file).size} bytes`);
  const page = await open(file);
  const data = await textOf(page, "#report");
  assert.ok(data.split('"graph":{').length > 2000 && !data.includes('"graph":null'));
  assert.equal(await countInView(page, 'h2:text-is("Inlining"), h2:text-is("Time")', "#overview"), 2);
  await enter(page.getByRole("link", { name: "sqlite3VdbeExec", exact: true }));
  assert.ok((await page.locator(".row").count()) < 1000);
});

for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
  test(`the map of its largest function can be seen, ${colorScheme}`, { skip }, async () => {
    const page = await open(file, "#f=sqlite3VdbeExec", { colorScheme });
    await select(page, "switch");
    await page.keyboard.press("0");
    assert.equal(await countInView(page, "#scene .ring"), 1);
    const paper = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const blocks = page.locator("#scene .patch").first();
    assert.ok(contrast(paper, await blocks.evaluate((it) => getComputedStyle(it).fill)) > 3);
    assert.ok(contrast(paper, await page.locator("#scene .ring").evaluate((it) => getComputedStyle(it).stroke)) > 3);
  });
}

test("the view follows a call of its largest function past its inlining", { skip }, async () => {
  const page = await open(file, "#f=sqlite3VdbeExec&p=0");
  await select(page, "call sqlite3VdbeMemSetNull");
  assert.match(await textOf(page, ".verdict"), /^Inlined/);
  await goToPass(page, "inline");
  for (const key of ["ArrowRight", "ArrowRight", "End"]) {
    await page.keyboard.press(key);
    assert.ok((await countInView(page, ".row.marked")) > 0);
  }
});
