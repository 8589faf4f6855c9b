import type { ServerEvent } from "./types";

/** Where the browser key is kept. Unlike a cookie, storage belongs to this port alone. */
const KEY = "odh-key";

export class SignedOut extends Error {}
export class Unreachable extends Error {}

async function send(path: string, key: string | null, init?: RequestInit): Promise<Response> {
  if (!key) throw new SignedOut();
  const response = await fetch(path, { ...init, headers: { "X-Odh-Key": key } }).catch(() => {
    throw new Unreachable("The server is not answering.");
  });
  if (response.status === 401) throw new SignedOut();
  if (!response.ok) throw new Error(((await response.json()) as { error: string }).error);
  return response;
}

/** Takes the link's secrets out of the address bar. Returns whether the link was refused. */
export async function acceptLink(): Promise<boolean> {
  const refused = /[?&](token|ticket)=/.test(location.search);
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (refused || key !== null) history.replaceState(null, "", "/");
  if (key === null) return refused;
  try {
    // Any page can send the browser here with a key, so a wrong one must not replace the right one.
    await send("/api/runs?limit=1", key);
    localStorage.setItem(KEY, key);
    return false;
  } catch {
    return true;
  }
}

export async function getJson<T>(path: string, signal?: AbortSignal): Promise<T> {
  return (await (await send(path, localStorage.getItem(KEY), { signal })).json()) as T;
}

export async function postJson(path: string, body: unknown): Promise<void> {
  await send(path, localStorage.getItem(KEY), { method: "POST", body: JSON.stringify(body) });
}

/** Resolves once the server is listening for us. EventSource cannot send the key, hence fetch. */
export async function openEvents(signal: AbortSignal): Promise<AsyncIterable<ServerEvent>> {
  const { body } = await send("/api/events", localStorage.getItem(KEY), { signal });
  if (!body) throw new Error("The event stream has no body.");
  return readEvents(body.pipeThrough(new TextDecoderStream()).getReader());
}

async function* readEvents(
  reader: ReadableStreamDefaultReader<string>,
): AsyncGenerator<ServerEvent> {
  for (let pending = ""; ;) {
    const chunk = await reader.read().catch(() => null);
    if (!chunk || chunk.done) return;
    const blocks = (pending + chunk.value).split("\n\n");
    pending = blocks.pop() ?? "";
    for (const block of blocks) {
      const [, topic, data] = /^event: (run|denial|questions)\ndata: (.*)$/s.exec(block) ?? [];
      if (data) yield { topic, data: JSON.parse(data) as unknown } as ServerEvent;
    }
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
