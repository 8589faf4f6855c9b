// The shapes of the routes for projects and environments, which a server has on Linux only.

export interface Checkout {
  path: string;
  branch: string | null;
  main: boolean;
  environment: string | null;
}

export interface Project {
  id: number;
  path: string;
  name: string;
  has_config: boolean;
  checkouts: Checkout[];
}

export interface Found {
  roots: string[];
  truncated: boolean;
  found: { path: string; has_config: boolean }[];
}

export interface Environment {
  id: string;
  name: string;
  project: string;
  checkout: string;
  branch: string | null;
  state: "absent" | "starting" | "running" | "stopped" | "unreachable";
  busy: "starting" | "stopping" | null;
  detail: string;
  /** Where its container runs. Null is this machine. */
  node: string | null;
  place: string | null;
  runtime: string | null;
  container: string | null;
  user: string | null;
  folder: string | null;
  waits_for: string | null;
  failure: string | null;
  notices: { subject: string; text: string }[];
}

export interface ReviewItem {
  key: string;
  change: "added" | "changed" | "removed" | "same";
  value: string;
  before: string | null;
  permits: string;
  from?: string;
  diff?: string[];
}

export interface Review {
  needs_approval: boolean;
  fingerprint: string;
  reason: string;
  changes: ReviewItem[];
  notices: string[];
}

export interface Permission {
  id: string;
  conversation: string;
  title: string;
  action: string;
  resources: string[];
}

export interface Agent {
  /** Its environment's. */
  id: string;
  state: "off" | "starting" | "ready" | "missing" | "failed";
  detail: string;
  version: string;
  source: "image" | "host" | null;
  working: number;
  permissions: Permission[];
}

export interface ForwardedPort {
  port: number;
  host: string;
  label: string;
  local: number | null;
  url: string | null;
  problem: string | null;
}

export interface Ports {
  forwarded: ForwardedPort[];
  host_ports: { port: number; problem: string | null }[];
}

export interface Usage {
  cpu_percent: number;
  memory_bytes: number;
  memory_limit_bytes: number | null;
}

export interface Terminal {
  id: string;
  started_at: number;
}
