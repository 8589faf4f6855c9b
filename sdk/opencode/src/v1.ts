// The hooks of OpenCode 1.
import { Sandbox, type Call, type Variables } from "./sandbox";
import * as sandboxed from "./sandboxed_shell";

interface Input {
  directory: string;
  worktree: string;
  serverUrl: URL;
  client: { tui: { showToast(request: { body: object }): Promise<unknown> } };
}

interface Config {
  shell?: string;
  permission?: unknown;
  agent?: Record<string, { permission?: unknown }>;
  mcp?: Record<string, { command?: string[]; environment?: Variables }>;
  lsp?: boolean | Record<string, { command?: string[]; env?: Variables }>;
}

interface Use {
  tool: string;
  sessionID: string;
  callID: string;
  args?: unknown;
}

interface Event {
  type: string;
  properties: { sessionID?: string; part?: Use & { state?: { error?: string } } };
}

interface ToolContext {
  abort: AbortSignal;
  ask(request: {
    permission: string;
    patterns: string[];
    always: string[];
    metadata: object;
  }): Promise<void>;
}

/** OpenCode loads the plugin once for each way in which it is named. */
const served = ((globalThis as { odhServed?: WeakSet<object> }).odhServed ??= new WeakSet());

function callOf(use: Use, args: unknown): Call {
  return { tool: use.tool, session: use.sessionID, call: use.callID, args };
}

async function configure(sandbox: Sandbox, config: Config): Promise<void> {
  const { wiring } = sandbox;
  if (sandbox.unconfined && config.shell?.includes("libexec/odh/shell")) delete config.shell;
  if (sandbox.unconfined) return;
  if (wiring?.mode === "wrap") config.shell = wiring.wrapper;
  if (wiring?.escapeShell) config.shell = wiring.escapeShell;
  for (const [name, server] of Object.entries(config.mcp ?? {})) {
    if (!server.command) continue;
    [server.command, server.environment] = sandbox.wrap(
      ["--mcp", name],
      server.command,
      server.environment,
    );
  }
  if (!wiring?.languageServers) config.lsp = false;
  for (const server of typeof config.lsp === "object" ? Object.values(config.lsp) : []) {
    if (server.command)
      [server.command, server.env] = sandbox.wrap(["--tool"], server.command, server.env);
  }
  for (const holder of wiring?.escapesMustAsk
    ? [config, ...Object.values(config.agent ?? {})]
    : []) {
    const question = { permission: holder.permission ?? {}, top: holder === config };
    holder.permission = (await sandbox.ask<Config>("rules", question)).permission;
  }
}

function sandboxedTool(sandbox: Sandbox, directory: string): object {
  return {
    description: sandboxed.DESCRIPTION,
    args: sandboxed.ARGUMENTS,
    async execute(input: sandboxed.Input, context: ToolContext) {
      // OpenCode 1 does not check arguments against a plain JSON Schema.
      if (typeof input.command !== "string") throw new Error("Give the command as text.");
      await context.ask({
        permission: sandboxed.NAME,
        patterns: [input.command],
        always: ["*"],
        metadata: {},
      });
      const surroundings = { sandbox, directory, signal: context.abort, progress: () => undefined };
      return { title: input.command, ...(await sandboxed.run(input, surroundings)) };
    },
  };
}

export async function server(input: Input, options: unknown): Promise<object> {
  if (served.has(input.client)) return {};
  served.add(input.client);
  const { directory, worktree } = input;
  const port = Number(input.serverUrl.port);
  const sandbox = await Sandbox.start({
    version: 1,
    directory,
    worktree,
    port,
    options: options ?? {},
  });
  const { wiring } = sandbox;
  const refusals = new Map<string, Error>();
  // The commands in a slash command's template get no other variables. Elsewhere the shell's
  // own path names the server.
  if (wiring && process.platform === "win32") process.env.ODH_AGENT = wiring.socket;
  return {
    tool: wiring?.mode === "tool" ? { [sandboxed.NAME]: sandboxedTool(sandbox, directory) } : {},
    async config(config: Config) {
      await configure(sandbox, config);
      sandbox.reportLoaded();
      for (const message of sandbox.notices) {
        const body = { title: "odh", message, variant: "warning" };
        setTimeout(
          () => void input.client.tui.showToast({ body }).catch(() => undefined),
          1000,
        ).unref();
      }
    },
    "tool.definition"(
      { toolID }: { toolID: string },
      tool: { description: string; jsonSchema?: object },
    ) {
      if (wiring?.mode === "tool" && toolID === "bash") tool.description = wiring.shellDescription;
      if (toolID !== sandboxed.NAME) return;
      tool.jsonSchema = { type: "object", properties: sandboxed.ARGUMENTS, required: ["command"] };
    },
    async "shell.env"(_: unknown, { env }: { env: Variables }) {
      await sandbox.ready();
      if (wiring) env.ODH_AGENT = wiring.socket;
    },
    async "tool.execute.before"(use: Use, { args }: { args: { url: string } }) {
      if (use.tool === "webfetch") await sandbox.checkFetch(args.url);
      await sandbox.before(callOf(use, args));
    },
    async "tool.execute.after"(
      use: Use,
      result?: { output?: string; metadata?: { exit?: unknown } },
    ) {
      const output = await sandbox.after(callOf(use, use.args), {
        output: result?.output,
        status: result?.metadata?.exit,
      });
      if (result?.output !== undefined) result.output = output;
    },
    "chat.message"(_: unknown, { parts }: { parts: { text?: string }[] }) {
      for (const { text = "" } of parts) sandbox.attached(text);
    },
    async "experimental.chat.messages.transform"(
      _: unknown,
      { messages }: { messages: { info: { sessionID: string } }[] },
    ) {
      const session = messages[0]?.info.sessionID;
      // Only from the next hook does an error's text reach the user.
      if (session)
        await sandbox
          .turn(session, true)
          .catch((error: unknown) => refusals.set(session, error as Error));
    },
    async "chat.params"({ sessionID, agent }: { sessionID: string; agent: string }) {
      // A title is made beside the conversation, while its tools are at work.
      if (agent === "title") return;
      const refusal = refusals.get(sessionID);
      refusals.delete(sessionID);
      if (refusal) throw refusal;
      await sandbox.turn(sessionID);
    },
    async event({ event: { type, properties } }: { event: Event }) {
      const { sessionID, part } = properties;
      if (type === "session.idle" && sessionID) sandbox.stopped(sessionID);
      const failure = part?.state?.error;
      if (part && failure !== undefined) await sandbox.after(callOf(part, {}), { failure });
    },
    dispose: () => sandbox.close(),
  };
}
