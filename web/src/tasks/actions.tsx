import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { call } from "../api/client";
import type { Task, Variant } from "../api/task_types";
import { openAgent } from "../environments/operations";
import { printable } from "../format";
import { useCell } from "../state/cell";
import { useAction } from "../state/hooks";
import { agents, tasks } from "../state/live";
import { Button } from "../ui/button";
import { Confirm, dialog } from "../ui/dialog";
import { Checkbox } from "../ui/fields";
import { hasQuestion, hasWork, isStarting, traitsOf } from "./status";

export interface OfVariant {
  task: Task;
  variant: Variant;
}

/** The answer is left aside, since an event may have overtaken it. */
async function order(task: Task, verb: string, body = {}): Promise<void> {
  await call("POST", `/api/tasks/${task.id}/${verb}`, body);
  await tasks.refreshed();
}

function Pick({ task, variant }: OfVariant): JSX.Element {
  const { number, branch, activity } = variant;
  const work = (): Promise<void> => order(task, "pick", { variant: number });
  return (
    <Confirm title={`Pick variant ${number}?`} verb="Pick" harmless work={work}>
      <p class="muted">{traitsOf(variant)}</p>
      <p>
        {(activity === "working" || activity === "waiting") && "Its agent is interrupted. "}
        Its work is committed to <code>{printable(branch)}</code>, ready to merge.
      </p>
      {task.variants.length > 1 && <p>The others stop. Their work stays until you dismiss it.</p>}
    </Confirm>
  );
}

export function PickButton({ task, variant }: OfVariant): JSX.Element | null {
  if (task.state !== "open" || !hasWork(variant) || isStarting(variant)) return null;
  return (
    <Button
      label="Pick"
      icon="check"
      look={variant.activity === "done" ? "primary" : undefined}
      unavailable={variant.activity === "unreachable" && "Its latest work is out of reach"}
      onClick={() => dialog.set(<Pick task={task} variant={variant} />)}
    />
  );
}

export function RetryButton({ task, variant }: OfVariant): JSX.Element | null {
  const retry = useAction(
    () => order(task, `variants/${variant.number}/retry`),
    `Variant ${variant.number} was not retried`,
  );
  return variant.can_retry ? <Button label="Retry" icon="refresh" action={retry} /> : null;
}

export function OpenConversation({ variant }: { variant: Variant }): JSX.Element | null {
  const { environment, page } = variant;
  const agent = useCell(agents).data?.find((it) => it.id === environment);
  if (!environment || !page || agent?.state !== "ready") return null;
  return (
    <Button
      label="OpenCode"
      icon="external"
      look={hasQuestion(variant) ? "primary" : undefined}
      onClick={() => openAgent(environment, page)}
    />
  );
}

export function Dismiss({ task }: { task: Task }): JSX.Element {
  const [force, setForce] = useState(false);
  const work = (): Promise<void> => order(task, "dismiss", { force });
  const wasPicked = task.picked !== null;
  return (
    <Confirm title="Dismiss this task?" verb="Dismiss" harmless={!force} work={work}>
      <p>
        Every variant stops. Those without uncommitted or unmerged work are removed, with their
        containers, worktrees and branches.
      </p>
      {wasPicked && <p>The winner's work is never removed before it is merged.</p>}
      <Checkbox
        label={wasPicked ? "Delete the other variants' work too" : "Delete their work too"}
        value={force}
        onChange={setForce}
      />
    </Confirm>
  );
}
