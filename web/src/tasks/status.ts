// What tasks and their variants are said to be doing.
import type { Task, Variant } from "../api/task_types";
import { printable } from "../format";
import type { Status } from "../ui/text";

const STEPS: Record<Variant["step"], Status> = {
  queued: { tone: "busy", label: "Queued" },
  worktree: { tone: "busy", label: "Checking out" },
  approval: { tone: "warn", label: "Needs approval" },
  container: { tone: "busy", label: "Starting" },
  agent: { tone: "busy", label: "Starting OpenCode" },
  running: { tone: "busy", label: "Working" },
  failed: { tone: "bad", label: "Failed" },
  stopped: { tone: "neutral", label: "Stopped" },
  picked: { tone: "good", label: "Picked" },
};

const ACTIVITIES: Record<NonNullable<Variant["activity"]>, Status> = {
  working: STEPS.running,
  waiting: { tone: "warn", label: "Waiting" },
  done: { tone: "good", label: "Done" },
  failed: STEPS.failed,
  unreachable: { tone: "bad", label: "Unreachable" },
};

export function variantStatus({ step, activity }: Variant): Status {
  return activity ? ACTIVITIES[activity] : STEPS[step];
}

export function isStarting({ step }: Variant): boolean {
  return ["queued", "worktree", "approval", "container", "agent"].includes(step);
}

export function hasFailed({ step, activity }: Variant): boolean {
  return step === "failed" || activity === "failed";
}

/** Its agent waits for an answer that only OpenCode can take. */
export function hasQuestion({ activity, permissions }: Variant): boolean {
  return activity === "waiting" && permissions.length === 0;
}

export function hasWork({ conversation, environment }: Variant): boolean {
  return conversation !== null && environment !== null;
}

/** Some variant is done, and none will get further by itself. */
export function isReady({ variants }: Task): boolean {
  const rests = (it: Variant): boolean => it.activity === "done" || it.can_retry;
  return variants.every(rests) && variants.some((it) => it.activity === "done");
}

export function taskStatus(task: Task): Status {
  if (task.state === "dismissed") return { tone: "neutral", label: "Dismissed" };
  if (task.state === "picked") return STEPS.picked;
  if (isReady(task)) return { tone: "good", label: "Ready to pick" };
  const all = task.variants.map(variantStatus);
  const { waiting, working, unreachable, failed } = ACTIVITIES;
  return (
    [STEPS.approval, waiting, working].find((it) => all.includes(it)) ??
    (task.variants.some(isStarting) ? STEPS.container : undefined) ??
    [unreachable, failed].find((it) => all.includes(it)) ??
    STEPS.stopped
  );
}

/** What sets it apart from the others: its model, its agent and its node. */
export function traitsOf({ model, agent, node }: Variant): string {
  const place = node === "auto" ? "least loaded node" : node && `on ${node}`;
  return printable([model ?? "Default model", agent, place].filter(Boolean).join(" · "));
}

export function costOf({ variants }: Task): number {
  return variants.reduce((sum, it) => sum + it.cost, 0);
}
