// Marks an imported class by hand on `minejudge serve`. Screenshots go to $SHOTS, if it is set.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { launch } from "./browser.mjs";
import { TestDir } from "./fixtures.mjs";
import { PHONE, SUM, Server, assertFitsWidth, download, screenshot, see, writeSum } from "./server.mjs";

const OVERVIEW = "/staff/marking/sum";
const FLAGS = "hw --submissions class --roster gradebook.csv";

let browser;
before(async () => (browser = await launch()));
after(() => browser?.close());

// Writes a Canvas download and its gradebook. Every third student passes only one of the three cases.
function canvasClass(size) {
  const dir = new TestDir();
  writeSum(dir, '[[group]]\nname = "all"\ncases = ["*"]\npoints = 90\nscoring = "each"\n[[rubric]]\nname = "style"\npoints = 10\ndescription = "Names and layout"\n');
  const rows = ["Student,ID,SIS User ID,SIS Login ID,Section,Sum (41)", "Points Possible,,,,,100"];
  for (let id = 10; id < 10 + size; id++) {
    rows.push(`Student${id},${id},2026${id},s${id},A,`);
    dir.write(`class/student${id}_${id}_5${id}_sum.py`, `x${id} = ${id}\n${id % 3 ? SUM : "print(3)\n"}`);
  }
  dir.write("gradebook.csv", rows.join("\n"));
  return dir;
}

async function addMarker(server, staff, name) {
  await staff.goto("/staff/accounts");
  await staff.getByLabel("Name").fill(name);
  await staff.getByLabel("Role").selectOption("staff");
  await staff.getByRole("button", { name: "Add" }).click();
  return server.signIn(name, OVERVIEW, {}, await staff.locator("#new-code code").innerText());
}

async function waitUntilJudged(page) {
  await see(page, "#progress:not(:has(.notice))", "left to mark");
  await page.reload();
}

// Runs `leave`, and waits for the page that it leads to. Returns the student's name, or null on the overview.
async function moveOn(page, leave) {
  await Promise.all([page.waitForEvent("load"), leave()]);
  if (page.url().endsWith(OVERVIEW)) return null;
  await page.locator("#panel[data-ready]").waitFor();
  return (await page.locator("h1").innerText()).match(/Student\d+/)[0];
}

// Returns the cells of one column for the students' rows, by the student's name.
function column(sheet, heading) {
  const rows = sheet.trim().split(/\r?\n/).map((row) => row.split(","));
  return Object.fromEntries(rows.filter(([name]) => /^Student\d/.test(name)).map((row) => [row[0], Number(row[rows[0].indexOf(heading)])]));
}

test("two markers mark 30 students at the same time, and every report agrees", async (t) => {
  const dir = canvasClass(30);
  const server = await new Server(t, browser, dir).start(FLAGS);
  const lee = await server.signIn("staff", OVERVIEW);
  await waitUntilJudged(lee);
  const park = await addMarker(server, lee, "Park");
  await lee.goto(OVERVIEW);
  const expected = {};
  const record = (name, style, deduction) => {
    assert.ok(!(name in expected), `${name} was given to both markers`);
    expected[name] = (Number(name.slice(7)) % 3 ? 90 : 30) + style - deduction;
  };

  // Lee uses only the keyboard, and writes the comment on the first student's first line.
  const press = async (...keys) => {
    for (const key of keys) await lee.keyboard.press(key);
  };
  while (!(await lee.getByRole("button", { name: "Mark the next student" }).evaluate((it) => it === document.activeElement))) await press("Tab");
  const first = await moveOn(lee, () => press("Enter"));
  await press("j", "c");
  await lee.keyboard.type("Name it <well>");
  await press("Tab", "2", "Enter");
  await see(lee, "#source li:first-child .comment", "Name it <well>");
  await screenshot(lee, "marking");
  record(first, 9, 3);
  const markByKeyboard = async () => {
    // Four keys choose the line, give the comment, give the points and go on.
    for (let name = await moveOn(lee, () => press("9", "Enter")); name; name = await moveOn(lee, () => press("j", "a", "8", "Enter"))) record(name, 8, 3);
  };
  const markByMouse = async () => {
    let count = 0;
    for (let name = await moveOn(park, () => park.getByRole("button", { name: "Mark the next student" }).click()); name; count++) {
      record(name, 7.5, 0);
      await park.locator("#source li").nth(1).click();
      await park.keyboard.type("Short");
      await park.getByRole("button", { name: "Add" }).click();
      await park.getByLabel("style").fill("7.5");
      name = await moveOn(park, () => park.locator("#next").click());
    }
    assert.ok(count > 0);
  };
  await Promise.all([markByKeyboard(), markByMouse()]);
  assert.equal(Object.keys(expected).length, 30);
  await see(lee, "#progress", "0 of 30 left");

  const student = await server.signIn(first, "/problems/sum", PHONE);
  await see(student, "#standing .score", "30/90");
  assert.ok(!(await student.content()).includes("Name it"));
  const shared = park.locator(".shared-comment").first();
  await shared.getByLabel("Deduction").fill("3");
  await moveOn(park, () => shared.getByRole("button").click());
  await see(lee, "#groups tr", new RegExp(`${first}.*36/100`, "s"));
  await screenshot(lee, "marking-overview");
  await moveOn(lee, () => lee.getByRole("button", { name: "Publish the marks" }).press("Enter"));
  await see(student, "#standing .score", "36/100");
  await see(student, ".adjustment", "Name it <well>");
  await assertFitsWidth(student);

  const shown = {};
  for (const name of Object.keys(expected)) {
    const home = await fetch(`${server.url}/problems/sum`, { headers: { authorization: `Bearer ${server.code(name).trim()}` } });
    shown[name] = Number((await home.text()).match(/class="score">([\d.]+)\/100/)[1]);
  }
  assert.deepEqual(shown, expected);
  await lee.goto("/staff");
  const marks = await download(lee, "marks.csv");
  assert.deepEqual(column(marks, "total"), expected);
  const canvas = await (await lee.request.get("/staff/reports/canvas")).text();
  assert.deepEqual(column(canvas, "Sum (41)"), expected);
  dir.write("adjust.csv", await download(lee, "adjust.csv"));
  dir.run(`grade ${FLAGS} --adjust adjust.csv --report marks.csv --report canvas=canvas.csv`, 0);
  assert.deepEqual(["marks.csv", "canvas.csv"].map((name) => readFileSync(dir.path(name), "utf8")), [marks, canvas]);
});

test("the page says what is not saved, and what it shows as saved is kept", async (t) => {
  const server = await new Server(t, browser, canvasClass(2)).start(FLAGS);
  const lee = await server.signIn("staff", OVERVIEW);
  await waitUntilJudged(lee);
  await moveOn(lee, () => lee.getByRole("button", { name: "Mark the next student" }).click());
  const give = async (page, points) => {
    await page.getByLabel("style").fill(points);
    await page.getByLabel("style").blur();
  };
  const isSaved = (page) => see(page, "#save-state", /^Saved$/);
  const storedMark = async () => (await (await lee.request.get(lee.url())).text()).match(/id="mark"[^>]*>([^<]*)/)[1];

  await give(lee, "5");
  await isSaved(lee);
  await server.kill();
  await server.start(FLAGS);
  assert.equal(await storedMark(), "95/100");

  await server.kill();
  await give(lee, "6");
  await see(lee, "#save-state", "Not saved");
  await see(lee, "#save-error", "The server does not answer");
  await server.start(FLAGS);
  await isSaved(lee);
  assert.equal(await storedMark(), "96/100");

  // The server stores the comment, but its answer is lost. The second try must not deduct again.
  await lee.route(`**${OVERVIEW}`, (route) => route.fetch().then(() => route.abort()));
  await lee.getByLabel("Comment", { exact: true }).fill("Unused");
  await lee.getByLabel("Deduction").fill("1");
  await lee.keyboard.press("Enter");
  await see(lee, "#save-state", "Not saved");
  await lee.unrouteAll({ behavior: "ignoreErrors" });
  await isSaved(lee);
  assert.equal(await storedMark(), "95/100");
  await lee.keyboard.press("a");
  await see(lee, "#mark", "96/100");
  await lee.keyboard.press("u");
  await see(lee, "#mark", "95/100");

  // Another marker changes the points while Lee is typing in the field.
  const park = await addMarker(server, await server.signIn("staff"), "Park");
  await park.goto(lee.url());
  await see(lee, "#summary .notice", "Park also has this page open");
  await lee.getByLabel("style").fill("1");
  await give(park, "9");
  await isSaved(park);
  await lee.keyboard.press("Enter");
  await see(lee, "#save-error", "Park has just changed this");
  await see(lee, "#mark", "98/100");
  await lee.locator("input.rubric[value='9']").waitFor();
  await lee.setViewportSize(PHONE.viewport);
  await assertFitsWidth(lee);
});
