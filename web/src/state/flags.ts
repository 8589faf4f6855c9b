// What is flagged in each environment. The list of environments leaves flagged files out, since
// finding them takes a search, so they are asked for one environment at a time.
import { get } from "../api/client";
import type { Environment } from "../api/environment_types";
import { on } from "../api/events";
import { Cell } from "./cell";
import { environments } from "./live";

export const flags = new Cell<Record<string, Environment["notices"] | undefined>>({});

let queue = Promise.resolve();

function take({ id, notices }: Environment): void {
  if (notices.length > 0 || flags.value[id]) flags.set({ ...flags.value, [id]: notices });
}

export function readFlags(id: string): void {
  // A failure shows in the environment's own state.
  queue = queue.then(() => get<Environment>(`/api/environments/${id}`).then(take, () => undefined));
}

export function keepFlags(): void {
  on("environment", (event) => {
    if (event.state !== "removed") take(event);
  });
  const stop = environments.watch(() => {
    if (!environments.value.data) return;
    stop();
    for (const { id, container } of environments.value.data) if (container) readFlags(id);
  });
}
