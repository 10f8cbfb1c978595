// Drives a class report in headless Chromium. The report must hold a wrong answer with a diff.
// Usage: node tests/browser/check.mjs REPORT.html [SCREENSHOT.png]
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { ROWS, column, launch, withPage } from "./browser.mjs";

async function checkSorting(page) {
  const totals = await column(page, "total");
  const unknown = totals.filter((total) => total === "?");
  const rising = totals.filter((total) => total !== "?").sort((a, b) => a - b);
  const title = page.locator("th.total");
  await title.click();
  assert.equal(await title.getAttribute("aria-sort"), "ascending");
  assert.deepEqual(await column(page, "total"), [...rising, ...unknown]);
  await page.keyboard.press("Enter");
  assert.equal(await title.getAttribute("aria-sort"), "descending");
  assert.deepEqual(await column(page, "total"), [...rising.toReversed(), ...unknown]);
}

async function checkFiltering(page) {
  const everyone = await column(page, "name");
  const wanted = everyone.at(-1);
  await page.keyboard.press("/");
  await page.keyboard.type(wanted);
  assert.equal(await page.inputValue("#search"), wanted);
  assert.ok((await column(page, "name")).includes(wanted));
  await page.keyboard.type(" and nobody else");
  assert.equal(await page.locator("#gradebook tbody tr:visible").count(), 0);
  await page.fill("#search", "");
  assert.deepEqual(await column(page, "name"), everyone);

  const wrong = await page.locator(`${ROWS}:has(.WA) .name`).allTextContents();
  await page.selectOption("#verdict", "WA");
  assert.deepEqual(await column(page, "name"), wrong);
  assert.equal(await page.textContent("#count"), `${wrong.length} of ${everyone.length}`);
}

// Finds the first wrong case that has a diff. Some have none, such as those that a checker judged.
function findDiff() {
  const batches = [...document.querySelectorAll('script[type="text/html"]')];
  const views = new DOMParser().parseFromString(batches.map((batch) => batch.text).join(""), "text/html");
  const titles = document.querySelector("#gradebook thead tr").cells;
  const rows = [...document.querySelectorAll("#gradebook tbody tr:not([hidden])")];
  for (const [row, { cells }] of rows.entries()) {
    let explained = [];
    for (const [column, cell] of [...cells].entries()) {
      if (cell.dataset.result) {
        const { content = new DocumentFragment() } = views.getElementById(cell.dataset.result) ?? {};
        explained = [...content.querySelectorAll(".case:has(.diff) b")].map((b) => b.textContent);
      }
      const name = titles[column].textContent;
      if (cell.matches(".c.WA") && explained.includes(name)) {
        return { row, column, name, student: cells[0].textContent };
      }
    }
  }
}

async function assertDiffShown(page, { name, student }) {
  assert.equal(await page.textContent("#drawer[open] h2 small"), student);
  assert.deepEqual(await page.locator("#drawer .case[open] b").allTextContents(), [name]);
  assert.ok(await page.locator("#drawer .case[open] .diff :is(.expected, .actual)").first().isVisible());
}

async function checkOpeningDiffs(page) {
  const target = await page.evaluate(findDiff);
  assert.ok(target, "the report has no wrong answer with a diff");
  const cell = page.locator(ROWS).nth(target.row).locator("> *").nth(target.column);
  await cell.click();
  await assertDiffShown(page, target);
  await page.click("#close");
  assert.ok(await page.isHidden("#drawer"));

  await page.focus("#show-cases");
  const press = async (key, times = 1) => {
    for (let i = 0; i < times; i++) await page.keyboard.press(key);
  };
  await press("Tab");
  await press("Home");
  await press("ArrowUp", target.row + 1);
  assert.ok(await page.isVisible("thead .name:focus"), "the keys lead to the first header");
  await press("ArrowDown", target.row + 1);
  await press("ArrowRight", target.column);
  await press("Enter");
  await assertDiffShown(page, target);
  await press("Escape");
  assert.ok(await page.isHidden("#drawer"));
  assert.ok(await cell.evaluate((cell) => cell === document.activeElement), "the focus comes back");
}

// In a large report, the last student's results are stored compressed.
async function checkOpeningLastResult(page) {
  const name = page.locator(`${ROWS} .name`).last();
  await name.click();
  assert.equal(await page.textContent("#drawer[open] h2 small"), await name.textContent());
  await page.click("#close");
}

// Measures how long loading and sorting take. The times are printed, never asserted.
async function measure() {
  const frame = () => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  await frame();
  const loaded = performance.now();
  document.querySelector("thead .name").click();
  await frame();
  return `load ${Math.round(loaded)} ms, sort ${Math.round(performance.now() - loaded)} ms`;
}

const [report, screenshot] = process.argv.slice(2);
if (!report) {
  console.error("usage: node tests/browser/check.mjs REPORT.html [SCREENSHOT.png]");
  process.exit(2);
}
const browser = await launch();
try {
  let times;
  await withPage(browser, report, {}, async (page) => (times = await page.evaluate(measure)));
  await withPage(browser, report, {}, async (page) => {
    if (screenshot) await page.screenshot({ path: screenshot });
    await checkOpeningLastResult(page);
    await checkSorting(page);
    await checkFiltering(page);
    await checkOpeningDiffs(page);
  });
  const size = `${(statSync(report).size / 1e6).toFixed(1)} MB`;
  console.log(`${report}: sorts, filters and opens a diff, with no console error or request (${size}, ${times})`);
} finally {
  await browser.close();
}
