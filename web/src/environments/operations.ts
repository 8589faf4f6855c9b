import { call, messageOf, Refused } from "../api/client";
import type { Environment, Review } from "../api/environment_types";
import { on } from "../api/events";
import { Cell } from "../state/cell";
import { approvals, environments, projects, putEnvironment } from "../state/live";
import { nameOf } from "../state/needs";
import { route } from "../state/route";
import { toast } from "../state/toasts";

/** What this page has asked for and still awaits, by environment. It shows before any event does. */
export const asked = new Cell<Record<string, Environment["busy"] | undefined>>({});

const MOST_AWAITED = 2;
const cancelled = new Set<string>();
let awaited = 0;

/**
 * Posts what may take minutes. A browser allows six connections to a server, so only a few such
 * requests are awaited. Another is let go once the server is seen at it, and events tell the rest.
 */
async function begin(id: string, verb: string, body: object): Promise<void> {
  const request = new AbortController();
  const spare = awaited >= MOST_AWAITED;
  if (!spare) awaited++;
  const stopListening = on("environment", (event) => {
    if (spare && event.id === id && event.state !== "removed" && event.busy) request.abort();
  });
  try {
    await call("POST", `/api/environments/${id}/${verb}`, body, request.signal);
  } catch (error) {
    if (!request.signal.aborted) throw error;
  } finally {
    if (!spare) awaited--;
    stopListening();
  }
}

/** Resolves with the review, if approval is what it lacks. Other failures become toasts. */
async function operate(
  environment: Environment,
  verb: string,
  body = {},
): Promise<Review | undefined> {
  const { id } = environment;
  const stops = verb === "stop";
  let problem = "";
  cancelled.delete(id);
  asked.set({ ...asked.value, [id]: stops ? "stopping" : "starting" });
  try {
    await begin(id, verb, body);
  } catch (error) {
    if (error instanceof Refused && error.review) return error.review;
    if (!cancelled.has(id)) problem = messageOf(error);
  } finally {
    // The answer can come before its event, and the state from before must not show meanwhile.
    approvals.refresh();
    await environments.refreshed();
    asked.set({ ...asked.value, [id]: null });
  }
  // The environment's own page tells of a failure that was recorded.
  const recorded = environments.value.data?.find((it) => it.id === id)?.failure;
  if (problem && (problem !== recorded || route.value.page !== "projects")) {
    toast("bad", `${nameOf(environment)} did not ${stops ? "stop" : "start"}`, problem);
  }
}

/** Without `node`, it starts where it last did. */
export function start(environment: Environment, node?: string): Promise<Review | undefined> {
  return operate(environment, "up", { node });
}

export function rebuild(environment: Environment, fresh: boolean): Promise<Review | undefined> {
  return operate(environment, "rebuild", { no_cache: fresh });
}

export function approve(
  environment: Environment,
  fingerprint: string,
): Promise<Review | undefined> {
  return operate(environment, "approve", { fingerprint });
}

export async function stop(environment: Environment): Promise<void> {
  await operate(environment, "stop");
}

export async function cancel({ id }: Environment): Promise<void> {
  cancelled.add(id);
  await call("POST", `/api/environments/${id}/cancel`);
}

export async function keepStopped({ id }: Environment): Promise<void> {
  await call("POST", `/api/environments/${id}/keep-stopped`);
  await environments.refreshed();
}

/** A checkout has no environment until its first start. */
export async function addEnvironment(path: string): Promise<Environment> {
  const environment = await call<Environment>("POST", "/api/environments", { path });
  putEnvironment(environment);
  projects.refresh();
  return environment;
}

export function openAgent(id: string, path?: string): void {
  call<{ url: string }>("POST", `/api/environments/${id}/open`, { path }).then(
    ({ url }) => open(url, "_blank", "noopener"),
    (error: unknown) => toast("bad", "OpenCode did not open", messageOf(error)),
  );
}
