import type { JSX } from "preact";
import { call } from "../../api/client";
import type { Question } from "../../api/types";
import { PendingStart } from "../../environments/approval_banner";
import { PermissionRequest } from "../../environments/permission";
import { baseName, printable } from "../../format";
import { type Action, useAction, useNow, useSettled } from "../../state/hooks";
import { approvals } from "../../state/live";
import { nameOf, type Need, taskIn } from "../../state/needs";
import { environmentLink, taskLink } from "../../state/route";
import { Button } from "../../ui/button";
import { Icon, type IconName } from "../../ui/icon";
import { Settings } from "../../ui/settings";
import { Badge } from "../../ui/text";
import { TaskNeed } from "./task_need";

function Countdown({ until }: { until: number }): JSX.Element {
  const seconds = Math.max(0, Math.round((until - useNow()) / 1000));
  return <Badge tone="warn" label={`Denied in ${seconds} s`} />;
}

function Answers({ question, place }: { question: Question; place: number }): JSX.Element {
  const useAnswer = (answer: string): Action =>
    useAction(async () => {
      await call("POST", `/api/questions/${question.id}`, { answer });
      await approvals.refreshed();
    }, "The answer was not taken");
  const once = useAnswer("once");
  const early = !useSettled(place) && "It has only just appeared";
  return (
    <div class="stack tight">
      <Settings changes={question.changes} />
      <div class="actions answers">
        {question.blocking && (
          <Button label="Allow once" look="primary" unavailable={early} action={once} />
        )}
        <Button label="Always for this project" unavailable={early} action={useAnswer("always")} />
        <Button label="Deny" action={useAnswer("deny")} />
      </div>
    </div>
  );
}

function iconOf(need: Need): IconName {
  if (need.kind === "task") return "compare";
  if (need.kind !== "question") return need.kind === "start" ? "box" : "agent";
  return need.question.kind === "host" ? "globe" : "sliders";
}

function Origin({ need }: { need: Need }): JSX.Element {
  if (need.kind === "question") return <>{printable(need.project)}</>;
  const from = (href: string, name: string, place: string): JSX.Element => (
    <>
      <a href={href}>{name}</a> · {place}
    </>
  );
  if (need.kind === "task")
    return from(taskLink(need.task.id), printable(need.task.title), baseName(need.project));
  const { id, checkout, waits_for } = need.environment;
  const task = taskIn(id);
  if (!task) return from(environmentLink(id), nameOf(need.environment), printable(checkout));
  const numbers = task.variants
    .filter((it) => it.environment === id || (waits_for && it.waits_for === waits_for))
    .map((it) => it.number);
  const which = `variant${numbers.length > 1 ? "s" : ""} ${numbers.join(", ")}`;
  return from(taskLink(task.id), printable(task.title), `${baseName(need.project)} · ${which}`);
}

export function NeedRow({ need, place }: { need: Need; place: number }): JSX.Element {
  return (
    <li class="need">
      <span class="tile warn">
        <Icon name={iconOf(need)} />
      </span>
      <div class="line top">
        <div class="grow">
          <h3>{need.title}</h3>
          <p class="muted">
            <Origin need={need} />
          </p>
        </div>
        {need.kind === "question" &&
          (need.question.blocking ? (
            <Countdown until={need.question.expires_at} />
          ) : (
            <Badge tone="neutral" label="Left out until approved" />
          ))}
      </div>
      {need.kind === "question" && <Answers question={need.question} place={place} />}
      {need.kind === "start" && <PendingStart environment={need.environment} place={place} />}
      {need.kind === "permission" && (
        <PermissionRequest id={need.environment.id} permission={need.permission} place={place} />
      )}
      {need.kind === "task" && <TaskNeed task={need.task} variants={need.variants} />}
    </li>
  );
}
