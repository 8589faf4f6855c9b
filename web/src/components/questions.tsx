import type { JSX } from "preact";
import { postJson } from "../client";
import { printable } from "../format";
import type { Question } from "../types";
import { type Action, useAction } from "../use_action";
import { useNow } from "../use_now";
import { ActionButton, Badge, Notice, Panel } from "./parts";

function Countdown({ until }: { until: number }): JSX.Element {
  const seconds = Math.max(0, Math.round((until - useNow()) / 1000));
  return <Badge tone="warn" label={`Denied in ${seconds} s`} />;
}

function titleOf({ kind, changes }: Question): string {
  if (kind === "container") return "A container's settings act on this machine";
  if (kind !== "host") return "A project's settings loosen the sandbox";
  return changes[0]?.key === "loopback"
    ? "A command wants to reach a port of this machine"
    : "A command wants to reach an unlisted host";
}

function useAnswer(question: Question, answer: string): Action {
  return useAction(() => postJson(`/api/questions/${question.id}`, { answer }));
}

function QuestionRow({ question }: { question: Question }): JSX.Element {
  const once = useAnswer(question, "once");
  const always = useAnswer(question, "always");
  const deny = useAnswer(question, "deny");
  const isStart = question.kind === "container";
  const error = once.error || always.error || deny.error;
  return (
    <li class="question">
      <div class="title">
        <h3>{titleOf(question)}</h3>
        {question.blocking ? (
          <Countdown until={question.expires_at} />
        ) : (
          <Badge tone="neutral" label={isStart ? "Needs approval" : "Left out until approved"} />
        )}
      </div>
      <p class="meta">{printable(question.project)}</p>
      <div class="changes mono">
        {question.changes.map(({ key, value }) => (
          <p>{printable(question.kind === "host" ? value : `${key}=${value}`)}</p>
        ))}
      </div>
      {isStart && (
        <p class="meta">
          A container that was made with other settings is replaced, and loses its files outside the
          workspace and named volumes. <code>odh review</code> explains each setting.
        </p>
      )}
      <div class="choices">
        {question.blocking && <ActionButton action={once} label="Allow once" busy="Allowing…" />}
        <ActionButton
          action={always}
          label={isStart ? "Approve and start" : "Always for this project"}
          busy="Allowing…"
        />
        <ActionButton action={deny} label={isStart ? "Keep stopped" : "Deny"} busy="Denying…" />
      </div>
      {error && <Notice tone="bad" title="The answer was not taken." text={error} />}
    </li>
  );
}

/** Those that hold up a command come first. Shows nothing while there are none. */
export function Questions({ questions }: { questions: Question[] }): JSX.Element {
  const sorted = [...questions].sort((a, b) => Number(b.blocking) - Number(a.blocking));
  return (
    <div class="questions" aria-live="polite">
      {sorted.length > 0 && (
        <Panel title="Needs your answer">
          <ul class="rows">
            {sorted.map((question) => (
              <QuestionRow key={question.id} question={question} />
            ))}
          </ul>
        </Panel>
      )}
    </div>
  );
}
