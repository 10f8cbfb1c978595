// Generates the pages that the tests open, with $MINEJUDGE or else the `minejudge` on PATH.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

export const BINARY = process.env.MINEJUDGE ? resolve(process.env.MINEJUDGE) : "minejudge";
const SUM = "# Adds the first two numbers.\na, b = map(int, input().split()[:2])\n";

export const LONG_NAME = `Wolfeschlegelsteinhausen${"bergerdorff".repeat(8)} the Third`;
export const LONG_CASE = "a-case-whose-name-goes-on-and-on-for-quite-a-while";
export const SUM_CASES = ["1", "2", "3", "4", "5", "6", "7", "8", LONG_CASE];
export const WIDE_CASES = Array.from({ length: 40 }, (_, at) => `w${at + 10}`);
export const NAMED_CASES = Array.from({ length: 22 }, (_, at) => `two-numbers-${at + 10}`);
export const NAMES = ["Smith, Alice", "García, José", "O'Brien, Søren", "김민수", LONG_NAME, "wrong", "crashes", "half"];
while (NAMES.length < 150) NAMES.push(`student-${NAMES.length + 100}`);

export class TestDir {
  folder = mkdtempSync(join(tmpdir(), "minejudge-browser-"));

  path(name) {
    return join(this.folder, name);
  }

  write(name, text) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), text);
  }

  run(command, code) {
    const env = { ...process.env, XDG_CACHE_HOME: this.path("cache") };
    const result = spawnSync(BINARY, command.split(" "), { cwd: this.folder, env, encoding: "utf8" });
    assert.equal(result.status, code, result.error?.message ?? result.stdout + result.stderr);
  }

  remove() {
    rmSync(this.folder, { recursive: true });
  }

  // Grades 150 students on two problems. The last case of `sum` has an input of 40 kB.
  gradeClass() {
    for (const [problem, cases] of Object.entries({ sum: SUM_CASES, wide: WIDE_CASES })) {
      this.write(`cases/${problem}/problem.toml`, "");
      for (const [at, name] of cases.entries()) {
        this.write(`cases/${problem}/${name}.in`, `${at} 7000${name === LONG_CASE ? " 0".repeat(20000) : ""}\n`);
        this.write(`cases/${problem}/${name}.out`, `${at + 7000}\n`);
      }
    }
    const sources = {
      wrong: `${SUM}print(f"reason{a}")  # ${"a long comment ".repeat(12)}LINEEND\nimport sys; print("x " * 90 + "ERREND", file=sys.stderr)\n`,
      crashes: `${SUM}assert a < 8\nprint(a + b)\n`,
      half: "print(1 +)\n",
    };
    for (const name of NAMES) {
      this.write(`class/${name}/sum.py`, sources[name] ?? `${SUM}print(a + b)\n`);
      if (name !== "half") this.write(`class/${name}/wide.py`, `${SUM}print(a + b)\n`);
    }
    this.run("grade cases --submissions class --time-limit 10s --report class.html --feedback pages", 0);
  }

  // Grades a class twice, with late work, an adjustment, a fix, a copy and an ambiguous upload.
  gradeAgain() {
    const right = `${SUM}print(a + b)\n`;
    this.write("again/ann_1_11_sum.py", `${SUM}print(7000)\n`);
    this.write("again/bob_LATE_2_12_sum.py", right);
    this.write("again/cy_3_13_sum.py", `# Mine.\n${right}`);
    this.write("again/dee_4_14_first.py", "print(1)\n");
    this.write("again/dee_4_15_second.py", "print(2)\n");
    const grade = "grade cases/sum --submissions again --time-limit 10s --late-penalty 10%";
    this.run(`${grade} --report first.json`, 3);
    this.write("again/ann_1_11_sum.py", `${SUM}print(b + a)\n`);
    this.write("adjust.csv", "student,change,comment\nbob,-5,Name your <variables> well\n");
    this.run(`${grade} --adjust adjust.csv --baseline first.json --report again.html --report again.md --feedback returned`, 3);
  }

  // Grades one student on as many cases as fit on one printed sheet.
  gradeNamedCases() {
    for (const name of NAMED_CASES) {
      this.write(`named/${name}.in`, "1 2\n");
      this.write(`named/${name}.out`, "3\n");
    }
    this.write("alone/ann.py", `${SUM}print(a + b)\n`);
    this.run("grade named --submissions alone --time-limit 10s --report named.html", 0);
  }

  // Verifies a problem that has an invalid input, and a wrong submission that passes.
  verifyFaultyProblem() {
    this.write("faulty/problem.toml", "validator = 'valid.py'");
    this.write("faulty/valid.py", "import sys\nif '-' in input(): sys.exit('a number is negative')\n");
    this.write("faulty/1.in", "-1 2\n");
    this.write("faulty/1.out", "1\n");
    this.write("faulty/submissions/accepted/right.py", `${SUM}print(a + b)\n`);
    this.write("faulty/submissions/wrong_answer/passes.py", `${SUM}print(1)\n`);
    this.run("verify faulty --time-limit 10s --report verify.html", 1);
  }
}
