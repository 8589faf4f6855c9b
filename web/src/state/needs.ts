import type { Environment, Permission } from "../api/environment_types";
import type { Question } from "../api/types";
import { baseName } from "../format";
import { Cell } from "./cell";
import { agents, approvals, environments } from "./live";

/** Something that waits for the user. The inbox, its count and the notifications all come from these. */
export type Need = { key: string; title: string; project: string } & (
  | { kind: "question"; question: Question }
  | { kind: "start"; environment: Environment }
  | { kind: "permission"; environment: Environment; permission: Permission }
);

export const needs = new Cell<Need[]>([]);

export function nameOf(environment: Environment): string {
  const project = baseName(environment.project);
  if (environment.checkout === environment.project) return project;
  return `${project} / ${environment.branch || baseName(environment.checkout)}`;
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
  const title = "A container needs approval to start";
  return { kind: "start", key: `start ${id} ${waits_for ?? ""}`, title, project, environment };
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
  return [
    ...questions.filter((it) => it.blocking).map(ofQuestion),
    ...(agents.value.data ?? []).flatMap(({ id, permissions }) => {
      const environment = permissions.length > 0 && known.find((it) => it.id === id);
      return environment ? permissions.map((it) => ofPermission(environment, it)) : [];
    }),
    ...known.filter((it) => it.waits_for).map(ofStart),
    ...questions.filter((it) => !it.blocking).map(ofQuestion),
  ];
}

for (const source of [approvals, environments, agents]) source.watch(() => needs.set(gather()));
