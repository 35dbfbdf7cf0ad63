// The page in Firefox, which is driven over WebDriver BiDi. $FIREFOX names it if it is not `firefox-esr` on the PATH.
import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { firefox } from "playwright-core";
import { CALLS, countInView, enter, INLINING, makePage, select, textOf, which } from "./harness.js";

test("Firefox unpacks a function, and shows its graph beside its source", async () => {
  const file = makePage(CALLS, ...INLINING);
  const browser = await firefox.launch({
    channel: "moz-firefox",
    executablePath: process.env.FIREFOX ?? which("firefox-esr"),
  });
  try {
    // Firefox cannot pretend to have other media settings.
    const media = { colorScheme: null, contrast: null, forcedColors: null, reducedMotion: null };
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, ...media });
    /** @type {string[]} */
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    await page.goto(pathToFileURL(file).href);
    await enter(page.getByRole("link", { name: "main" }));
    await select(page, "call puts");
    assert.equal(await countInView(page, ".row.selected"), 1);
    assert.match(await textOf(page, ".verdict"), /no-body/);
    assert.match(await textOf(page, ".line.selected code"), /puts\(argv\[0\]\)/);
    assert.deepEqual(errors, []);
  } finally {
    await browser.close();
  }
});
