import type { Environment, Permission } from "../api/environment_types";
import type { Task, Variant } from "../api/task_types";
import type { Question } from "../api/types";
import { baseName, counted } from "../format";
import { hasFailed, hasQuestion, isReady } from "../tasks/status";
import { Cell } from "./cell";
import { agents, approvals, environments, tasks } from "./live";

/** Something that waits for the user. The inbox, its count and the notifications all come from these. */
export type Need = { key: string; title: string; project: string } & (
  | { kind: "question"; question: Question }
  | { kind: "start"; environment: Environment }
  | { kind: "permission"; environment: Environment; permission: Permission }
  | { kind: "task"; task: Task; variants: Variant[] }
);

export const needs = new Cell<Need[]>([]);

export function nameOf(environment: Environment): string {
  const project = baseName(environment.project);
  if (environment.checkout === environment.project) return project;
  return `${project} / ${environment.branch || baseName(environment.checkout)}`;
}

/** The open task that has a variant in this environment. */
export function taskIn(environment: string): Task | undefined {
  return tasks.value.data?.find(
    ({ state, variants }) =>
      state === "open" && variants.some((it) => it.environment === environment),
  );
}

function ofQuestion(question: Question): Need {
  const title =
    question.kind !== "host"
      ? "A project's settings loosen the sandbox"
      : question.changes[0]?.key === "loopback"
        ? "A command wants to reach a port of this machine"
        : "A command wants to reach an unlisted host";
  const { id, project } = question;
  return { kind: "question", key: `question ${id}`, title, project, question };
}

function ofStart(environment: Environment): Need {
  const { id, project, waits_for } = environment;
  const task = taskIn(id);
  const waiting = task?.variants.filter((it) => it.waits_for === waits_for).length ?? 0;
  const title = `${waiting > 1 ? `${waiting} variants need` : "A container needs"} approval to start`;
  // One answer does for all of a task's variants that wait on the same settings.
  const key = `start ${task ? `task ${task.id}` : id} ${waits_for ?? ""}`;
  return { kind: "start", key, title, project, environment };
}

function ofTask(task: Task): Need[] {
  const { id, project } = task;
  const need = (title: string, variants: Variant[]): Need => {
    return { kind: "task", key: `task ${id} ${title}`, title, project, task, variants };
  };
  if (isReady(task)) return [need("A task is ready for you to pick", [])];
  const [asking, failed] = [task.variants.filter(hasQuestion), task.variants.filter(hasFailed)];
  return [
    ...(asking.length > 0 ? [need("An agent has a question", asking)] : []),
    ...(failed.length > 0 ? [need(`${counted(failed.length, "variant")} failed`, failed)] : []),
  ];
}

function ofPermission(environment: Environment, permission: Permission): Need {
  const key = `permission ${environment.id} ${permission.id}`;
  const title = "An agent is waiting for permission";
  return { kind: "permission", key, title, project: environment.project, environment, permission };
}

/** What is denied if it waits too long comes first, and then what holds up an agent. */
function gather(): Need[] {
  const known = environments.value.data ?? [];
  const questions = (approvals.value.data?.questions ?? []).filter((it) => it.kind !== "container");
  const all = [
    ...questions.filter((it) => it.blocking).map(ofQuestion),
    ...(agents.value.data ?? []).flatMap(({ id, permissions }) => {
      const environment = permissions.length > 0 && known.find((it) => it.id === id);
      return environment ? permissions.map((it) => ofPermission(environment, it)) : [];
    }),
    ...known.filter((it) => it.waits_for).map(ofStart),
    ...(tasks.value.data ?? []).filter((it) => it.state === "open").flatMap(ofTask),
    ...questions.filter((it) => !it.blocking).map(ofQuestion),
  ];
  return [...new Map(all.map((it) => [it.key, it])).values()];
}

export const SOURCES = [approvals, environments, agents, tasks];
for (const source of SOURCES) source.watch(() => needs.set(gather()));
