// Drives a class report in headless Chromium. The report must hold a wrong answer with a diff.
// Usage: node tests/browser/check.mjs REPORT.html [SCREENSHOT.png]
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const ROWS = "#gradebook tbody tr:not([hidden])";
const QUIET_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"];

function findChromium() {
  const names = ["chromium", "chromium-browser"];
  const folders = process.env.PATH.split(delimiter);
  const found = folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync);
  assert.ok(found, "chromium is not on PATH");
  return found;
}

const column = (page, name) => page.locator(`${ROWS} .${name}`).allTextContents();

async function sorts(page) {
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

async function filters(page) {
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

// The first wrong case that has a diff: a checker's verdict, for one, comes without.
function findDiff() {
  const titles = document.querySelector("#gradebook thead tr").cells;
  const rows = [...document.querySelectorAll("#gradebook tbody tr:not([hidden])")];
  for (const [row, { cells }] of rows.entries()) {
    let explained = [];
    for (const [column, cell] of [...cells].entries()) {
      if (cell.dataset.result) {
        const { content } = document.getElementById(cell.dataset.result);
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

async function opensDiffs(page) {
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

// Milliseconds until the next frame is drawn. They are printed, never asserted.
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
const browser = await chromium.launch({ executablePath: findChromium(), args: QUIET_FLAGS });
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, offline: true });
  const address = pathToFileURL(report).href;
  const faults = [];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url() !== address && faults.push(`request for ${request.url()}`));

  await page.goto(address);
  if (screenshot) await page.screenshot({ path: screenshot });
  await sorts(page);
  await filters(page);
  await opensDiffs(page);
  await page.reload();
  const times = await page.evaluate(measure);
  assert.deepEqual(faults, []);
  console.log(`${report}: sorts, filters and opens a diff, with no console error or request (${times})`);
} finally {
  await browser.close();
}
