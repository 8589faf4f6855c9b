import type { Review } from "./environment_types";

/** Where the browser key is kept. Unlike a cookie, storage belongs to this port alone. */
const KEY = "odh-key";
const TRIES = 3;
const EARLY_MS = 2000;
const PAUSE_MS = 100;

export class SignedOut extends Error {}
export class Unreachable extends Error {}

export class Refused extends Error {
  constructor(
    readonly status: number,
    message: string,
    /** What needs approval, if that is the reason. */
    readonly review?: Review,
  ) {
    super(message);
  }
}

export function browserKey(): string | null {
  return localStorage.getItem(KEY);
}

/**
 * Chromium drops each request that is still connecting when a network interface comes or goes, as
 * one does with every container. So a request that fails early is made again.
 */
async function reach(path: string, init: RequestInit): Promise<Response> {
  for (let tries = 1; ; tries++) {
    const started = performance.now();
    const response = await fetch(path, init).catch(() => null);
    if (response) return response;
    if (tries === TRIES || init.signal?.aborted || performance.now() - started > EARLY_MS) {
      throw new Unreachable("The server is not answering.");
    }
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
}

export async function send(path: string, init: RequestInit, key = browserKey()): Promise<Response> {
  if (!key) throw new SignedOut("This browser is signed out.");
  const response = await reach(path, { ...init, headers: { "X-Odh-Key": key } });
  if (response.status === 401) throw new SignedOut("This browser is signed out.");
  if (response.ok) return response;
  const { error, review } = (await response.json()) as { error: string; review?: Review };
  throw new Refused(response.status, error, review);
}

export async function get<T>(path: string, signal?: AbortSignal): Promise<T> {
  return (await (await send(path, { signal })).json()) as T;
}

export async function call<T = unknown>(
  method: "POST" | "DELETE",
  path: string,
  body: object = {},
  signal?: AbortSignal,
): Promise<T> {
  return (await (await send(path, { method, body: JSON.stringify(body), signal })).json()) as T;
}

/** Takes the link's secrets out of the address bar. Returns whether the link was refused. */
export async function acceptLink(): Promise<boolean> {
  const refused = /[?&](token|ticket)=/.test(location.search);
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (refused || key !== null) history.replaceState(null, "", "/");
  if (key === null) return refused;
  try {
    // Any page can send the browser here with a key, so a wrong one must not replace the right one.
    await (await send("/api/runs?limit=1", {}, key)).text();
    localStorage.setItem(KEY, key);
    return false;
  } catch {
    return true;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
