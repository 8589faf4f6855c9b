// The tool `bash_sandboxed`.
import { spawn } from "node:child_process";
import path from "node:path";
import type { Sandbox } from "./sandbox";

export const NAME = "bash_sandboxed";

export const DESCRIPTION =
  "Runs a shell command in the sandbox. Use this for every shell command. It can change the " +
  "project and the temp folder, and reach the allowed hosts. If the sandbox blocks something, the " +
  "output ends with the rule and what to do. Processes left in the background keep running.";

export const ARGUMENTS = {
  command: { type: "string", description: "The command to run" },
  timeout: { type: "number", description: "In milliseconds. The default is 120000" },
  workdir: { type: "string", description: "Where to run it. The default is the project" },
};

export interface Input {
  command: string;
  timeout?: number;
  workdir?: string;
}

export interface Outcome {
  output: string;
  metadata: { output: string; exit: number | null; truncated: boolean };
}

const KEPT_CHARACTERS = 30_000;
const KEPT_LINES = 1900;

export interface Surroundings {
  sandbox: Sandbox;
  directory: string;
  signal: AbortSignal;
  progress: (output: string) => void;
}

/** Keeps the end of a long output, as the built-in tool does. */
export async function run(
  input: Input,
  { sandbox, directory, signal, progress }: Surroundings,
): Promise<Outcome> {
  signal.throwIfAborted();
  const [[program = "", ...args], variables] = sandbox.wrap([], ["-c", input.command]);
  const child = spawn(program, args, {
    cwd: path.resolve(directory, input.workdir ?? "."),
    env: { ...process.env, ...variables },
    stdio: ["ignore", "pipe", "pipe"],
    detached: process.platform !== "win32",
  });
  let output = "";
  let length = 0;
  const collect = (text: string): void => {
    length += text.length;
    output = (output + text).slice(-KEPT_CHARACTERS);
    progress(output);
  };
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", collect);

  const notes: string[] = [];
  const timers: NodeJS.Timeout[] = [];
  const send = (name: NodeJS.Signals): void => {
    try {
      process.kill(process.platform === "win32" ? Number(child.pid) : -Number(child.pid), name);
    } catch {
      // It has ended already.
    }
  };
  const stop = (why: string): void => {
    notes.push(why);
    send("SIGTERM");
    timers.push(setTimeout(send, 3000, "SIGKILL"));
  };
  const abort = (): void => stop("The user stopped the command.");
  const limit = Math.min(Number(input.timeout) > 0 ? Number(input.timeout) : 120_000, 2 ** 30);
  timers.push(setTimeout(stop, limit, `The command was stopped after ${limit} ms.`));
  signal.addEventListener("abort", abort);
  const exit = await new Promise<number | null>((resolve, reject) => {
    child.on("error", reject).on("close", resolve);
    // A process in the background may keep the streams open.
    child.on("exit", (status) => timers.push(setTimeout(resolve, 200, status)));
  }).finally(() => {
    timers.forEach(clearTimeout);
    signal.removeEventListener("abort", abort);
    for (const stream of [child.stdout, child.stderr]) stream.off("data", collect).resume();
  });

  output = output.split("\n").slice(-KEPT_LINES).join("\n");
  const truncated = output.length < length;
  if (notes.length === 0 && exit !== 0) notes.push(`Exit status ${String(exit)}.`);
  const parts = [truncated ? "(The start of the output is left out.)" : "", output, ...notes];
  output = parts.filter(Boolean).join("\n") || "(no output)";
  return { output, metadata: { output, exit, truncated } };
}
