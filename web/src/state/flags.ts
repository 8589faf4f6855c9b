// What is flagged in each environment. The list of environments leaves flagged files out, since
// finding them takes a search, so they are asked for one environment at a time.
import { get } from "../api/client";
import type { Environment } from "../api/environment_types";
import { on } from "../api/events";
import { Cell } from "./cell";
import { environments } from "./live";

export const flags = new Cell<Record<string, Environment["notices"] | undefined>>({});

/** Tells whether an event has overtaken an answer. */
const lastEvents = new Map<string, object>();
let queue = Promise.resolve();

function take(id: string, notices: Environment["notices"]): void {
  if (notices.length > 0 || flags.value[id]) flags.set({ ...flags.value, [id]: notices });
}

export function readFlags(id: string): void {
  queue = queue.then(async () => {
    const before = lastEvents.get(id);
    // A failure shows in the environment's own state.
    const read = await get<Environment>(`/api/environments/${id}`).catch(() => null);
    if (read && lastEvents.get(id) === before) take(id, read.notices);
  });
}

export function keepFlags(): void {
  on("environment", (event) => {
    lastEvents.set(event.id, event);
    take(event.id, event.state === "removed" ? [] : event.notices);
  });
  let isStale = true;
  on("connected", () => (isStale = true));
  environments.watch(() => {
    const { data, loading } = environments.value;
    if (!isStale || !data || loading) return;
    isStale = false;
    for (const { id, container, state } of data)
      if (container && state !== "unreachable") readFlags(id);
  });
}
