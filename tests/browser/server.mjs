// Starts `minejudge serve`, and nginx in front of it, for the tests that use the server's pages.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { BINARY } from "./fixtures.mjs";

export const SUM = "print(sum(map(int, input().split())))\n";
export const PHONE = { viewport: { width: 320, height: 640 }, colorScheme: "dark" };

export const inMinutes = (minutes) => new Date(Date.now() + minutes * 60_000).toISOString();
export const screenshot = (page, name) => process.env.SHOTS && page.screenshot({ path: join(process.env.SHOTS, `${name}.png`), fullPage: true });

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await new Promise((closed) => probe.close(closed));
  return port;
}

async function kill(child, signal) {
  if (child.exitCode === null && child.signalCode === null && child.kill(signal)) await once(child, "exit");
}

// Writes the problem `hw/sum` with the cases `sample`, `large` and the hidden `secret`.
export function writeSum(dir, manifest = "") {
  dir.write("hw/sum/problem.toml", `title = "두 수의 합"\n[[case]]\nname = "secret"\nhidden = true\n${manifest}`);
  dir.write("hw/sum/statement.md", "Print $a + b$, where $1 \\le a, b \\le 10^9$.\n\n## Input\n\nOne line with $a$ and $b$.\n");
  for (const [name, [a, b]] of Object.entries({ sample: [1, 2], large: [40, 2], secret: [777, 1] })) {
    dir.write(`hw/sum/${name}.in`, `${a} ${b}\n`);
    dir.write(`hw/sum/${name}.out`, `${a + b}\n`);
  }
}

export class Server {
  #pages = [];
  #errors = [];

  // `test` stops the server when it ends, and fails if a page has had an error in a script or a policy.
  constructor(test, browser, dir) {
    Object.assign(this, { browser, dir });
    test.after(async () => {
      for (const page of this.#pages) await page.context().close();
      await this.kill();
      if (this.proxy) await kill(this.proxy, "SIGTERM");
      dir.remove();
      assert.deepEqual(this.#errors, []);
    });
  }

  async start(flags) {
    this.port ??= await freePort();
    this.dir.write("tmp/.keep", "");
    const env = { ...process.env, XDG_CACHE_HOME: this.dir.path("cache"), TMPDIR: this.dir.path("tmp"), TZ: "UTC" };
    const words = `serve --listen 127.0.0.1:${this.port} ${flags}`.trim().split(" ");
    this.child = spawn(BINARY, words, { cwd: this.dir.folder, env, stdio: ["ignore", "pipe", "pipe"] });
    let log = "";
    this.child.stderr.on("data", (text) => (log += text));
    const [line] = await Promise.race([once(createInterface(this.child.stdout), "line"), once(this.child, "close")]);
    assert.equal(line, `listening on http://127.0.0.1:${this.port}`, log);
    this.url ??= `http://127.0.0.1:${this.port}`;
    return this;
  }

  kill() {
    return this.child && kill(this.child, "SIGKILL");
  }

  // Starts nginx on `port` with the configuration in the manual, changing only its addresses and files.
  async startProxy(port) {
    const [key, certificate] = ["judge.key", "judge.pem"].map((name) => this.dir.path(name));
    execFileSync("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost", "-keyout", key, "-out", certificate], { stdio: "ignore" });
    const manual = readFileSync(new URL("../../docs/guides/run-a-server.md", import.meta.url), "utf8");
    const site = manual.match(/```nginx\n([^]*?)```/)[1].replace("listen 443", `listen 127.0.0.1:${port}`);
    const own = site.replaceAll("/etc/ssl/", `${this.dir.folder}/`).replace("127.0.0.1:8080", `127.0.0.1:${this.port}`);
    const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path tmp/${kind};`).join(" ");
    this.dir.write("nginx.conf", `daemon off; master_process off; pid nginx.pid; events {} http { access_log off; ${folders} ${own} }`);
    this.proxy = spawn("nginx", ["-p", this.dir.folder, "-c", "nginx.conf", "-e", "stderr"], { stdio: ["ignore", "ignore", "inherit"] });
    const isUp = () => new Promise((answer) => connect(port, "127.0.0.1").on("error", () => answer(false)).on("connect", function () { this.destroy(); answer(true); }));
    while (!(await isUp())) {
      assert.equal(this.proxy.exitCode, null, "nginx has ended");
      await sleep(50);
    }
    this.url = `https://localhost:${port}`;
  }

  code(name) {
    const rows = readFileSync(this.dir.path(`minejudge-data/${name === "staff" ? "staff" : "accounts"}.csv`), "utf8").split("\n");
    return rows.find((row) => row.replace(/^"/, "").startsWith(name)).split(",").at(-1);
  }

  // Opens `path` in a new browser profile, and signs in on the way.
  async signIn(name, path = "/", options = {}, code = this.code(name)) {
    const page = await this.browser.newPage({ viewport: { width: 1360, height: 860 }, baseURL: this.url, ignoreHTTPSErrors: true, ...options });
    this.#pages.push(page);
    page.setDefaultTimeout(Number(process.env.WAIT_MS ?? 60_000));
    page.on("pageerror", (error) => this.#errors.push(error.message));
    page.on("console", (message) => /Content Security/.test(message.text()) && this.#errors.push(message.text()));
    page.on("request", (request) => request.url().startsWith(this.url) || this.#errors.push(`request for ${request.url()}`));
    await page.goto(path);
    await page.getByLabel("Your code").fill(code);
    await page.keyboard.press("Enter");
    await page.waitForURL(path);
    return page;
  }
}

export const see = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

export async function paste(page, code) {
  await page.getByLabel("Your code").fill(code);
  await page.getByLabel("Language").selectOption("python");
  await page.getByRole("button", { name: "Submit" }).click();
}

export async function assertFitsWidth(page) {
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${page.url()} scrolls sideways`);
}

export async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByText(name, { exact: true }).click()]);
  return readFileSync(await file.path(), "utf8");
}
