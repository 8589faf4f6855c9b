// The hooks of OpenCode 2.
import { isSearch, Sandbox, type Call, type Variables } from "./sandbox";
import * as sandboxed from "./sandboxed_shell";

interface Hooks<Events> {
  hook<Name extends keyof Events>(
    name: Name,
    listen: (event: Events[Name]) => unknown,
  ): Promise<unknown>;
}

interface Use {
  tool: string;
  sessionID: string;
  agent: string;
  messageID: string;
  id: string;
  input: unknown;
}

interface Result {
  content?: string | { type: string; text?: string }[];
  output?: unknown;
  metadata?: { exit?: unknown };
}

interface Evaluation {
  action: string;
  resources: string[];
  effect: "allow" | "ask" | "deny";
  message?: string;
}

interface McpServer {
  command?: string[];
  environment?: Variables;
}

interface Context {
  location: { directory: string; project: { directory: string } };
  options: unknown;
  tool?: Hooks<{
    "execute.before": Use;
    "execute.after": Use & { result?: Result; error?: Error };
  }> & {
    transform(edit: (tools: { add(tool: object): void }) => void): Promise<unknown>;
  };
  shell: Hooks<{ "create.before": { shell: string; env: Variables } }>;
  session: Hooks<{ context: { sessionID: string; tools: { shell?: { description: string } } } }>;
  permission: Hooks<{ evaluate: Evaluation }> & { assert(request: object): Promise<void> };
  mcp: {
    transform(
      edit: (servers: {
        list(): [string, McpServer][];
        update(name: string, change: (server: McpServer) => void): void;
      }) => void,
    ): Promise<unknown>;
  };
  event: {
    subscribe(options: {
      signal: AbortSignal;
    }): AsyncIterable<{ type: string; data: { sessionID?: string } }>;
  };
}

type ToolContext = Use & { signal: AbortSignal; progress(update: object): Promise<void> };

const served = ((globalThis as { odhDirectories?: Set<string> }).odhDirectories ??= new Set());

function callOf(use: Use): Call {
  return { tool: use.tool, session: use.sessionID, call: use.id, args: use.input };
}

function sandboxedTool(sandbox: Sandbox, context: Context): object {
  return {
    name: sandboxed.NAME,
    description: sandboxed.DESCRIPTION,
    input: { type: "object", properties: sandboxed.ARGUMENTS, required: ["command"] },
    options: { codemode: false, permission: sandboxed.NAME },
    async execute(input: sandboxed.Input, call: ToolContext) {
      const { sessionID, agent, messageID, id } = call;
      const source = { type: "tool", messageID, id };
      await context.permission.assert({
        sessionID,
        agent,
        action: sandboxed.NAME,
        resources: [input.command],
        save: ["*"],
        source,
      });
      const { output, metadata } = await sandboxed.run(input, {
        sandbox,
        directory: context.location.directory,
        signal: call.signal,
        progress: (text) => void call.progress({ output: text }).catch(() => undefined),
      });
      return { content: output, metadata };
    },
  };
}

/** This also sees the fetches of scripts, and a path that OpenCode has corrected. */
async function evaluate(sandbox: Sandbox, request: Evaluation): Promise<void> {
  const { action, resources } = request;
  try {
    if (action === "webfetch") await Promise.all(resources.map((url) => sandbox.checkFetch(url)));
    if (action === "read" || action === "edit")
      await sandbox.ask("permission", { action, resources });
    if (action === "shell" && sandbox.wiring?.escapesMustAsk && request.effect === "allow")
      request.effect = "ask";
  } catch (refusal) {
    request.effect = "deny";
    request.message = (refusal as Error).message;
  }
}

async function finish(
  sandbox: Sandbox,
  use: Use & { result?: Result; error?: Error },
): Promise<void> {
  const { content = "", metadata } = use.result ?? {};
  const text =
    typeof content === "string" ? content : content.map((part) => part.text ?? "").join("\n");
  const end = use.result
    ? { output: text, status: metadata?.exit }
    : { failure: use.error?.message ?? "" };
  const output = await sandbox.after(callOf(use), end);
  if (!use.result || output === text) return;
  use.result = { ...use.result, content: output, ...(isSearch(use) && { output: [] }) };
}

async function followStops(sandbox: Sandbox, context: Context, signal: AbortSignal): Promise<void> {
  for await (const { type, data } of context.event.subscribe({ signal })) {
    const stopped = /^session\.execution\.(succeeded|interrupted|failed)$/.test(type);
    if (stopped && data.sessionID) sandbox.stopped(data.sessionID);
  }
}

export async function setup(context: Context): Promise<(() => void) | undefined> {
  // OpenCode 1 calls this too, with less in the context.
  const { tool } = context;
  if (!tool) return;
  const { directory, project } = context.location;
  if (served.has(directory)) return;
  served.add(directory);
  const sandbox = await Sandbox.start({
    version: 2,
    directory,
    worktree: project.directory,
    port: 0,
    options: context.options ?? {},
  });
  const { wiring } = sandbox;

  await tool.hook("execute.before", (use) => sandbox.before(callOf(use)));
  await tool.hook("execute.after", (use) => finish(sandbox, use));
  await context.permission.hook("evaluate", (request) => evaluate(sandbox, request));
  await context.shell.hook("create.before", async (command) => {
    await sandbox.ready();
    if (wiring?.escapeShell) command.shell = wiring.escapeShell;
    if (sandbox.unconfined && command.shell.includes("libexec/odh/shell")) command.shell = "bash";
    if (sandbox.unconfined || wiring?.mode === "tool") return;
    const [[wrapper = ""], variables] = sandbox.wrap([], []);
    command.shell = wrapper;
    Object.assign(command.env, variables);
  });
  await context.session.hook("context", async ({ sessionID, tools }) => {
    if (wiring?.mode === "tool" && tools.shell) tools.shell.description = wiring.shellDescription;
    await sandbox.turn(sessionID);
  });
  await context.mcp.transform((servers) => {
    for (const [name] of servers.list()) {
      servers.update(name, (server) => {
        if (!server.command) return;
        [server.command, server.environment] = sandbox.wrap(
          ["--mcp", name],
          server.command,
          server.environment,
        );
      });
    }
  });
  if (wiring?.mode === "tool")
    await tool.transform((tools) => tools.add(sandboxedTool(sandbox, context)));
  const ending = new AbortController();
  followStops(sandbox, context, ending.signal).catch(() => undefined);
  for (const notice of sandbox.notices) console.warn(`odh: ${notice}`);
  sandbox.reportLoaded();
  return () => {
    served.delete(directory);
    ending.abort();
    sandbox.close();
  };
}
