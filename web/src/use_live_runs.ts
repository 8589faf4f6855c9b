import { useEffect, useState } from "preact/hooks";
import { getJson, messageOf, openEvents, SignedOut, Unreachable } from "./client";
import { withEvent, withOlder } from "./run_list";
import type { Question, RunPage } from "./types";

export type Connection = "connecting" | "live" | "reconnecting" | "failed" | "signed-out";

export interface LiveRuns {
  connection: Connection;
  /** Why the connection is "failed". */
  error: string;
  page: RunPage | null;
  questions: Question[];
  loadOlder: (before: number) => Promise<void>;
}

const FIRST_RETRY_MS = 250;
const SLOWEST_RETRY_MS = 4000;

/** A browser allows six connections to a server, so a hidden tab gives its stream up. */
function useVisible(): boolean {
  const [visible, setVisible] = useState(!document.hidden);
  useEffect(() => {
    const update = (): void => setVisible(!document.hidden);
    document.addEventListener("visibilitychange", update);
    return () => document.removeEventListener("visibilitychange", update);
  }, []);
  return visible;
}

export function useLiveRuns(): LiveRuns {
  const [connection, setConnection] = useState<Connection>("connecting");
  const [error, setError] = useState("");
  const [page, setPage] = useState<RunPage | null>(null);
  const [questions, setQuestions] = useState<Question[]>([]);
  const visible = useVisible();

  useEffect(() => {
    if (!visible) return;
    let attempt = new AbortController();
    let delay = FIRST_RETRY_MS;
    let timer = 0;

    // The stream opens first, so that nothing happens unseen between the list and its events.
    async function follow(signal: AbortSignal): Promise<never> {
      const events = await openEvents(signal);
      setPage(await getJson<RunPage>("/api/runs", signal));
      setQuestions([]); // The server announces any that wait.
      setConnection("live");
      delay = FIRST_RETRY_MS;
      for await (const event of events) {
        if (event.topic === "questions") {
          setQuestions(
            (await getJson<{ questions: Question[] }>("/api/approvals", signal)).questions,
          );
        } else {
          setPage((old) => old && withEvent(old, event));
        }
      }
      throw new Unreachable();
    }

    function connect(): void {
      attempt = new AbortController();
      const { signal } = attempt;
      follow(signal).catch((reason: unknown) => {
        if (signal.aborted) return;
        attempt.abort();
        if (reason instanceof SignedOut) {
          setPage(null);
          setConnection("signed-out");
          return;
        }
        setError(messageOf(reason));
        setConnection(reason instanceof Unreachable ? "reconnecting" : "failed");
        timer = setTimeout(connect, delay);
        delay = Math.min(delay * 2, SLOWEST_RETRY_MS);
      });
    }

    connect();
    return () => {
      attempt.abort();
      clearTimeout(timer);
    };
  }, [visible]);

  async function loadOlder(before: number): Promise<void> {
    const older = await getJson<RunPage>(`/api/runs?before=${before}`);
    setPage((old) => old && withOlder(old, before, older));
  }

  return { connection, error, page, questions, loadOlder };
}
