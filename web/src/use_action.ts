import { useState } from "preact/hooks";
import { messageOf } from "./client";

export interface Action {
  busy: boolean;
  error: string;
  start: () => void;
}

/** Tracks one request that a button starts, and ignores presses while it is under way. */
export function useAction(work: () => Promise<void>): Action {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState("");
  function start(): void {
    if (busy) return;
    setBusy(true);
    setError("");
    work()
      .catch((reason: unknown) => setError(messageOf(reason)))
      .finally(() => setBusy(false));
  }
  return { busy, error, start };
}
