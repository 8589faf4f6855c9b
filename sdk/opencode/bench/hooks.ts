// Times the built plugin's share of a tool call, in OpenCode's own JavaScript runtime. It prints
// medians in milliseconds as JSON. The arguments are the plugin's file, the major version whose hooks
// to call, and a file to read.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";

type Hook = (...values: object[]) => Promise<void>;
interface Plugin {
  server: (input: object, options: object) => Promise<Record<string, Hook>>;
  setup: (context: object) => Promise<unknown>;
}
/** Sets off every hook of one call, with the checks before the next request to the model. */
type Call = (tool: string, args: object) => Promise<void>;

const ROUNDS = 300;
const [file = "", version, path = ""] = process.argv.slice(2);
const directory = process.cwd();
const plugin = ((await import(file)) as { default: Plugin }).default;
const found = `${path}:\n  Line 1: text`;
const sessionID = "s";
let hooks: Record<string, Hook> = {};

async function fire(name: string, ...values: object[]): Promise<void> {
  const hook = hooks[name];
  if (!hook) throw new Error(`the plugin has no hook ${name}`);
  await hook(...values);
}

async function run(shell: string): Promise<void> {
  const [status] = (await once(spawn(shell, ["-c", "true"]), "close")) as [number];
  if (status !== 0) throw new Error(`${shell} failed`);
}

async function asVersion1(): Promise<Call> {
  const serverUrl = new URL("http://localhost:4096");
  hooks = await plugin.server({ directory, worktree: directory, serverUrl, client: {} }, {});
  const config = { shell: "" };
  await fire("config", config);
  return async (tool, args) => {
    const use = { tool, sessionID, callID: "c", args };
    await fire("tool.execute.before", use, { args });
    if (tool === "bash") await fire("shell.env", {}, { env: {} }).then(() => run(config.shell));
    await fire("tool.execute.after", use, { output: found });
    await fire("experimental.chat.messages.transform", {}, { messages: [{ info: { sessionID } }] });
    await fire("chat.params", { sessionID, agent: "build" });
  };
}

async function asVersion2(): Promise<Call> {
  const any = {
    hook: (name: string, hook: Hook) => (hooks[name] = hook),
    transform: () => undefined,
  };
  const location = { directory, project: { directory } };
  await plugin.setup({ location, tool: any, shell: any, session: any, permission: any, mcp: any });
  return async (tool, input) => {
    const use = { tool, sessionID, id: "c", input };
    const command = { shell: "", env: {} };
    await fire("execute.before", use);
    await fire("evaluate", { action: tool === "write" ? "edit" : tool, resources: [path] });
    if (tool === "bash") await fire("create.before", command).then(() => run(command.shell));
    await fire("execute.after", { ...use, result: { content: found } });
    await fire("context", { sessionID, tools: {} });
  };
}

const call = await (version === "1" ? asVersion1() : asVersion2());
const cases = Object.entries({
  plain: () => run("/bin/bash"),
  shell: () => call("bash", { command: "true" }),
  read: () => call("read", { filePath: path, path }),
  write: () => call("write", { filePath: path, path }),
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
