// Reads the pages that show one program's results: a student's feedback, and the report of `run`.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launch, withPage } from "./browser.mjs";
import { TestDir } from "./fixtures.mjs";

const dir = new TestDir();
let browser;

const TOOL = `
[[case]]
name = "usage"
exit = 2
[[case]]
name = "reads"
args = ["fruit.txt"]
files = "files"
stdout = "APPLE"
[[case]]
name = "long"
stdin = "${"7 ".repeat(2000)}"
stdout = "1"
[[case]]
name = "close"
stdin = "close"
stdout = "0.334"
[[case]]
name = "crash"
stdin = "crash"
stdout = "1"
[[case]]
name = "broken"
hidden = true
`;

before(async () => {
  dir.write("cases/tool/problem.toml", TOOL);
  dir.write("cases/tool/broken.in", "");
  dir.write("cases/tool/files/fruit.txt", "apple\n");
  dir.write("cases/twice/problem.toml", "[submission]\ncall = 'twice'\n[[case]]\nname = 'four'\nstdin = '4'\nstdout = '8'\n");
  dir.write("class/ann/tool.py", "import sys\nassert sys.stdin.read().strip() != 'crash'\nprint(0.333)\n");
  dir.write("class/ann/twice.py", "def twice(n):\n    return n\n");
  dir.run("grade cases --submissions class --time-limit 10s --feedback pages --report class.html", 3);
  dir.write("echo/1.in", "first <line>\n");
  dir.write("echo/1.out", "first <line>\n");
  dir.run("run echo --cmd cat --time-limit 10s --show-output --report run.html", 0);
  browser = await launch();
});
after(async () => {
  await browser?.close();
  dir.remove();
});

const testPage = (file, title, use) => test(title, () => withPage(browser, dir.path(file), {}, use));
const caseNamed = (page, name) => page.locator(`.case:has(b:text-is('${name}'))`);

// Returns the titled texts of a case, whether it is folded or not.
function excerpts(page, name) {
  const pairs = (titles) => Object.fromEntries(titles.map((title) => [title.textContent, title.nextElementSibling.textContent]));
  return caseNamed(page, name).locator("h4").evaluateAll(pairs);
}

testPage("pages/ann.html", "a student sees what was run, and on what", async (page) => {
  assert.equal((await excerpts(page, "usage")).Command, "program");
  assert.equal((await excerpts(page, "four")).Call, "twice(4)");
  const reads = await excerpts(page, "reads");
  assert.deepEqual([reads.Command, reads["File fruit.txt"]], ["program fruit.txt", "apple\n"]);
  assert.match((await excerpts(page, "long"))["Input (the start of 3.9 KiB)"], /^7 7 7 /);
});

testPage("pages/ann.html", "a student's page is in words for a student", async (page) => {
  assert.equal(await caseNamed(page, "crash").locator(".meaning").innerText(), "runtime error");
  assert.equal(await caseNamed(page, "close").locator(".meaning").innerText(), "wrong answer");
  assert.deepEqual(await caseNamed(page, "close").locator(".cause code").allTextContents(), ["0.333", "0.334"]);
  assert.match(await caseNamed(page, "broken").textContent(), /could not be judged, which does not mean that your program is wrong/);
  assert.doesNotMatch(await page.textContent("main"), /`|--[a-z]|broken\.out/);
});

testPage("class.html", "the teacher gets the advice that the student does not", async (page) => {
  await page.click("#gradebook tbody .name");
  assert.match(await page.locator("#drawer .case:has(b:text-is('close'))").textContent(), /--tolerance 1e-3/);
});

testPage("run.html", "the page of run --show-output shows the output of an accepted case", async (page) => {
  assert.equal(await page.locator(".printed:visible").textContent(), "first <line>\n");
});
