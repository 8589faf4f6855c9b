// Times the built plugin's share of a tool call, in OpenCode's own JavaScript runtime. It prints
// medians in milliseconds as JSON. The arguments are the plugin's file and a file to read.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";

type Hook = (...values: object[]) => Promise<void>;
type Hooks = Record<"config" | "chat.params" | "tool.execute.before" | "tool.execute.after", Hook>;
interface Plugin {
  default: { server: (input: object, options: object) => Promise<Hooks> };
}

const ROUNDS = 300;
const [file = "", filePath = ""] = process.argv.slice(2);
const directory = process.cwd();
const serverUrl = new URL("http://localhost:4096");
const plugin = ((await import(file)) as Plugin).default;
const hooks = await plugin.server({ directory, worktree: directory, serverUrl, client: {} }, {});
const config = { shell: "" };
await hooks.config(config);

async function run(shell: string): Promise<void> {
  const [status] = (await once(spawn(shell, ["-c", "true"]), "close")) as [number];
  if (status !== 0) throw new Error(`${shell} failed`);
}

/** Every hook that one call sets off, with the check before the next request to the model. */
async function call(tool: string, args: object, work?: () => Promise<void>): Promise<void> {
  const use = { tool, sessionID: "s", callID: "c", args };
  await hooks["tool.execute.before"](use, { args });
  await work?.();
  await hooks["tool.execute.after"](use, { output: `${filePath}:\n  Line 1: text` });
  await hooks["chat.params"]({ sessionID: "s", agent: "build" });
}

const cases = Object.entries({
  plain: () => run("/bin/bash"),
  shell: () => call("bash", { command: "true" }, () => run(config.shell)),
  read: () => call("read", { filePath }),
  write: () => call("write", { filePath }),
  grep: () => call("grep", { pattern: "text" }),
}).map(([name, work]) => ({ name, work, times: [] as number[] }));

for (let round = 0; round < ROUNDS; ++round) {
  for (const { work, times } of cases) {
    await setTimeout(5);
    const started = performance.now();
    await work();
    times.push(performance.now() - started);
  }
}
const medians = cases.map(({ name, times }) => [name, times.sort((a, b) => a - b)[ROUNDS / 2]]);
console.log(JSON.stringify(Object.fromEntries(medians)));
