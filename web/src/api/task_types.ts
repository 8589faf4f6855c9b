// The shapes of the routes for tasks and nodes, which a server has on Linux only.
import type { Permission } from "./environment_types";

export interface Variant {
  number: number;
  model: string | null;
  agent: string | null;
  /** Null is this machine. "auto" lasts until it is placed. */
  node: string | null;
  branch: string;
  path: string | null;
  environment: string | null;
  conversation: string | null;
  /** OpenCode's path for the conversation. */
  page: string | null;
  step:
    | "queued"
    | "worktree"
    | "approval"
    | "container"
    | "agent"
    | "running"
    | "failed"
    | "stopped"
    | "picked";
  activity: "working" | "waiting" | "done" | "failed" | "unreachable" | null;
  failure: string | null;
  waits_for: string | null;
  can_retry: boolean;
  cost: number;
  input_tokens: number;
  output_tokens: number;
  permissions: Permission[];
}

export interface Task {
  id: number;
  project: string;
  title: string;
  prompt: string;
  base: string;
  created_at: number;
  state: "open" | "picked" | "dismissed";
  picked: number | null;
  variants: Variant[];
}

export interface FileDiff {
  path: string;
  old_path: string | null;
  status: "added" | "modified" | "deleted" | "renamed";
  additions: number;
  deletions: number;
  binary: boolean;
  patch: string;
  truncated: boolean;
}

export interface Diff {
  files: FileDiff[];
  truncated: boolean;
}

export interface RemoteNode {
  name: string;
  kind: string;
  destination: string;
  engine: string;
  state: "connected" | "connecting" | "unreachable";
  detail: string;
  cpus: number | null;
  load: number | null;
  memory_bytes: number | null;
  environments: number;
}
