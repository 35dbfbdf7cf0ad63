// The graph of a function: its passes, its nodes, and where the view goes.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import {
  boxOf,
  CALLS,
  countInView,
  enter,
  follow,
  functionOf,
  goToPass,
  INLINING,
  makePage,
  makeReport,
  open,
  parsed,
  SAMPLE,
  scratch,
  select,
  textOf,
  total,
} from "./harness.js";

const sample = makePage(SAMPLE, ...INLINING);
const calls = makePage(CALLS, ...INLINING);

/** A function of many screens. Only near its end is there a call to inline, and a sum to simplify. */
function longPage() {
  const lines = ["@v = global i32 0", "define internal i32 @twice(i32 %x) { %y = mul i32 %x, %x  ret i32 %y }"];
  lines.push("define i32 @long(i32 %a) {", "br label %b0");
  for (let n = 0; n < 178; n++) {
    lines.push(`b${n}:`, "store volatile i32 %a, ptr @v", `br label %b${n + 1}`);
  }
  lines.push("b178:", "%t = load volatile i32, ptr @v", "%r = call i32 @twice(i32 %t)", "br label %last");
  lines.push("last:", "%s = add i32 %r, 0", "ret i32 %s", "}");
  const input = scratch("long.ll");
  writeFileSync(input, lines.join("\n"));
  return makePage(input, "-p", "simplify,inline,control-flow");
}
const long = longPage();

test("every function has its graph, with the nodes and the reasons of the report", async () => {
  const { report } = makeReport("run", SAMPLE);
  const file = makePage(SAMPLE);
  for (const { name, alive, calls_left = [], declined = [] } of report.functions) {
    const page = await open(file, `#f=${name}`);
    assert.equal(parsed(await textOf(page, "#passes [aria-current] small")), total(alive));
    for (const opcode of ["Block", "Call", "Load", "Add"]) {
      await page.fill("#find", opcode);
      if (opcode in alive) assert.equal(await textOf(page, "#found"), `${alive[opcode]} found`, `${opcode} in ${name}`);
    }
    for (const { node, reason } of [...calls_left, ...declined]) {
      await select(page, `n${node}`);
      assert.ok((await page.locator(".verdict .chip").allTextContents()).includes(reason), `n${node} in ${name}`);
    }
    await page.close();
  }
});

test("a function steps through its passes, and the address keeps the place", async () => {
  const page = await open(sample, "#f=gcd&p=0");
  await page.locator(".row", { hasText: "Load" }).first().click();
  const before = await boxOf(page, ".row.selected");
  assert.match(await textOf(page, "#details"), /sample\.c:\d+.*Operands.*Users.*removed by scalars\/promote/);
  assert.notEqual(await page.locator(".edge.data").getAttribute("d"), "");

  await page.keyboard.press("ArrowRight");
  assert.match(await textOf(page, "#passes [aria-current]"), /scalars/);
  const after = await boxOf(page, ".row.selected.removed");
  assert.ok(Math.hypot(after.x - before.x, after.y - before.y) < 1);
  await page.reload();
  await page.locator(".row.selected.removed").waitFor();
});

test("a call that was not inlined has its reason, even if it arrived by inlining", async () => {
  const page = await open(calls, "#f=main");
  await select(page, "call calls.c:7");
  assert.equal(await textOf(page, ".row.selected .reason"), "noinline");
  assert.match(await textOf(page, ".verdict"), /^Not inlined noinline/);
  assert.match(
    await textOf(page, '#details [aria-label="Source"]'),
    /calls\.c:7:5 in wrap.*inlined at calls\.c:21:9 in main/,
  );

  const tight = await open(makePage(CALLS, ...INLINING, "--inline-callee", "1", "--inline-tiny", "1"), "#f=main");
  await select(tight, "call big");
  assert.match(await textOf(tight, ".verdict"), /node-budget\d+ \w+, limit \d+; --set inline\.\w+=\d+/);
});

test("a call that is made direct gets its new label", async () => {
  const page = await open(calls, "#f=apply");
  assert.doesNotMatch(await textOf(page, ".row.call"), /kept/);
  const input = scratch("direct.ll");
  const body = "%p = alloca ptr  store ptr @target, ptr %p  %f = load ptr, ptr %p  call void %f()  ret void";
  writeFileSync(input, `declare void @target()\ndefine void @f() { ${body} }`);
  const direct = await open(makePage(input, "-p", "scalars"), "#f=f&p=0");
  await select(direct, "call");
  assert.doesNotMatch(await textOf(direct, "#details h2"), /target/);
  await direct.keyboard.press("ArrowRight");
  assert.match(await textOf(direct, ".row.selected"), /Call target/);
  assert.match(await textOf(direct, "#details h2"), /Call target/);
});

test("the view follows an inlined call to its body, and back", async () => {
  const page = await open(long, "#f=long&p=0");
  await select(page, "call");
  await goToPass(page, "inline");
  for (const key of ["ArrowRight", "ArrowRight", "End"]) {
    assert.equal(await countInView(page, '.row.marked:has-text("Mul")'), 1);
    assert.match(await textOf(page, '[aria-label="In its place"]'), /Mul i32/);
    await page.keyboard.press(key);
  }
  await select(page, "mul");
  await page.keyboard.press("Home");
  assert.equal(await countInView(page, ".row.marked.call"), 1);
});

test("the changes come into view with a pass, a count or a rewrite", async () => {
  const page = await open(long, "#f=long&p=0");
  const lookAway = async () => {
    await select(page, "start");
    await page.keyboard.press("Escape");
    assert.equal(await countInView(page, '.row.removed:is(.call, :has-text("Add i32"))'), 0);
  };
  await lookAway();
  await page.keyboard.press("ArrowRight");
  assert.equal(await countInView(page, '.row.removed:has-text("Add")'), 1);

  await goToPass(page, "inline");
  await lookAway();
  await follow(page.getByRole("link", { name: /\d+ created/ }));
  assert.equal(await countInView(page, '.row.created.marked:has-text("Mul")'), 1);
  await lookAway();
  await follow(page.getByRole("link", { name: "inline-call" }));
  assert.equal(await countInView(page, ".row.removed.marked.call"), 1);

  await page.locator("#minimap").click({ position: { x: 60, y: 60 } });
  assert.equal(await countInView(page, ".row.marked"), 0);
  await page.getByRole("link", { name: "inline-call" }).click();
  assert.equal(await countInView(page, ".row.removed.marked.call"), 1);
});

test("a node with 178 users has their count, and all of them on request", async () => {
  const page = await open(long, "#f=long&p=0");
  await select(page, "store");
  await follow(page.locator('[aria-label="Operands"] a', { hasText: "Proj i32" }));
  const users = page.locator('[aria-label="Users"]');
  assert.equal(await users.locator("h3").textContent(), "Users178");
  await users.getByRole("button", { name: /\d+ more/ }).click();
  assert.equal(await users.locator("li").count(), 178);
});

test("a search ignores case, knows lines exactly, and counts", async () => {
  const page = await open(sample, "#f=weighted_sum");
  const { report } = makeReport("stats", SAMPLE, ...INLINING);
  const { Phi, PhiM } = functionOf(report, "weighted_sum").alive;
  await page.fill("#find", "phi");
  assert.equal(await page.locator(".row.marked").count(), Phi + PhiM);
  await page.press("#find", "Enter");
  await page.press("#find", "Enter");
  assert.equal(await textOf(page, "#found"), `2 of ${Phi + PhiM}`);
  await page.press("#find", "Shift+Enter");
  assert.equal(await textOf(page, "#found"), `1 of ${Phi + PhiM}`);

  await page.fill("#find", "sample.c:2");
  assert.equal(await textOf(page, "#found"), "none");
  await page.fill("#find", "mul sample.c:28");
  assert.equal(await textOf(page, "#found"), "2 found");
});

test("an inlined node leads to its original, and that to its copies", async () => {
  const page = await open(sample, "#f=nearest");
  await select(page, "mul sample.c:8");
  await enter(page.locator('[aria-label="Origin"] a.name'));
  assert.match(await textOf(page, ".row.selected"), /Mul/);
  assert.match(await textOf(page, "#details"), /copied from square by inline\/inline-call.*Lives on in \d+ copies/);
  await enter(page.locator("#details a.name", { hasText: "nearest" }).first());
  assert.match(await textOf(page, ".row.selected"), /Mul/);
});

test("the pointer pans and zooms, and a far graph is a map with the selection", async () => {
  const page = await open(long, "#f=long&p=0");
  await select(page, "call");
  const before = await boxOf(page, ".row.selected");
  await page.mouse.move(100, 300);
  await page.mouse.down();
  await page.mouse.move(160, 340, { steps: 2 });
  await page.mouse.up();
  const after = await boxOf(page, ".row.selected");
  assert.deepEqual([after.x - before.x, after.y - before.y].map(Math.round), [60, 40]);

  await page.mouse.wheel(0, 800);
  await page.locator("#scene.far").waitFor();
  await page.getByRole("button", { name: "Fit" }).click();
  assert.equal(await countInView(page, "#scene .ring"), 1);
  const ring = await boxOf(page, "#scene .ring");
  assert.ok(ring.width > 20);
  await page.mouse.click(ring.x + ring.width / 2, ring.y + ring.height / 2);
  assert.equal(await countInView(page, ".row.selected"), 1);

  await page.locator("#minimap").click({ position: { x: 60, y: 1 } });
  assert.equal(await countInView(page, '.row:has-text("Start")'), 1);
});

test("no two blocks overlap, in any pass", async () => {
  const page = await open(makePage(SAMPLE), "#f=main&p=0", { viewport: { width: 4000, height: 4000 } });
  for (let left = await page.locator("#passes a").count(); left > 0; left--) {
    await page.keyboard.press("0");
    const boxes = await page
      .locator(".block")
      .evaluateAll((all) => all.map((it) => it.getBoundingClientRect().toJSON()));
    assert.ok(boxes.length > 1);
    for (const [index, a] of boxes.entries()) {
      assert.ok(
        boxes
          .slice(0, index)
          .every((b) => a.right < b.left || b.right < a.left || a.bottom < b.top || b.bottom < a.top),
      );
    }
    await page.keyboard.press("ArrowRight");
  }
});

test("a loop that a pass declined has the reason in its row and on its line", async () => {
  const passes = ["-p", "scalars,simplify,rotate,unroll-fully"];
  const { declined = [] } = functionOf(makeReport("stats", SAMPLE, ...passes).report, "digit_sum");
  const loop = declined.find(({ pass }) => pass === "unroll-fully");
  assert.ok(loop);
  const page = await open(makePage(SAMPLE, ...passes), `#f=digit_sum&n=n${loop.node}`);
  assert.equal(await textOf(page, ".row.selected.head .reason"), loop.reason);
  assert.match(await textOf(page, ".verdict"), /^Left alone by unroll-fully/);
  assert.equal(await textOf(page, ".line .chip.declined"), `loop unroll-fully: ${loop.reason}`);
});

test("many constants are folded, and unfold when they are asked for", async () => {
  const page = await open(sample, "#f=main");
  assert.equal(await page.locator('.row:has-text("Const")').count(), 0);
  await select(page, "const 1071");
  await page.keyboard.press("Escape");
  await select(page, "start");
  await page.click(".unfold");
  assert.equal(await page.locator('.row:has-text("Const i32 1071")').count(), 1);
});
