import { send } from "./client";
import type { Agent, Environment } from "./environment_types";
import type { RemoteNode, Task } from "./task_types";
import type { Denial, Run } from "./types";

export interface Events {
  /** The page's own: a stream has opened, and whatever was read before may be out of date. */
  connected: null;
  run: Run;
  denial: { run: number; number: number; denial: Denial };
  questions: number[];
  projects: object;
  environment: Environment | { id: string; state: "removed" };
  progress: { id: string; text: string; at: number };
  agent: Agent;
  ports: { id: string };
  terminals: { id: string };
  task: Task;
  node: RemoteNode | { name: string; state: "removed" };
}

const bus = new EventTarget();

/** Returns the function that stops listening. */
export function on<K extends keyof Events>(topic: K, take: (data: Events[K]) => void): () => void {
  const listener = (event: Event): void => take((event as CustomEvent<Events[K]>).detail);
  bus.addEventListener(topic, listener);
  return () => bus.removeEventListener(topic, listener);
}

/** Passes events on until the stream ends. EventSource cannot send the key, hence fetch. */
export async function followEvents(signal: AbortSignal): Promise<void> {
  const { body } = await send("/api/events", { signal });
  if (!body) throw new Error("The event stream has no body.");
  bus.dispatchEvent(new CustomEvent("connected"));
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (;;) {
    const chunk = await reader.read().catch(() => null);
    if (!chunk || chunk.done) return;
    const blocks = (pending + chunk.value).split("\n\n");
    pending = blocks.pop() ?? "";
    for (const block of blocks) {
      const [, topic, data] = /^event: (\w+)\ndata: (.*)$/s.exec(block) ?? [];
      if (!topic || !data) continue;
      bus.dispatchEvent(new CustomEvent(topic, { detail: JSON.parse(data) as unknown }));
    }
  }
}
