// Opens pages in headless Chromium, offline, and notes whatever goes wrong in them.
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

// Fails if the page logs an error or asks for anything but itself while `use` has it.
export async function withPage(browser, file, options, use) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, offline: true, ...options });
  const address = pathToFileURL(file).href;
  const faults = [];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url() !== address && faults.push(`request for ${request.url()}`));
  try {
    await page.goto(address);
    await use(page);
    assert.deepEqual(faults, []);
  } finally {
    await page.close();
  }
}
