// OpenCode lets `fetch` follow redirects without telling a plugin: in the web fetch of version 1,
// and in the scripts of version 2.

type Check = (url: string) => Promise<void>;

const MOST_REDIRECTS = 10;
const MOST_WATCHED = 10_000;
const watched = new Map<string, Check>();
const plainFetch = globalThis.fetch;

/** The request that a browser would send next. */
function redirected(init: RequestInit, status: number, from: URL, to: URL): RequestInit {
  const headers = new Headers(init.headers);
  if (from.origin !== to.origin)
    for (const name of ["authorization", "cookie"]) headers.delete(name);
  const asGet = status === 303 ? init.method !== "HEAD" : status <= 302 && init.method === "POST";
  return { ...init, headers, ...(asGet && { method: "GET", body: undefined }) };
}

async function follow(url: URL, init: RequestInit, check: Check): Promise<Response> {
  for (let count = 0; count <= MOST_REDIRECTS; ++count) {
    const response = await plainFetch(url, { ...init, redirect: "manual" });
    const location = response.headers.get("location");
    if (![301, 302, 303, 307, 308].includes(response.status) || location === null) return response;
    await response.body?.cancel();
    const next = new URL(location, url);
    try {
      await check(next.href);
    } catch (refusal) {
      // OpenCode would replace an error's text with its own.
      return new Response(`The page redirects to ${next.href}. ${(refusal as Error).message}`);
    }
    [url, init] = [next, redirected(init, response.status, url, next)];
  }
  throw new Error(`More than ${MOST_REDIRECTS} redirects`);
}

function keyOf(url: URL): string {
  return url.origin + url.pathname;
}

const checkedFetch = Object.assign((input: Parameters<typeof fetch>[0], init?: RequestInit) => {
  const mayFollow = !(input instanceof Request) && init?.redirect !== "manual";
  const url = mayFollow && URL.canParse(String(input)) ? new URL(input) : undefined;
  const check = url && watched.get(keyOf(url));
  return check ? follow(url, init ?? {}, check) : plainFetch(input, init);
}, plainFetch);

interface Fiber {
  getRef: (this: Fiber, reference: unknown) => unknown;
}
let patched: Fiber | undefined;

/**
 * OpenCode's HTTP library keeps the `fetch` that it first saw, and looks it up through the running
 * fiber. There is one only until a hook first waits.
 */
function replaceKeptFetch(): void {
  if (patched) return;
  const fiber = (globalThis as Record<string, unknown>)["~effect/Fiber/currentFiber"];
  const prototype = Object.getPrototypeOf(fiber ?? {}) as Partial<Fiber>;
  const { getRef } = prototype;
  if (!getRef) throw new Error("odh: this OpenCode's redirects cannot be checked. Use the shell.");
  prototype.getRef = function (reference) {
    const value = getRef.call(this, reference);
    return value === plainFetch ? checkedFetch : value;
  };
  patched = prototype as Fiber;
}

/** Has `check` judge each redirect of the fetches of `url`. Call it first thing in a hook. */
export function watchRedirects(url: string, check: Check): void {
  replaceKeptFetch();
  if (globalThis.fetch === plainFetch) globalThis.fetch = checkedFetch;
  const key = keyOf(new URL(url));
  watched.delete(key);
  watched.set(key, check);
  const [oldest = ""] = watched.keys();
  if (watched.size > MOST_WATCHED) watched.delete(oldest);
}
