// A throwaway user of odh.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const ODH = path.join(process.env.ODH_BUILD ?? path.join(ROOT, "build"), "bin/odh");

export class User {
  #processes = [];
  /** An engine's home folder goes with the engine, once its containers have ended. */
  #ownsHome;

  /** `env` is that of someone with a container engine. Without it, odh finds none. */
  constructor(env) {
    const temp = () => fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "odh-browser-")));
    this.home = env?.HOME ?? temp();
    this.#ownsHome = !env;
    const none = `unix://${this.home}/no-engine.sock`;
    const PATH = "/usr/local/bin:/usr/bin:/bin";
    this.env = env ?? { HOME: this.home, PATH, DOCKER_HOST: none, CONTAINER_HOST: none };
    this.workspace = path.join(this.home, "project");
    fs.mkdirSync(this.workspace, { recursive: true });
  }

  configure(settings) {
    this.write(".config/opendevhub/odh.json", JSON.stringify(settings));
  }

  /** Writes the devcontainer.json of a folder in the home folder. */
  describe(folder, settings) {
    this.write(`${folder}/.devcontainer/devcontainer.json`, JSON.stringify(settings));
  }

  git(folder, ...args) {
    const who = ["-c", "user.name=Tester", "-c", "user.email=tester@example.com"];
    execFileSync("git", [...who, ...args], { cwd: path.join(this.home, folder), env: this.env });
  }

  /** Makes a repository of what is in the folder. */
  commit(folder) {
    this.git(folder, "init", "-qb", "main");
    this.git(folder, "add", "-A");
    this.git(folder, "commit", "-qm", "All");
  }

  write(name, content) {
    const file = path.join(this.home, name);
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    fs.writeFileSync(file, content, { mode: 0o600 });
  }

  start(...args) {
    const options = { cwd: this.workspace, env: this.env, stdio: ["pipe", "pipe", "ignore"] };
    const child = spawn(ODH, args, options);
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
    if (this.#ownsHome) fs.rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}

export function linkIn(output) {
  return new URL(/http:\S+/.exec(output)[0]);
}
