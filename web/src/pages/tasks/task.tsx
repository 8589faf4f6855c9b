import type { JSX } from "preact";
import type { Task } from "../../api/task_types";
import { baseName, commandLine, dollars, printable } from "../../format";
import { useCell } from "../../state/cell";
import { projects, tasks } from "../../state/live";
import { useLoaded } from "../../state/resource";
import { link, type Route } from "../../state/route";
import { Dismiss } from "../../tasks/actions";
import { Compare } from "../../tasks/compare";
import { costOf, hasWork, taskStatus } from "../../tasks/status";
import { VariantCard } from "../../tasks/variant_card";
import { Button } from "../../ui/button";
import { dialog } from "../../ui/dialog";
import { Await, Empty, Page } from "../../ui/layout";
import { Badge, Notice, Time } from "../../ui/text";
import { copyOf } from "./draft";
import { beginTask, NewTask } from "./new_task";

function Winner({ task }: { task: Task }): JSX.Element | null {
  const winner = task.variants.find((it) => it.number === task.picked);
  if (!winner?.path) return null;
  return (
    <Notice tone="good" icon="done" title={`Variant ${winner.number} is ready to merge`}>
      <div class="stack">
        <pre class="command well lines">
          {commandLine(["git", "-C", task.project, "merge", winner.branch])}
        </pre>
      </div>
    </Notice>
  );
}

function Details({ task }: { task: Task }): JSX.Element {
  const { state, variants, prompt, title } = task;
  const project = useCell(projects).data?.find((it) => it.path === task.project);
  const about = (
    <span class="meta">
      <span>
        <a href={link(project ? `projects/${project.id}` : "projects")}>{baseName(task.project)}</a>
      </span>
      <span>
        from <span class="mono">{task.base.slice(0, 8)}</span>
      </span>
      <span>{dollars(costOf(task))} in all</span>
      <Time at={task.created_at} />
    </span>
  );
  const actions = (
    <>
      <Badge {...taskStatus(task)} />
      <Button label="Use again" onClick={() => beginTask(copyOf(task))} />
      {(state !== "dismissed" || variants.some((it) => it.path)) && (
        <Button label="Dismiss…" onClick={() => dialog.set(<Dismiss task={task} />)} />
      )}
    </>
  );
  return (
    <Page title={printable(title)} about={about} actions={actions}>
      <Winner task={task} />
      {prompt !== title && (
        <details>
          <summary class="muted">The whole prompt</summary>
          <p class="card padded lines prompt">{printable(prompt)}</p>
        </details>
      )}
      <div class="variants">
        {variants.map((variant) => (
          <VariantCard key={variant.number} task={task} variant={variant} />
        ))}
      </div>
      {(state === "open" || variants.some(hasWork)) && <Compare task={task} />}
    </Page>
  );
}

export function TaskPage({ route }: { route: Route }): JSX.Element {
  const loaded = useLoaded(tasks);
  const task = loaded.data?.find((it) => String(it.id) === route.item);
  if (route.item === "new") return <NewTask />;
  if (task) return <Details task={task} />;
  return (
    <Page title="Task" about={<a href="#/tasks">All tasks</a>}>
      <Await what="the tasks" from={loaded}>
        {() => <Empty icon="search" title="There is no such task" />}
      </Await>
    </Page>
  );
}
