import { useEffect, useLayoutEffect, useMemo } from "preact/hooks";
import { get } from "../api/client";
import type { Diff, Task, Variant } from "../api/task_types";
import { useCells } from "../state/cell";
import { useEvent, useThrottled } from "../state/hooks";
import { Resource, type Used } from "../state/resource";

/** A diff takes a snapshot of the whole worktree. */
const PAUSE_MS = 1000;

export interface Column {
  variant: Variant;
  diff: Used<Diff>;
}

/** It changes with each turn of the agent, and so whenever the files may have. */
function stampOf({ step, activity, output_tokens }: Variant): string {
  return `${step} ${activity ?? ""} ${output_tokens}`;
}

/** The variants' diffs, each read again after its agent has done something. */
export function useDiffs(task: Task, shown: Variant[]): Column[] {
  const kept = useMemo(() => new Map<number, { diff: Resource<Diff>; stamp?: string }>(), []);
  const entries = shown.map((variant) => {
    const path = `/api/tasks/${task.id}/variants/${variant.number}/diff`;
    const entry = kept.get(variant.number) ?? { diff: new Resource(() => get<Diff>(path)) };
    kept.set(variant.number, entry);
    return { variant, entry };
  });
  function catchUp(): void {
    for (const { variant, entry } of entries) {
      if (entry.stamp !== stampOf(variant)) entry.diff.refresh();
      entry.stamp = stampOf(variant);
    }
  }
  const soon = useThrottled(catchUp, PAUSE_MS);
  useLayoutEffect(catchUp, [shown.map((it) => it.number).join()]);
  useEffect(soon, [shown.map(stampOf).join()]);
  useEvent("connected", () => {
    for (const entry of kept.values()) entry.stamp = undefined;
    catchUp();
  });
  useCells(entries.map(({ entry }) => entry.diff));
  return entries.map(({ variant, entry }) => ({
    variant,
    diff: { ...entry.diff.value, resource: entry.diff },
  }));
}
