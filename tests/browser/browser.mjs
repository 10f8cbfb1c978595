// Opens pages in headless Chromium, offline, and records their errors.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const ROWS = "#gradebook tbody tr:not([hidden])";
const QUIET_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"];

export function launch() {
  const names = ["chromium", "chromium-browser"];
  const folders = process.env.PATH.split(delimiter);
  const found = folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync);
  assert.ok(found, "chromium is not on PATH");
  return chromium.launch({ executablePath: found, args: QUIET_FLAGS });
}

export const column = (page, name) => page.locator(`${ROWS} .${name}`).allTextContents();

// Opens `file` and passes the page to `use`. Fails on a logged error or any other request.
export async function withPage(browser, file, options, use) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, offline: true, ...options });
  const address = pathToFileURL(file).href;
  const errors = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("request", (request) => request.url() !== address && errors.push(`request for ${request.url()}`));
  try {
    await page.goto(address);
    await use(page);
    assert.deepEqual(errors, []);
  } finally {
    await page.close();
  }
}
