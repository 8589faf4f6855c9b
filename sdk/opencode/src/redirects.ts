// OpenCode 1 follows the redirects of a web fetch without telling a plugin.

type Check = (url: string) => Promise<void>;

const MOST_REDIRECTS = 10;
const watched = new Map<string, Check>();
const plainFetch = globalThis.fetch;

async function follow(
  first: string,
  init: RequestInit | undefined,
  check: Check,
): Promise<Response> {
  for (let url = first, count = 0; count <= MOST_REDIRECTS; ++count) {
    const response = await plainFetch(url, { ...init, redirect: "manual" });
    const next = response.headers.get("location");
    if (![301, 302, 303, 307, 308].includes(response.status) || next === null) return response;
    await response.body?.cancel();
    url = new URL(next, url).href;
    try {
      await check(url);
    } catch (refusal) {
      // OpenCode would replace an error's text with its own.
      return new Response(`The page redirects to ${url}. ${(refusal as Error).message}`);
    }
  }
  throw new Error(`More than ${MOST_REDIRECTS} redirects`);
}

function withoutQuery(url: string): string {
  return url.replace(/[?#].*/s, "");
}

/** Has `check` judge each redirect of the fetches of `url`. */
export function watchRedirects(url: string, check: Check): void {
  watched.set(withoutQuery(new URL(url).href), check);
}

export function interceptFetch(): void {
  if (globalThis.fetch !== plainFetch) return;
  globalThis.fetch = Object.assign((input: Parameters<typeof fetch>[0], init?: RequestInit) => {
    const check = input instanceof URL ? watched.get(withoutQuery(input.href)) : undefined;
    return check ? follow((input as URL).href, init, check) : plainFetch(input, init);
  }, plainFetch);
}
