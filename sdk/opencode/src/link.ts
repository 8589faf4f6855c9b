// The connection to this agent's own odh server, a child that ends when its stdin closes.
import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import type { Socket } from "node:net";
import path from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export interface Instance {
  version: 1 | 2;
  directory: string;
  worktree: string;
  port: number;
  options: unknown;
}

/** odh is missing or has died, which differs from a refusal. */
export class Broken extends Error {
  constructor(cause: string) {
    super(`odh: nothing ran, because the sandbox is not available: ${cause}`);
  }
}

/** The odh that this file came with, else the first on the PATH that the project does not supply. */
function findOdh({ directory, worktree }: Instance): string {
  const name = process.platform === "win32" ? "odh.exe" : "odh";
  const here = path.dirname(fileURLToPath(import.meta.url));
  if (path.basename(path.dirname(here)) === "odh") return path.join(here, "../../../bin", name);
  const project = realpathSync(path.dirname(worktree) === worktree ? directory : worktree);
  const found = (process.env.PATH ?? "")
    .split(path.delimiter)
    .map((folder) => path.join(folder, name))
    .filter((file) => path.isAbsolute(file) && existsSync(file))
    .find(
      (file) => project === process.env.HOME || !realpathSync(file).startsWith(project + path.sep),
    );
  if (!found) throw new Broken("odh is not on the PATH. Install it, and start OpenCode again.");
  return found;
}

/** Half of a surrogate pair is not JSON that every parser takes. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? Buffer.from(value).toString() : value;
}

export class Link {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly waiting = new Map<string, (reply: string | Broken) => void>();
  private count = 0;
  broken: Broken | undefined;

  constructor(instance: Instance) {
    const program = findOdh(instance);
    // In a group of its own, so that Ctrl-C leaves it to clean up after the agent.
    this.child = spawn(program, ["opencode-server"], { detached: true, windowsHide: true });
    let complaint = "";
    this.child.stderr.on("data", (bytes: Buffer) => (complaint += bytes.toString()));
    this.child.stdin.on("error", () => undefined);
    this.child.on("error", (error) =>
      this.fail(`${error.message}. Install odh again, and restart OpenCode.`),
    );
    this.child.on("close", () =>
      this.fail(complaint.trim() || `${program} ended. Run odh doctor, and restart OpenCode.`),
    );
    createInterface({ input: this.child.stdout }).on("line", (line) => {
      const space = line.indexOf(" ");
      this.waiting.get(line.slice(0, space))?.(line.slice(space + 1));
    });
    this.child.unref();
    for (const stream of this.child.stdio) (stream as Partial<Socket> | null)?.unref?.();
  }

  private fail(cause: string): void {
    this.broken ??= new Broken(cause);
    for (const settle of this.waiting.values()) settle(this.broken);
  }

  /** Throws odh's refusal, or Broken. */
  async ask<Reply>(op: string, message: object): Promise<Reply> {
    if (this.broken) throw this.broken;
    const number = String(++this.count);
    // Only a fetch may wait for a person.
    const patience = setTimeout(
      () => {
        this.fail("its server does not answer. Run odh doctor.");
        this.child.kill("SIGKILL");
      },
      op === "fetch" ? 2 ** 30 : 120_000,
    );
    const text = await new Promise<string | Broken>((settle) => {
      this.waiting.set(number, settle);
      this.child.stdin.write(`${number} ${JSON.stringify({ op, ...message }, wellFormed)}\n`);
    });
    clearTimeout(patience);
    this.waiting.delete(number);
    if (text instanceof Broken) throw text;
    const reply = JSON.parse(text) as Reply & { error?: string };
    if (reply.error !== undefined) throw new Error(`odh: ${reply.error}`);
    return reply;
  }

  close(): void {
    this.child.stdin.end();
  }
}
