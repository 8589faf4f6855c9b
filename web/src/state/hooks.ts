import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../api/client";
import { type Events, on } from "../api/events";
import { toast } from "./toasts";

export interface Action {
  busy: boolean;
  error: string;
  start: () => void;
}

/**
 * Tracks one request that a button starts, and ignores presses while it is under way. With
 * `failure`, an error is shown as a toast of that title; otherwise the caller shows it.
 */
export function useAction(work: () => Promise<unknown>, failure?: string): Action {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState("");
  function start(): void {
    if (busy) return;
    setBusy(true);
    setError("");
    work()
      .catch((reason: unknown) => {
        if (failure) toast("bad", failure, messageOf(reason));
        else setError(messageOf(reason));
      })
      .finally(() => setBusy(false));
  }
  return { busy, error, start };
}

export function useEvent<K extends keyof Events>(topic: K, take: (data: Events[K]) => void): void {
  const latest = useRef(take);
  latest.current = take;
  useLayoutEffect(() => on(topic, (data) => latest.current(data)), [topic]);
}

/** Calls `tick` at intervals, while the tab is shown. */
export function useInterval(tick: () => void, ms: number): void {
  const latest = useRef(tick);
  latest.current = tick;
  useEffect(() => {
    const timer = setInterval(() => {
      if (!document.hidden) latest.current();
    }, ms);
    return () => clearInterval(timer);
  }, [ms]);
}

/** The time in milliseconds, renewed every second. */
export function useNow(): number {
  const [now, setNow] = useState(Date.now());
  useInterval(() => setNow(Date.now()), 1000);
  return now;
}

/**
 * False for a moment after `place` changes. A request can appear, or move up, under a pointer that
 * was about to press something else, and that press must not approve it.
 */
export function useSettled(place: string | number): boolean {
  const [settled, setSettled] = useState<string | number | null>(null);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(place), 400);
    return () => clearTimeout(timer);
  }, [place]);
  return settled === place;
}

/** Gives a function that makes `work` run after `ms`, once for all the calls until then. */
export function useThrottled(work: () => void, ms: number): () => void {
  const latest = useRef(work);
  latest.current = work;
  const timer = useRef(0);
  useEffect(() => () => clearTimeout(timer.current), []);
  return () => {
    timer.current ||= setTimeout(() => {
      timer.current = 0;
      latest.current();
    }, ms);
  };
}
