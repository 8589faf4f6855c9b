import type { Task } from "../../api/task_types";
import { Cell } from "../../state/cell";

/** "" leaves the choice to OpenCode, or for `node` means this machine. */
export interface VariantDraft {
  model: string;
  agent: string;
  node: string;
}

export interface Draft {
  project: string;
  prompt: string;
  from: string;
  variants: VariantDraft[];
}

const KEY = "odh-task-draft";
const PLAIN = { model: "", agent: "", node: "" };
const BLANK: Draft = { project: "", prompt: "", from: "", variants: [PLAIN] };

/** The task being written. It outlasts a visit to another page, and a reload. */
export const draft = new Cell<Draft>({
  ...BLANK,
  ...(JSON.parse(sessionStorage.getItem(KEY) ?? "{}") as Partial<Draft>),
});
draft.watch(() => sessionStorage.setItem(KEY, JSON.stringify(draft.value)));

/** A branch is one project's, so it does not carry over to another. */
export function edit(change: Partial<Draft>): void {
  const { project, from } = draft.value;
  const moves = change.project !== undefined && change.project !== project;
  draft.set({ ...draft.value, from: moves ? "" : from, ...change });
}

export function copyOf({ project, prompt, variants }: Task): Draft {
  return {
    project,
    prompt,
    from: "",
    variants: variants.map((it) => ({
      model: it.model ?? "",
      agent: it.agent ?? "",
      node: it.node ?? "",
    })),
  };
}
