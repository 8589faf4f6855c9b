// A throwaway user of odh, with a server and a browser.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const ODH = path.join(process.env.ODH_BUILD ?? path.join(ROOT, "build"), "bin/odh");
const SKIPPED = 77;
const { chromium } = createRequire(path.join(ROOT, "web/package.json"))("playwright-core");

const executablePath = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => process.env.PATH.split(":").map((folder) => path.join(folder, name)))
  .find((file) => fs.existsSync(file));
if (!executablePath) {
  console.error("Chromium is missing from PATH, so the browser tests cannot run.");
  process.exit(process.env.CI ? 1 : SKIPPED);
}

class User {
  home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "odh-browser-")));
  workspace = path.join(this.home, "project");
  #processes = [];

  constructor() {
    fs.mkdirSync(this.workspace);
  }

  write(name, content) {
    const file = path.join(this.home, name);
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    fs.writeFileSync(file, content, { mode: 0o600 });
  }

  start(...args) {
    // odh probes container engines, and must not find the machine's own.
    const none = `unix://${this.home}/no-engine.sock`;
    const engines = { DOCKER_HOST: none, CONTAINER_HOST: none };
    const env = { HOME: this.home, PATH: "/usr/local/bin:/usr/bin:/bin", ...engines };
    const child = spawn(ODH, args, { cwd: this.workspace, env, stdio: ["pipe", "pipe", "ignore"] });
    child.exited = once(child, "exit");
    this.#processes.push(child);
    return child;
  }

  async odh(...args) {
    const child = this.start(...args);
    return (await Promise.all([text(child.stdout), child.exited]))[0];
  }

  async serve(port = "0") {
    const child = this.start("serve", "--no-open", "--port", port);
    for await (const line of createInterface(child.stdout)) {
      return { child, link: linkIn(line) };
    }
    assert.fail("the server did not start");
  }

  async close() {
    for (const child of this.#processes) child.kill("SIGKILL");
    await Promise.all(this.#processes.map((child) => child.exited));
    fs.rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}

export function linkIn(output) {
  return new URL(/http:\S+/.exec(output)[0]);
}

/** Waits until `scope` shows this text. */
export function sees(scope, wanted) {
  return scope.getByText(wanted, { exact: true }).first().waitFor();
}

/** A test that also fails on an uncaught exception or a breach of the content policy. */
export function scenario(name, body) {
  test(name, async () => {
    const user = new User();
    const browser = await chromium.launch({ executablePath });
    try {
      const page = await (await browser.newContext()).newPage();
      const faults = [];
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (message) => {
        if (/Content Security Policy|Trusted/.test(message.text())) faults.push(message.text());
      });
      await body({ user, page, ...(await user.serve()) });
      assert.deepEqual(faults, []);
    } finally {
      await browser.close();
      await user.close();
    }
  });
}
