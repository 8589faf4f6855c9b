// The API's shapes, as docs/openapi.json gives them.

export interface Setting {
  key: string;
  value: string;
}

export interface Denial {
  kind: string;
  target: string;
  rule: string;
  remedy: string;
  allow: Setting | null;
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

export interface Bucket {
  at: number;
  runs: number;
  denials: number;
}

export interface Approval {
  id: number;
  kind: string;
  project: string;
  fingerprint: string;
  changes: Setting[];
  at: number;
}

export interface Question extends Approval {
  expires_at: number;
  blocking: boolean;
}

export interface Decision extends Approval {
  allowed: boolean;
  by: string;
  reason: string;
}

export interface Approvals {
  questions: Question[];
  approvals: Approval[];
  decisions: Decision[];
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

export interface Check {
  name: string;
  status: "ok" | "warning" | "failed";
  detail: string;
  fix: string;
}

export interface ConfigValue {
  value: unknown;
  source: string;
  item_sources?: string[];
}

export interface Config {
  file: string | null;
  settings: Record<string, ConfigValue>;
}
