// The API's shapes, as docs/api.md gives them.

export interface Denial {
  kind: string;
  target: string;
  rule: string;
  remedy: string;
}

export interface Run {
  id: number;
  started_at: number;
  command: string[];
  command_truncated: boolean;
  workspace: string;
  backend: string;
  scope: string;
  outcome: string;
  status: number | null;
  duration_ms: number | null;
  detail: string;
  denial_count: number;
  denials: Denial[];
}

export interface RunPage {
  runs: Run[];
  next: number | null;
}

export type RunEvent =
  | { topic: "run"; data: Run }
  | { topic: "denial"; data: { run: number; number: number; denial: Denial } };

export type ServerEvent = RunEvent | { topic: "questions"; data: number[] };

export interface Question {
  id: number;
  kind: string;
  project: string;
  changes: { key: string; value: string }[];
  expires_at: number;
  blocking: boolean;
}

export interface Plugin {
  name: string;
  version: string;
  description: string;
  file: string;
  source: string;
  state: "ok" | "broken" | "duplicate";
  problem: string;
  fix: string;
  probe: { works: boolean; detail: string; fix: string; enforces: string[] } | null;
}
