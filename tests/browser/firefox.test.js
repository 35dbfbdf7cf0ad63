// The page in Firefox. $FIREFOX names it if it is not `firefox-esr` on the PATH. Playwright drives only a Firefox of
// its own, so this test uses Puppeteer.
import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch } from "puppeteer-core";
import { CALLS, INLINING, makePage, which } from "./harness.js";

test("Firefox unpacks a function, and shows its graph beside its source", async () => {
  const file = makePage(CALLS, ...INLINING);
  const browser = await launch({ browser: "firefox", executablePath: process.env.FIREFOX ?? which("firefox-esr") });
  try {
    const page = await browser.newPage();
    /** @type {unknown[]} */
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    /** @param {string} selector */
    const textOf = (selector) => page.$eval(selector, (element) => element.textContent ?? "");

    await page.setViewport({ width: 1400, height: 900 });
    await page.goto(pathToFileURL(file).href);
    await page.click('.functions a[title="main"]');
    await page.waitForSelector(".row");
    await page.type("#find", "call puts\n");
    assert.match(await textOf(".verdict"), /no-body/);
    assert.match(await textOf(".line.selected code"), /puts\(argv\[0\]\)/);
    assert.ok(await (await page.$(".row.selected"))?.isIntersectingViewport());

    await page.click('.line[data-query="calls.c:21"] code');
    await page.click(".row.marked.call");
    assert.match(await textOf(".verdict"), /noinline/);
    assert.deepEqual(errors, []);
  } finally {
    await browser.close();
  }
});
