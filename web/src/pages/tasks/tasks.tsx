import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Task } from "../../api/task_types";
import { baseName, dollars, matches, printable } from "../../format";
import { tasks } from "../../state/live";
import { useLoaded } from "../../state/resource";
import { taskLink } from "../../state/route";
import { costOf, taskStatus, variantStatus } from "../../tasks/status";
import { Search } from "../../ui/fields";
import { Await, Card, Empty, Page } from "../../ui/layout";
import { Rows } from "../../ui/rows";
import { Badge, Dot, Time } from "../../ui/text";
import { NewTaskButton } from "./new_task";

function Row({ task }: { task: Task }): JSX.Element {
  return (
    <li class="item linked task">
      <div class="grow">
        <a class="name" href={taskLink(task.id)}>
          {printable(task.title)}
        </a>
        <p class="meta">
          <span>{baseName(task.project)}</span>
          <span>{dollars(costOf(task))}</span>
          <Time at={task.created_at} />
        </p>
      </div>
      <span class="dots">
        {task.variants.map((variant) => {
          const { tone, label } = variantStatus(variant);
          return <Dot tone={tone} label={`Variant ${variant.number}: ${label}`} />;
        })}
      </span>
      <Badge {...taskStatus(task)} />
    </li>
  );
}

/** Nothing, if there are none. */
export function TaskList({ title, all }: { title: string; all: Task[] }): JSX.Element | null {
  if (all.length === 0) return null;
  return (
    <Card title={title} count={all.length}>
      <Rows of={all}>{(task) => <Row key={task.id} task={task} />}</Rows>
    </Card>
  );
}

function Found({ all, search }: { all: Task[]; search: string }): JSX.Element {
  const shown = all.filter((it) => matches(`${it.project} ${it.prompt}`, search));
  const inState = (state: Task["state"]): Task[] => shown.filter((it) => it.state === state);
  if (all.length === 0) {
    return (
      <div class="card">
        <Empty icon="compare" title="No tasks yet">
          <p>Give one prompt to several models or agents, and compare what they change.</p>
          <pre class="command lines">odh task new "Fix the flaky test"</pre>
        </Empty>
      </div>
    );
  }
  return (
    <>
      {shown.length === 0 && <Empty icon="search" title="No task matches" />}
      <TaskList title="Open" all={inState("open")} />
      <TaskList title="Picked" all={inState("picked")} />
      <TaskList title="Dismissed" all={inState("dismissed")} />
    </>
  );
}

export function Tasks(): JSX.Element {
  const [search, setSearch] = useState("");
  const actions = (
    <>
      <Search label="Filter tasks" value={search} onInput={setSearch} />
      <NewTaskButton look="primary" />
    </>
  );
  return (
    <Page title="Tasks" about="Try a prompt several ways, and keep the best." actions={actions}>
      <Await what="the tasks" from={useLoaded(tasks)}>
        {(all) => <Found all={all} search={search} />}
      </Await>
    </Page>
  );
}
