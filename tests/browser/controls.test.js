// The keyboard, narrow windows, and what the page says when it cannot show what is asked for.
import assert from "node:assert/strict";
import { test } from "node:test";
import { boxOf, countInView, enter, INLINING, makePage, makeReport, open, SAMPLE, textOf } from "./harness.js";

const sample = makePage(SAMPLE, ...INLINING);

/** @param {import("playwright-core").Page} page */
function focusOf(page) {
  return page.evaluate(() => document.activeElement?.id || document.activeElement?.textContent);
}

test("the keyboard alone opens a function, moves in it, and leaves it", async () => {
  const page = await open(sample);
  const { keyboard } = page;
  for (let left = 40; left > 0 && (await focusOf(page)) !== "weighted_sum"; left--) await keyboard.press("Tab");
  await keyboard.press("Enter");
  await page.locator("#canvas:focus").waitFor();

  await keyboard.press("ArrowDown");
  await keyboard.press("ArrowDown");
  assert.match(await textOf(page, ".row.selected"), /Start/);
  const first = await boxOf(page, ".row.selected");
  await keyboard.press("Shift+ArrowLeft");
  assert.equal(Math.round((await boxOf(page, ".row.selected")).x - first.x), 120);
  await keyboard.press("+");
  assert.ok((await boxOf(page, ".row.selected")).width > 1.3 * first.width);
  await keyboard.press("-");
  assert.ok(Math.abs((await boxOf(page, ".row.selected")).width - first.width) < 1);

  await keyboard.press("/");
  await keyboard.type("cmp");
  await keyboard.press("Enter");
  await keyboard.press("Escape");
  assert.equal(await focusOf(page), "canvas");
  assert.match(await textOf(page, ".row.selected"), /Cmp/);
  await keyboard.press("?");
  assert.ok(await page.locator("#help").isVisible());
  await keyboard.press("Escape");
  assert.equal(await page.locator(".row.selected").count(), 1);
  await keyboard.press("Escape");
  assert.equal(await page.locator(".row.selected").count(), 0);
  await keyboard.press("Escape");
  assert.ok(await page.locator("#overview").isVisible());
  assert.equal(await focusOf(page), "weighted_sum");
});

test("the focus stays in the passes, the panel and the source", async () => {
  const page = await open(sample, "#f=weighted_sum&p=0&n=n2");
  await page.focus("#passes [aria-current]");
  await page.keyboard.press("ArrowRight");
  assert.match((await focusOf(page)) ?? "", /^scalars/);

  await page.locator('[aria-label="Users"] a').first().focus();
  await page.keyboard.press("Enter");
  await page.locator("#details h2", { hasText: "Proj" }).waitFor();
  assert.equal(await focusOf(page), "details");

  await page.keyboard.press("Escape");
  await page.focus("#source");
  await page.keyboard.press("ArrowDown");
  const first = await textOf(page, ".line.marked i");
  await page.keyboard.press("ArrowDown");
  assert.equal(Number(await textOf(page, ".line.marked i")), Number(first) + 1);
  assert.equal(await focusOf(page), "source");
});

test("the panels fold in a window of 640 pixels", async () => {
  const page = await open(sample, "", { viewport: { width: 640, height: 720 } });
  /** @param {string} selector */
  const overflows = (selector) => page.locator(selector).evaluate((it) => it.scrollWidth > it.clientWidth);
  assert.ok(!(await overflows("#overview")));
  await enter(page.getByRole("link", { name: "weighted_sum" }));
  assert.equal((await boxOf(page, "#canvas")).width, 640);
  assert.ok(!(await overflows("body")));

  await page.locator(".row", { hasText: "Cmp" }).click();
  assert.ok(await page.locator("#details").isVisible());
  assert.ok((await boxOf(page, "#canvas")).height > 250);
  await page.getByRole("button", { name: "Source" }).click();
  assert.ok(await page.locator("#details").isHidden());
  assert.equal(await countInView(page, ".line.selected", "#source"), 1);
  assert.equal(await countInView(page, ".row.selected"), 1);
});

test("a deleted function, one without a graph and a bad address say so", async () => {
  const deleted = await open(sample, "#f=square");
  assert.match(await textOf(deleted, "#notice"), /deleted after it was inlined 2 times/);
  assert.match(await textOf(deleted, "#details"), /removed by unused-functions.*Copied into.*distance2/);

  const chosen = await open(makePage(SAMPLE, ...INLINING, "-f", "gcd"), "#f=main");
  const stored = await open(makePage(makeReport("stats", SAMPLE, ...INLINING).file), "#f=main");
  for (const page of [chosen, stored]) {
    assert.match(await textOf(page, "#notice"), /no graph/);
    assert.match(await textOf(page, '[aria-label="Calls left"]'), /printf no-body/);
  }

  const notices = {
    "#f=nobody": /no function “nobody”/,
    "#f=gcd&p=99": /no pass “99”/,
    "#f=gcd&p=-1&n=n9999": /no pass “-1”.*no node “n9999”/,
    "#nonsense%": /nothing at “#nonsense%”/,
    "#view=comparison": /nothing at/,
  };
  for (const [address, notice] of Object.entries(notices)) {
    assert.match(await textOf(await open(sample, address), "#notice"), notice);
  }
  assert.ok(await (await open(sample, "#f=gcd")).locator("#notice").isHidden());
});
