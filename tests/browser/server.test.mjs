// Plays a homework and a contest on `minejudge serve`. Screenshots go to $SHOTS, if it is set.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { launch } from "./browser.mjs";
import { TestDir } from "./fixtures.mjs";
import { PHONE, SUM, Server, assertFitsWidth, download, freePort, inMinutes, paste, screenshot, see, writeSum } from "./server.mjs";

let browser;
before(async () => (browser = await launch()));
after(() => browser?.close());

function course() {
  const dir = new TestDir();
  writeSum(dir);
  dir.write("roster.csv", "name,id\nAnn,1\nBob,2\n김민수,3\n");
  return dir;
}

async function saveSettings(staff, change) {
  await staff.goto("/staff/settings");
  await change(staff.locator("#settings"));
  await staff.getByRole("button", { name: "Save" }).click();
  await see(staff, "[role=status]", "Saved");
}

// Returns a time as an input of the type `datetime-local` takes it, which is in whole seconds. It is rounded up,
// so that a freeze which starts "now" cannot reach back to a submission of the same second.
const local = (minutes) => inMinutes(minutes + 1 / 60).slice(0, 19).replace(/:00$/, "");

test("the built-in problems take a right and a wrong solution", async (t) => {
  const dir = new TestDir();
  const repository = (path) => new URL(`../../${path}`, import.meta.url).pathname;
  cpSync(repository("cases"), dir.path("cases"), { recursive: true });
  const staff = await (await new Server(t, browser, dir).start("")).signIn("staff");
  await staff.getByRole("link", { name: "Mine Sweeper" }).click();
  await staff.getByLabel("Or files").setInputFiles(repository("cases/boj-4396/submissions/accepted/solution.py"));
  await staff.getByRole("button", { name: "Submit" }).click();
  await see(staff, "#status", "Submission 1: AC");
  await paste(staff, readFileSync(repository("examples/class/off-by-one/4396.py"), "utf8"));
  await see(staff, "#status", "Submission 2: WA");
  await see(staff, "#latest .diff", "expected");
  await screenshot(staff, "problem");
});

test("a homework with a deadline, an extension and a rejudge", async (t) => {
  const dir = course();
  const server = await new Server(t, browser, dir).start(`hw --roster roster.csv --closes ${inMinutes(60)}`);
  const staff = await server.signIn("staff", "/staff");
  const kim = await server.signIn("김민수", "/problems/sum", PHONE);
  const ann = await server.signIn("Ann", "/problems/sum");
  await see(ann, "#standing .left", /5\d min/);
  assert.equal(await ann.locator(".statement math").count(), 4);

  // Ann uses only the keyboard, and watches the cases come in.
  while (!(await ann.getByLabel("Your code").evaluate((box) => box === document.activeElement))) await ann.keyboard.press("Tab");
  await ann.keyboard.type("import time; time.sleep(1.5); print(3)");
  for (const key of ["Tab", "p", "y", "t", "Control+Enter"]) await ann.keyboard.press(key);
  await see(ann, "#latest .cells .badge.AC", "AC");
  await see(ann, "#status", "1 of 3 cases accepted");
  await see(ann, "#latest .explanation", "40 2");
  assert.ok(!(await ann.content()).includes("777 1"));
  await see(staff, "#newest tr", /Ann.*WA/s);

  await kim.getByLabel("Or files").setInputFiles({ name: "과제.py", mimeType: "text/plain", buffer: Buffer.from(`# 합 <b>\n${SUM}`) });
  await kim.getByRole("button", { name: "Submit" }).click();
  await see(kim, "#standing .score", "100/100");
  await screenshot(kim, "phone");
  for (const path of ["/problems/sum", "/", "/submissions", "/questions", "/submissions/2"]) await kim.goto(path).then(() => assertFitsWidth(kim));
  await see(kim, ".files a", "과제.py");
  assert.equal(await kim.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(15, 19, 26)");

  // The deadline passes while Ann's page is open. Her code stays in the box.
  await ann.getByLabel("Your code").fill(SUM);
  await saveSettings(staff, (form) => form.getByLabel("Closes").fill(local(0.04)));
  await see(ann, "#standing .refusal", "closed at");
  await ann.getByRole("button", { name: "Submit" }).click();
  await see(ann, "#upload .error", "Ask the staff if you need more time");
  await ann.getByRole("link", { name: "Ask a question" }).click();
  await ann.getByLabel("Your question").fill("May I have <one> more day?");
  await ann.getByRole("button", { name: "Ask" }).click();
  await see(ann, ".question", "no answer yet");

  const dates = staff.locator("#new-dates");
  await dates.getByLabel("Student").selectOption("Ann (1)");
  await dates.getByLabel("Closes").fill(local(24 * 60));
  await dates.getByRole("button").click();
  await staff.getByRole("link", { name: "Questions 1" }).click();
  await see(staff, ".question", "May I have <one> more day?");
  await staff.getByLabel("Answer").fill("Yes.");
  await staff.getByRole("button", { name: "Answer this student" }).click();
  await see(ann, ".question .answer", "Yes.");
  await ann.goto("/problems/sum");
  assert.equal(await ann.getByLabel("Your code").inputValue(), SUM);
  await paste(ann, "print(sum(map(abs, map(int, input().split()))))");
  await see(ann, "#standing .score", "100/100");
  await staff.goto("/staff/settings");
  await see(staff, "#dates tr", "Ann (1)");
  await screenshot(staff, "settings");

  // A new case exposes Ann's mistake, but only once staff have applied the rejudge.
  dir.write("hw/sum/negative.in", "-1 2\n");
  dir.write("hw/sum/negative.out", "1\n");
  await staff.goto("/staff");
  await screenshot(staff, "staff");
  await staff.getByRole("link", { name: "Reload or rejudge sum" }).click();
  await staff.getByRole("button", { name: "Reload and rejudge" }).click();
  await see(staff, "h2", "1 mark would change");
  await see(staff, ".changes tbody tr", /Ann.*AC\s+100.*WA\s+75/s);
  await screenshot(staff, "rejudge");
  await ann.reload();
  await see(ann, "#standing .score", "100/100");
  await staff.getByRole("button", { name: "Apply" }).click();
  await see(ann, "#standing .score", "75/100");

  // Open pages find the server again after a crash.
  await server.kill();
  await see(ann, "#offline:not([hidden])", "does not answer");
  await server.start(`hw --roster roster.csv`);
  await staff.goto("/questions");
  await staff.getByLabel("An announcement").fill("The marks are final.");
  await staff.getByRole("button", { name: "Announce" }).click();
  await see(ann, "#menu .count", "1");
  await staff.goto("/staff");
  assert.match(await download(staff, "marks.csv"), /Ann,1,,75,WA.*Bob,2,,0,MISSING.*김민수,3,,100,AC/s);

  await staff.goto("/staff/accounts");
  staff.on("dialog", (dialog) => dialog.accept());
  await staff.locator("tr", { hasText: "Ann" }).getByRole("button", { name: "New code" }).click();
  await see(staff, "#new-code", /\w{4}-\w{4}/);
  await see(ann, "#signed-out:not([hidden])", "signed out");
  await staff.setViewportSize(PHONE.viewport);
  for (const path of ["/staff", "/staff/settings", "/staff/accounts", "/staff/problems/sum", "/scoreboard"]) await staff.goto(path).then(() => assertFitsWidth(staff));
});

test("a contest with a freeze, behind nginx with TLS", async (t) => {
  const [dir, port] = [course(), await freePort()];
  const flags = `hw --roster roster.csv --public-url https://localhost:${port} --ranking icpc --opens ${inMinutes(60)} --closes ${inMinutes(120)} --freeze 30m`;
  const server = await new Server(t, browser, dir).start(flags);
  await server.startProxy(port);
  const [staff, ann, bob] = [await server.signIn("staff"), await server.signIn("Ann"), await server.signIn("Bob", "/scoreboard")];
  const [cookie] = await ann.context().cookies();
  assert.deepEqual([cookie.secure, cookie.httpOnly, cookie.sameSite], [true, true, "Lax"]);
  await see(ann, "#problems", "The problems open at");
  assert.ok(!(await ann.content()).includes("두 수의 합"));

  await saveSettings(staff, (form) => form.getByLabel("Opens").fill(local(0.04)));
  await ann.getByRole("link", { name: "두 수의 합" }).click();
  await paste(ann, "print(3)");
  await see(ann, "#status", "Submission 1: WA: wrong answer");
  assert.ok(!(await ann.locator("#latest").innerText()).includes("large"));
  await see(bob, ".board tr", /Ann.*1 rejected/s);

  await saveSettings(staff, (form) => form.getByLabel("Closes").fill(local(30)));
  await see(bob, ".notice", "frozen");
  // This is larger than what nginx takes by default.
  await ann.getByLabel("Or files").setInputFiles({ name: "a.py", mimeType: "text/plain", buffer: Buffer.from(`${SUM}#${"x".repeat(2 << 20)}`) });
  await ann.getByRole("button", { name: "Submit" }).click();
  await see(ann, "#status", "Submission 2: AC");
  await see(bob, ".board tr", /Ann\s*0\s*0\s*1 rejected\s*1 pending/);
  await screenshot(bob, "frozen");
  await ann.goto("/scoreboard");
  await see(ann, ".board tr.own", /1\s*Ann\s*1\s*2\d/);

  await saveSettings(staff, (form) => form.getByLabel("End the freeze").check());
  await see(bob, ".board tbody tr:first-child", /1\s*Ann\s*1\s*2\d/);
  await bob.getByRole("button", { name: "Sign out" }).click();
  await bob.goto("/scoreboard");
  await see(bob, "h1", "Sign in");
});

test("staff ask for a fix, and see it arrive on the submission's page", async (t) => {
  const server = await new Server(t, browser, course()).start("hw --roster roster.csv");
  const [ann, staff] = [await server.signIn("Ann", "/problems/sum"), await server.signIn("staff", "/staff", PHONE)];
  await paste(ann, "a, b = map(int, input().split())\nprint(a - b)\n");
  await see(ann, "#status", "Submission 1: WA");
  await staff.goto("/submissions/1");
  await staff.getByRole("button", { name: "Find a fix" }).click();
  await see(staff, ".fix tr.expected", "print(a + b)");
  await assertFitsWidth(staff);
  await screenshot(staff, "fix");
  await ann.goto("/submissions/1");
  assert.ok(!(await ann.content()).includes("a + b"));
});

test("the pages work without JavaScript", async (t) => {
  const server = await new Server(t, browser, course()).start("hw --roster roster.csv");
  const ann = await server.signIn("Ann", "/problems/sum", { javaScriptEnabled: false });
  await paste(ann, SUM);
  await see(ann, "#latest", "Submission 1");
  while (!(await ann.locator("#standing").innerText()).includes("100/100")) await ann.reload();
});
