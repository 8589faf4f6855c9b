// What both majors of OpenCode need. It carries questions to odh and applies the answers.
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { steerChildren, type Spawn } from "./children";
import { Broken, Link, type Instance } from "./link";
import { mayRunUnconfined } from "./on_failure";
import { watchRedirects } from "./redirects";

export type Variables = Record<string, string>;

export interface Wiring {
  socket: string;
  wrapper: string;
  mode: "wrap" | "tool";
  /** If set, the shell of the built-in tool in tool mode. */
  escapeShell: string;
  shellDescription: string;
  escapesMustAsk: boolean;
  languageServers: boolean;
  notices: string[];
}

export interface Call {
  tool: string;
  session: string;
  call: string;
  args: unknown;
}

interface Permit {
  /** Paths that a search must leave out. */
  hidden?: string[];
  written?: string[];
  /** What the built-in shell tool is to run in place of the command. */
  command?: string;
}

interface Ending {
  output?: string;
  status?: unknown;
  failure?: string;
}

export function isSearch({ tool }: { tool: string }): boolean {
  return tool === "grep" || tool === "glob";
}

function keyOf({ session, call }: Call): string {
  return `${session} ${call}`;
}

/** The text that a tool writes can be large, and no rule depends on it. */
function withoutContent(call: Call): Call {
  const content = { content: undefined, oldString: undefined, newString: undefined };
  return {
    tool: call.tool,
    session: call.session,
    call: call.call,
    args: { ...(call.args as object), ...content },
  };
}

export class Sandbox {
  /** Unset if odh could not start. Every question then throws `failure`. */
  wiring: Wiring | undefined;
  private failure: Error | undefined;
  private link: Link | undefined;
  private connecting: Promise<Link> | undefined;
  private readonly scope = `opencode-${randomUUID().slice(0, 8)}`;
  private readonly open = new Map<string, Call & Permit>();
  private readonly stopSteering = steerChildren((child) => this.steer(child));

  private constructor(private readonly instance: Instance) {}

  /** Never throws, since OpenCode would go on without the plugin. */
  static async start(instance: Instance): Promise<Sandbox> {
    const sandbox = new Sandbox(instance);
    await sandbox.connect().catch((error: unknown) => (sandbox.failure = error as Error));
    return sandbox;
  }

  get unconfined(): boolean {
    return this.failure instanceof Broken && mayRunUnconfined();
  }

  get notices(): string[] {
    const waived = "odh is not available, so tools run unconfined, as its settings allow";
    return this.wiring?.notices ?? [this.unconfined ? waived : String(this.failure?.message)];
  }

  /** Tells `odh doctor` that the hooks are in place. */
  reportLoaded(): void {
    const file = process.env.ODH_LOAD_REPORT;
    const report = { mode: this.wiring?.mode, notices: this.notices, error: this.failure?.message };
    if (file) writeFileSync(file, JSON.stringify(report));
  }

  /** A server that has died is replaced by one with the same socket. */
  private connect(): Promise<Link> {
    if (this.connecting && !this.link?.broken) return this.connecting;
    return (this.connecting = (async () => {
      const link = (this.link = new Link(this.instance));
      this.wiring = await link.ask<Wiring>("start", { ...this.instance, scope: this.scope });
      return link;
    })());
  }

  async ask<Reply>(op: string, message: object): Promise<Partial<Reply>> {
    if (this.unconfined) return {};
    if (this.failure) throw this.failure;
    return (await this.connect()).ask<Reply>(op, message);
  }

  /** Replaces a server that has died, for a command that no tool call announces. */
  async ready(): Promise<void> {
    if (this.wiring) await this.connect();
  }

  async before(call: Call): Promise<void> {
    const lean = withoutContent(call);
    const permit = await this.ask<Permit>("before", lean);
    this.open.set(keyOf(call), { ...lean, ...permit });
    if (permit.command !== undefined)
      Object.assign(call.args as object, { command: permit.command });
  }

  /** Lets commands move files again, while the call goes on. */
  private release(call: Call): void {
    this.ask("after", withoutContent(call)).catch(() => undefined);
  }

  /** OpenCode 1 has read the files that a subagent's prompt mentions. */
  attached(prompt: string): void {
    const isIt = ({ tool, args }: Call): boolean =>
      tool === "task" && (args as { prompt?: string }).prompt === prompt;
    const call = [...this.open.values()].find(isIt);
    if (!call) return;
    this.open.delete(keyOf(call));
    this.release(call);
  }

  /** Gives the text that the model gets in place of `output`. Never throws. */
  async after(call: Call, { output, status, failure }: Ending): Promise<string | undefined> {
    this.open.delete(keyOf(call));
    const filters = isSearch(call) && output !== undefined;
    const reply = this.ask<Ending>("after", {
      ...withoutContent(call),
      failure,
      status: Number.isInteger(status) ? status : undefined,
      output: filters ? output : undefined,
    }).catch((error: unknown) => ({ output: (error as Error).message }));
    if (filters) return (await reply).output ?? output;
    const ran = ["bash", "shell"].includes(call.tool);
    return ran && this.unconfined ? `${output ?? ""}\nodh: ${this.notices.join()}` : output;
  }

  /** Before each request to the model, and before OpenCode 1 reads its instructions for that. */
  async turn(session: string, reading?: true): Promise<void> {
    this.forget(session);
    // Without odh no tool works, and it is the tools that tell the model so.
    if (!this.failure) await this.ask("turn", { session, reading });
  }

  stopped(session: string): void {
    this.forget(session);
    this.ask("turn", { session, stopped: true }).catch(() => undefined);
  }

  private forget(session: string): void {
    for (const call of this.open.values()) {
      if (call.session === session) void this.after(call, { failure: "it was interrupted" });
    }
  }

  /** Judges a URL now, and each redirect when it comes. Call it before anything else waits. */
  checkFetch(url: string): Promise<void> {
    watchRedirects(url, (next) => this.checkUrl(next));
    return this.checkUrl(url);
  }

  private async checkUrl(text: string): Promise<void> {
    const url = new URL(text);
    const port = Number(url.port || (url.protocol === "https:" ? 443 : 80));
    await this.ask("fetch", { host: url.hostname, port });
  }

  /** What to start in place of a program. Its variables reach it alone, and not odh. */
  wrap(how: string[], command: string[], variables: Variables = {}): [string[], Variables] {
    if (this.unconfined) return [command, variables];
    if (!this.wiring) return [["odh-is-not-available"], {}];
    const declared = Object.entries(variables).map(
      ([name, value]) => [`ODH_SET_${name}`, value] as const,
    );
    return [
      [this.wiring.wrapper, ...how, ...command],
      { ...Object.fromEntries(declared), ODH_AGENT: this.wiring.socket },
    ];
  }

  private steer(child: Spawn): void {
    const calls = [...this.open.values()];
    if (child.isSearch) child.leaveOut(calls.flatMap((call) => call.hidden ?? []));
    const writing = calls.filter((call) => call.written?.length);
    if (!child.isFormatterIn(this.instance.directory) || writing.length === 0) return;
    const named = writing.filter((call) => call.written?.some((file) => child.names(file)));
    const [call, rival] = named.length > 0 ? named : writing;
    // Another write to the file is still to come, and is formatted in its turn.
    if (!call || rival) {
      child.replace(() => this.wrap([], ["-c", "true"]));
      return;
    }
    child.replace((command, variables) => this.wrap(["--tool"], command, variables));
    // A formatter may move files, and OpenCode opens this one again afterwards.
    this.release(call);
    child.holdEnd(() => this.ask("before", withoutContent(call)));
  }

  close(): void {
    this.stopSteering();
    this.link?.close();
  }
}
