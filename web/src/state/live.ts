// What every page may show, read once per connection and then kept current by events.
import { get, Refused } from "../api/client";
import type { Agent, Environment, Project } from "../api/environment_types";
import { on } from "../api/events";
import type { RemoteNode, Task } from "../api/task_types";
import type { Approvals, Check } from "../api/types";
import { Cell } from "./cell";
import { Resource } from "./resource";

const RETRY_MS = 3000;

/** False on a system where the server has no environments. */
export const hasEnvironments = new Cell(true);

function listOf<T>(name: string): Resource<T[]> {
  return new Resource(async () => {
    try {
      return (await get<Record<string, T[]>>(`/api/${name}`))[name] ?? [];
    } catch (error) {
      if (!(error instanceof Refused && error.status === 404)) throw error;
      if (name === "environments") hasEnvironments.set(false);
      return [];
    }
  });
}

export const approvals = new Resource(() => get<Approvals>("/api/approvals"));
/** It probes every plugin, so it is read once, and then only on request. */
export const doctor = new Resource(() => get<{ checks: Check[] }>("/api/doctor"));
export const projects = listOf<Project>("projects");
export const environments = listOf<Environment>("environments");
export const agents = listOf<Agent>("agents");
/** The newest first. */
export const tasks = listOf<Task>("tasks");
export const nodes = listOf<RemoteNode>("nodes");

function put<T extends { id: string | number }>(list: T[], item: T): T[] {
  const known = list.some((it) => it.id === item.id);
  return known ? list.map((it) => (it.id === item.id ? item : it)) : [...list, item];
}

export function putEnvironment(environment: Environment): void {
  environments.patch((list) => put(list, environment));
}

export function keepCurrent(): void {
  const all = [approvals, projects, environments, agents, tasks, nodes];
  for (const resource of all) on("connected", resource.refresh);
  on("connected", () => {
    if (!doctor.value.data) doctor.refresh();
  });
  setInterval(() => {
    for (const resource of all) if (resource.value.error) resource.refresh();
  }, RETRY_MS);

  on("questions", approvals.refresh);
  on("projects", projects.refresh);
  on("agent", (agent) => agents.patch((list) => put(list, agent)));
  on("environment", (event) => {
    if (event.state !== "removed") putEnvironment(event);
    else environments.patch((list) => list.filter((it) => it.id !== event.id));
  });
  on("task", (task) => tasks.patch((list) => put(list, task).sort((a, b) => b.id - a.id)));
  on("node", (node) =>
    nodes.patch((list) => {
      const others = list.filter((it) => it.name !== node.name);
      const all = node.state === "removed" ? others : [...others, node];
      return all.sort((a, b) => a.name.localeCompare(b.name));
    }),
  );
  // Branches and worktrees change in git, which tells nobody.
  addEventListener("focus", projects.refresh);
}
