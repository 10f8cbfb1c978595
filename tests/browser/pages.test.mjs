// Uses the pages as a teacher or student would. Screenshots and PDFs go to $SHOTS, if it is set.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { ROWS, column, launch, withPage } from "./browser.mjs";
import { TestDir, LONG_CASE, LONG_NAME, NAMED_CASES, NAMES, SUM_CASES, WIDE_CASES } from "./fixtures.mjs";

const PHONE = { viewport: { width: 320, height: 640 } };
const dir = new TestDir();
let browser;

before(async () => {
  dir.gradeClass();
  dir.gradeAgain();
  dir.gradeNamedCases();
  dir.verifyFaultyProblem();
  browser = await launch();
});
after(async () => {
  await browser?.close();
  dir.remove();
});

const testPage = (file, title, use, options) => test(title, () => withPage(browser, dir.path(file), options, use));
const shotPath = (name) => process.env.SHOTS && join(process.env.SHOTS, name);
const screenshot = (page, name, fullPage) => shotPath(name) && page.screenshot({ path: shotPath(`${name}.png`), fullPage });
const rowOf = (page, name) => page.locator(ROWS).filter({ has: page.locator(".name", { hasText: name }) });
const waitForDrawer = (page, text) => page.locator("#drawer[open] h2", { hasText: text }).first().waitFor();
const scrollsSideways = (part) => part.evaluate((element) => element.scrollWidth > element.clientWidth);

// Prints the page to PDF, and returns the text of each sheet.
async function print(page, name) {
  const input = await page.pdf({ format: "A4", margin: { top: "1cm", right: "1cm", bottom: "1cm", left: "1cm" }, path: shotPath(`${name}.pdf`) });
  return execFileSync("pdftotext", ["-layout", "-", "-"], { input, encoding: "utf8" }).split("\f").slice(0, -1);
}

testPage("class.html", "the printed gradebook has everybody and every case, under headings", async (page) => {
  await screenshot(page, "class");
  const sheets = await print(page, "class");
  const text = sheets.join("");
  // Once among the marks, once for `sum`, and twice for the 40 cases of `wide`.
  for (const name of NAMES.filter((name) => name.startsWith("student-"))) {
    assert.equal(text.match(new RegExp(`${name} +\\d`, "g")).length, 4, name);
  }
  for (const name of WIDE_CASES) assert.ok(text.includes(name), name);
  for (const sheet of sheets.filter((sheet) => /student-\d+ +\d/.test(sheet))) {
    assert.match(sheet, /(Marks|Cases of (sum|wide))[^]*Student/);
  }
});

testPage("named.html", "the first print of a gradebook has every case's column", async (page) => {
  const text = (await print(page, "named")).join("");
  assert.deepEqual(NAMED_CASES.filter((name) => !text.includes(name)), []);
});

testPage("class.html", "printing shows only the filtered rows, or only the open result", async (page) => {
  await page.fill("#search", "wrong");
  const filtered = (await print(page, "filtered")).join("");
  assert.ok(filtered.includes("filtered to 1 of 150") && !/student-149 +\d/.test(filtered));
  await page.click(`${ROWS} .mark`);
  await waitForDrawer(page, "wrong");
  const result = (await print(page, "result")).join("");
  assert.ok(result.includes("reason8") && result.includes("LINEEND") && !result.includes("Gradebook"));
});

testPage("pages/wrong.html", "a student's page prints every reason and whole lines, in dark ink", async (page) => {
  const text = (await print(page, "student")).join("");
  for (const at of SUM_CASES.keys()) assert.match(text, new RegExp(`actual +1 +reason${at}`));
  assert.equal(text.match(/x\s+ERREND/g).length, SUM_CASES.length);
  assert.ok(text.includes("LINEEND"));
  await page.emulateMedia({ media: "print" });
  for (const part of [".result .score", "mark"]) {
    const colour = await page.locator(part).first().evaluate((element) => getComputedStyle(element).color);
    assert.equal(colour, "rgb(0, 0, 0)", part);
  }
}, { colorScheme: "dark" });

testPage("pages/wrong.html", "a student's page is readable at 320 px", async (page) => {
  await page.click(".source summary");
  await screenshot(page, "student-320", true);
  assert.ok(!(await scrollsSideways(page.locator("html"))));
  const name = await page.locator(".row b", { hasText: LONG_CASE }).boundingBox();
  assert.ok(name.width > 160 && name.height < 70, JSON.stringify(name));
}, PHONE);

testPage("class.html", "the gradebook and its drawer are usable at 320 px", async (page) => {
  // Rows are drawn only near the window.
  await rowOf(page, "crashes").scrollIntoViewIfNeeded();
  await screenshot(page, "class-320", true);
  assert.ok(!(await scrollsSideways(page.locator("html"))));
  await rowOf(page, "crashes").locator(".mark").first().click();
  await waitForDrawer(page, "crashes");
  await screenshot(page, "drawer-320");
  assert.ok(!(await scrollsSideways(page.locator("#drawer"))));
  await page.click("#close");
}, PHONE);

testPage("class.html", "the most failed case shows its input, its answer and who fails it", async (page) => {
  await page.locator(".hard-cases button").first().click();
  await waitForDrawer(page, LONG_CASE);
  await screenshot(page, "case");
  const [input, answer] = await page.locator("#drawer pre").allTextContents();
  assert.ok(input.startsWith("8 7000 0 0"));
  assert.equal(answer, "7008\n");
  assert.equal(await page.textContent("#drawer .notice"), "Cut: this is the first 16 KiB of 39.1 KiB.");
  assert.equal(await page.textContent("#drawer .tally"), "2 of 149 fail it");
  assert.deepEqual(await page.locator(".who :is(.badge, button)").allTextContents(), ["RE", "crashes", "WA", "wrong"]);

  await page.click(".who >> text=crashes");
  await waitForDrawer(page, "crashes");
  await screenshot(page, "crash");
  assert.deepEqual(await page.locator("#drawer .case[open] b").allTextContents(), [LONG_CASE]);
  assert.equal(await page.textContent("#drawer .faulty"), "assert a < 8");
  assert.equal(await page.textContent("#drawer .faulty b"), "assert");
  await page.click("#back");
  await waitForDrawer(page, LONG_CASE);
});

testPage("class.html", "a case also opens from its column, from a result and from the list", async (page) => {
  await page.click("th.c >> text=w11");
  await waitForDrawer(page, "w11");
  await page.keyboard.press("Escape");
  await rowOf(page, "wrong").locator(".name").click();
  await page.click("#drawer .case:has(b:text-is('w12')) .link");
  await waitForDrawer(page, "w12");
  await page.keyboard.press("Escape");
  await page.click("#cases summary");
  await page.click("#cases >> text=w13");
  await waitForDrawer(page, "w13");
  assert.equal(await page.textContent("#drawer .tally"), "0 of 149 fail it");
});

testPage("verify.html", "a verify page shows its faults, and no green mark for one", async (page) => {
  await screenshot(page, "verify");
  assert.equal(await page.innerText("#conclusion h2"), "not verified: 2 faults");
  const faults = await page.locator("#conclusion li").allInnerTexts();
  assert.match(faults[0], /the input of 1 is not valid[^]*a number is negative/);
  assert.match(faults[1], /passes.py gets AC, but should get WA/);
  const tint = (name) => rowOf(page, name).locator(".badge").evaluate((badge) => getComputedStyle(badge).backgroundColor);
  assert.notEqual(await tint("passes.py"), await tint("right.py"));
  await page.selectOption("#verdict", "fault");
  assert.deepEqual(await column(page, "name"), ["wrong_answer/passes.py"]);
  await page.click(`${ROWS} .mark`);
  assert.match(await page.innerText("#drawer .fault"), /should get WA/);
});

testPage("again.html", "the class page lists needs-you items, adjustments, changes and copies", async (page) => {
  await page.click("#adjusted summary");
  await page.click("#copies summary");
  await screenshot(page, "again", true);
  assert.match(await page.innerText("#needs-you li"), /^dee[^]*first\.py[^]*student,/);
  assert.match(await page.innerText("#adjusted li"), /^bob sum 100 → 85 [^]*Name your <variables> well/);
  assert.match(await page.innerText("#adjusted li"), /100 - 10% = 90[^]*90 - 5 = 85/);
  assert.match(await page.innerText("#changes li"), /^ann sum 11.11 -> 100, gained 88.89, through 2 /);
  assert.deepEqual(await page.locator("#copies button").allTextContents(), ["bob", "cy"]);
  assert.equal(await page.locator("#warnings").count(), 0, "nothing is told twice");
  assert.match(await rowOf(page, "bob").locator(".mark").textContent(), /late adjusted 85 AC/);
  await page.click("#adjusted button");
  assert.match(await page.innerText("#drawer .adjustment"), /Name your <variables> well/);
  await page.keyboard.press("Escape");
  assert.match((await print(page, "again")).join(""), /Needs you[^]*Name your <variables> well[^]*adjusted +85/);
});

testPage("returned/bob.html", "a student sees the arithmetic of their mark, and the comment", async (page) => {
  await screenshot(page, "adjusted-320", true);
  assert.equal(await page.innerText(".score"), "85/100");
  assert.match(await page.innerText(".adjustment"), /100 - 10% = 90[^]*90 - 5 = 85[^]*Name your <variables> well/);
}, PHONE);

testPage("pages/half.html", "a student's page has a total, and a verdict for each problem", async (page) => {
  await screenshot(page, "half");
  assert.equal(await page.innerText("main > header p"), "Total 0/200");
  assert.deepEqual(await page.locator("nav .badge").allTextContents(), ["CE", "MISSING"]);
  assert.ok(await page.isVisible(".faulty"));
});

testPage("class.html", "a search ignores order, accents and punctuation", async (page) => {
  for (const [query, name] of [
    ["Alice Smith", "Smith, Alice"], ["garcia", "García, José"], ["JOSÉ,garcía", "García, José"],
    ["soren obrien", "O'Brien, Søren"], ["김미", "김민수"], ["dorff the third", LONG_NAME],
  ]) {
    await page.fill("#search", query);
    assert.deepEqual(await column(page, "name"), [name], query);
  }
});

testPage("class.html", "after Back the rows agree with the controls", async (page) => {
  await page.fill("#search", "r");
  await page.selectOption("#verdict", "WA");
  await page.uncheck("#show-cases");
  await page.goto("about:blank");
  await page.goBack();
  await page.waitForSelector("#gradebook.without-cases");
  assert.equal(await page.inputValue("#search"), "r");
  assert.deepEqual(await column(page, "name"), ["wrong"]);
});

for (const width of [320, 800]) {
  testPage("class.html", `at ${width} px a long name keeps its end, and covers no cell that has the focus`, async (page) => {
    await page.fill("#search", "Third");
    const name = page.locator(`${ROWS} .name`);
    await name.click();
    await waitForDrawer(page, "Third");
    await page.keyboard.press("Escape");
    const [cell, end] = [await name.boundingBox(), await name.locator(".cut > :last-child").boundingBox()];
    assert.ok(cell.width < width / 2 && end.width > 0 && end.x + end.width <= cell.x + cell.width);
    await page.keyboard.press("End");
    for (let step = 0; step < WIDE_CASES.length + SUM_CASES.length + 2; step++) {
      await page.keyboard.press("ArrowLeft");
      const focus = await page.locator(":focus").boundingBox();
      assert.ok(focus.x >= cell.x + cell.width - 1, `step ${step}: ${focus.x}`);
    }
  }, { viewport: { width, height: 800 } });
}

testPage("class.html", "a selection that ends outside a result leaves it open; a click there closes it", async (page) => {
  await rowOf(page, "wrong").locator(".name").click();
  await waitForDrawer(page, "wrong");
  const text = await page.locator("#drawer .text").first().boundingBox();
  await page.mouse.move(text.x + 100, text.y + 8);
  await page.mouse.down();
  await page.mouse.move(100, text.y + 8, { steps: 4 });
  await page.mouse.up();
  assert.ok(await page.isVisible("#drawer"));
  await page.mouse.click(100, 300);
  assert.ok(await page.isHidden("#drawer"));
});

testPage("class.html", "after / the search box and its first match are on the screen", async (page) => {
  await page.locator(".sheet").evaluate((sheet) => (sheet.scrollTop = sheet.scrollHeight));
  await page.keyboard.press("/");
  await page.keyboard.type("student");
  for (const part of ["#search", ROWS]) {
    const isOnTop = (element) => {
      const { left, top, height } = element.getBoundingClientRect();
      return element.contains(document.elementFromPoint(left + 20, top + height / 2));
    };
    // A row is drawn only in a frame after it has come near the window.
    await page.waitForFunction(isOnTop, await page.locator(part).first().elementHandle());
  }
}, { viewport: { width: 1200, height: 500 } });

testPage("class.html", "Page Down scrolls an open result, and not the page behind it", async (page) => {
  await rowOf(page, "wrong").locator(".name").click();
  await waitForDrawer(page, "wrong");
  await page.evaluate(() => scrollTo(0, 0));
  await page.keyboard.press("PageDown");
  await page.waitForFunction(() => document.getElementById("drawer").scrollTop > 0);
  assert.equal(await page.evaluate(() => scrollY), 0);
});

testPage("class.html", "a double click on a name leaves its result open", async (page) => {
  const name = rowOf(page, "wrong").locator(".name");
  await name.click();
  await waitForDrawer(page, "wrong");
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  assert.ok(await page.isVisible("#drawer"));
});
