import { messageOf, Refused, SignedOut } from "../api/client";
import { followEvents, on } from "../api/events";
import { Cell } from "./cell";

export interface Connection {
  state: "connecting" | "live" | "reconnecting" | "signed-out";
  /** What the server said, if it refused the stream. */
  reason?: string;
}

const FIRST_RETRY_MS = 250;
const SLOWEST_RETRY_MS = 4000;

export const connection = new Cell<Connection>({ state: "connecting" });

/**
 * Whether this is the one tab that listens even while hidden, and raises notifications. A browser
 * allows six connections to a server, so the other hidden tabs give their streams up.
 */
export const isLookout = new Cell(false);

export function keepConnected(): void {
  let attempt: AbortController | null = null;
  let delay = FIRST_RETRY_MS;
  let timer = 0;

  async function connect(signal: AbortSignal): Promise<void> {
    const error = await followEvents(signal).catch((reason: unknown) => reason);
    if (signal.aborted) return;
    attempt = null;
    if (error instanceof SignedOut) {
      connection.set({ state: "signed-out" });
      return;
    }
    const reason = error instanceof Refused ? messageOf(error) : undefined;
    connection.set({ state: "reconnecting", reason });
    timer = setTimeout(update, delay);
    delay = Math.min(delay * 2, SLOWEST_RETRY_MS);
  }

  function update(): void {
    clearTimeout(timer);
    if (document.hidden && !isLookout.value) {
      attempt?.abort();
      attempt = null;
    } else if (!attempt) {
      attempt = new AbortController();
      void connect(attempt.signal);
    }
  }

  on("connected", () => {
    delay = FIRST_RETRY_MS;
    connection.set({ state: "live" });
  });
  document.addEventListener("visibilitychange", update);
  addEventListener("storage", update); // Another tab may have signed in.
  isLookout.watch(update);
  void navigator.locks.request("odh-lookout", () => {
    isLookout.set(true);
    return new Promise(() => undefined); // Held until the tab closes.
  });
  update();
}
