// The one setting that the plugin reads itself, since it is about odh being absent.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";

function fromJson(text: string): unknown {
  const strict = text
    .replace(/("(?:\\.|[^"\\])*")|\/\/.*|\/\*[^]*?\*\//g, "$1")
    .replace(/("(?:\\.|[^"\\])*")|,(?=\s*[\]}])/g, "$1");
  return (JSON.parse(strict) as { sandbox?: { on_failure?: unknown } }).sandbox?.on_failure;
}

function fromIni(text: string): unknown {
  const section = text.split(/^\s*(?=\[)/m).find((part) => /^\[\s*sandbox\s*\]/i.test(part));
  return /^\s*on_failure\s*=\s*"?(\w+)/im.exec(section ?? "")?.[1];
}

/** Whether the user, and not a project, has said that tools may run without odh. */
export function mayRunUnconfined(): boolean {
  const { ODH_CONFIG, OPENCODE_DISABLE_SANDBOX, XDG_CONFIG_HOME } = process.env;
  if (OPENCODE_DISABLE_SANDBOX === "1") return true;
  const folder = path.join(XDG_CONFIG_HOME || path.join(homedir(), ".config"), "opendevhub");
  const usual = ["odh.json", "odh.ini"].map((name) => path.join(folder, name));
  const [file, rival] = ODH_CONFIG ? [ODH_CONFIG] : usual.filter((it) => existsSync(it));
  if (!file || rival) return false;
  try {
    const text = readFileSync(file, "utf8").trim();
    const value = /^[{/]/.test(text) ? fromJson(text) : fromIni(text);
    return typeof value === "string" && value.toLowerCase() === "run";
  } catch {
    return false;
  }
}
