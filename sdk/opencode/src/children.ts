// OpenCode has no hook for the formatters and the searches that its tools start, so these are
// met where every child process begins.
import { ChildProcess } from "node:child_process";
import { realpathSync } from "node:fs";
import path from "node:path";
import type { Variables } from "./sandbox";

interface Options {
  file: string;
  args: string[];
  cwd?: string;
  envPairs?: string[];
  env?: Variables;
  stdio?: unknown;
  [key: symbol]: Variables | undefined;
}

/** A process that is about to start. */
export class Spawn {
  constructor(
    private readonly child: ChildProcess,
    private readonly options: Options,
  ) {}

  get isSearch(): boolean {
    const { file, args } = this.options;
    return path.parse(file).name === "rg" && args.includes("--json") && args.includes("--");
  }

  /** Formatters are the only programs whose three streams OpenCode ignores. */
  isFormatterIn(directory: string): boolean {
    const { stdio, cwd } = this.options;
    return (
      cwd === directory && Array.isArray(stdio) && stdio.every((stream) => stream === "ignore")
    );
  }

  names(file: string): boolean {
    return this.options.args.some((arg) => arg.split(path.sep).join("/").includes(file));
  }

  /** OpenCode learns of its end once `check` has passed. If that fails, it waits until interrupted. */
  holdEnd(check: () => Promise<unknown>): void {
    const emit = this.child.emit.bind(this.child) as (...event: unknown[]) => boolean;
    let checked: Promise<unknown> | undefined;
    this.child.emit = (...event: unknown[]) => {
      if (!["exit", "close", "error"].includes(event[0] as string)) return emit(...event);
      (checked ??= check()).then(
        () => emit(...event),
        () => undefined,
      );
      return true;
    };
  }

  /** Hidden matches must not even count towards the limit on results. */
  leaveOut(paths: string[]): void {
    const { args, cwd = "." } = this.options;
    const globs = paths
      .map((hidden) => path.relative(realpathSync(cwd), hidden).split(path.sep).join("/"))
      .map((below) => `--glob=!/${below.replace(/[\\*?[\]{} ]/g, "\\$&")}`);
    args.splice(args.indexOf("--"), 0, ...globs);
  }

  replace(wrap: (command: string[], variables: Variables) => [string[], Variables]): void {
    const { options } = this;
    // Bun keeps the variables under a symbol of its own, and Node as pairs.
    const key = Object.getOwnPropertySymbols(options).find((it) => it.description === "bunEnv");
    const given = (key && options[key]) ?? options.env ?? {};
    const own = Object.entries(given).filter(([name, value]) => process.env[name] !== value);
    const [command, variables] = wrap(
      [options.file, ...options.args.slice(1)],
      Object.fromEntries(own),
    );
    options.file = command[0] ?? "";
    options.args = command;
    const env = { ...(process.env as Variables), ...variables };
    if (key) options[key] = env;
    options.envPairs = Object.entries(env).map((pair) => pair.join("="));
  }
}

const steerers = new Set<(child: Spawn) => void>();
const prototype = ChildProcess.prototype as unknown as {
  spawn: (this: ChildProcess, options: Options) => unknown;
};
const start = prototype.spawn;
prototype.spawn = function (options) {
  for (const steer of steerers) steer(new Spawn(this, options));
  return start.call(this, options);
};

/** Shows `steer` each child process before it starts. Calling the result ends that. */
export function steerChildren(steer: (child: Spawn) => void): () => void {
  steerers.add(steer);
  return () => steerers.delete(steer);
}
