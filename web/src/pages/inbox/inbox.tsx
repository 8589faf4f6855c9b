import type { JSX } from "preact";
import type { Environment } from "../../api/environment_types";
import { OpenAgent } from "../../environments/controls";
import { NodeMark } from "../../environments/node_field";
import { useStatusOf } from "../../environments/status";
import { counted, printable } from "../../format";
import { useCell } from "../../state/cell";
import { flags } from "../../state/flags";
import { doctor, environments, hasEnvironments, projects, tasks } from "../../state/live";
import { nameOf, taskIn } from "../../state/needs";
import { notifying, toggleNotifications } from "../../state/notifications";
import { useLoaded } from "../../state/resource";
import { environmentLink } from "../../state/route";
import { Button } from "../../ui/button";
import { Icon } from "../../ui/icon";
import { Await, Card, Empty, Page } from "../../ui/layout";
import { Badge, Notice, type Status } from "../../ui/text";
import { AddProjectButton } from "../projects/add_project";
import { TaskList } from "../tasks/tasks";
import { Waiting } from "./waiting";

function Row(props: { environment: Environment; status: Status; flagged: number }): JSX.Element {
  const { environment, status, flagged } = props;
  return (
    <li class="item">
      <div class="grow">
        <a class="name" href={environmentLink(environment.id)}>
          {nameOf(environment)}
        </a>
        <p class="muted clipped">{printable(environment.failure ?? environment.checkout)}</p>
      </div>
      {flagged > 0 && <Badge tone="warn" label={counted(flagged, "flag")} />}
      <NodeMark node={environment.node} />
      <Badge {...status} />
      {environment.state === "running" && (
        <div class="actions">
          <a class="button" href={environmentLink(environment.id, "terminal")}>
            <Icon name="terminal" />
            Terminal
          </a>
          <OpenAgent environment={environment} />
        </div>
      )}
    </li>
  );
}

function Idle(): JSX.Element {
  if (useCell(projects).data?.length === 0) {
    return (
      <Empty icon="box" title="Give an agent a container" actions={<AddProjectButton />}>
        <p>Add a project, and odh runs its devcontainer with OpenCode and a terminal in it.</p>
      </Empty>
    );
  }
  return (
    <Empty icon="box" title="No container is running">
      <p>
        Start one from <a href="#/projects">a project</a>, or run <code>odh up</code> in its folder.
      </p>
    </Empty>
  );
}

/** Those that run or have trouble. A variant, or one that waits for approval, is in a list above. */
function Active({ hasTasks }: { hasTasks: boolean }): JSX.Element | null {
  const loaded = useLoaded(environments);
  const statusOf = useStatusOf();
  const flagged = useCell(flags);
  const rows = (loaded.data ?? [])
    .map((it) => ({ environment: it, status: statusOf(it), flagged: flagged[it.id]?.length ?? 0 }))
    .filter(({ environment, status, flagged }) => {
      if (taskIn(environment.id)) return flagged > 0;
      const dormant = environment.waits_for
        ? environment.state !== "running"
        : status.tone === "neutral";
      return flagged > 0 || !dormant;
    })
    .sort((a, b) => nameOf(a.environment).localeCompare(nameOf(b.environment)));
  if (hasTasks && rows.length === 0 && !loaded.error) return null;
  return (
    <Card title="Environments" count={rows.length}>
      <Await what="the environments" from={loaded}>
        {() =>
          rows.length === 0 ? (
            <Idle />
          ) : (
            <ul class="rows">
              {rows.map((row) => (
                <Row key={row.environment.id} {...row} />
              ))}
            </ul>
          )
        }
      </Await>
    </Card>
  );
}

function FailedChecks(): JSX.Element | null {
  const failed = useCell(doctor).data?.checks.filter((it) => it.status === "failed") ?? [];
  if (failed.length === 0) return null;
  return (
    <Notice
      tone="bad"
      title={`${counted(failed.length, "check")} failed`}
      text={failed.map((it) => `${it.name}: ${it.detail}`).join("\n")}
      actions={
        <a class="button" href="#/health">
          See the fix
        </a>
      }
    />
  );
}

export function Inbox(): JSX.Element {
  const open = useCell(tasks).data?.filter((it) => it.state === "open") ?? [];
  const offer = useCell(notifying) === "off" && (
    <Button label="Notify me" icon="bell" onClick={() => void toggleNotifications()} />
  );
  return (
    <Page title="Inbox" about="What waits for you, and what your agents are doing." actions={offer}>
      <Waiting />
      <FailedChecks />
      <TaskList title="Open tasks" all={open} />
      {useCell(hasEnvironments) && <Active hasTasks={open.length > 0} />}
    </Page>
  );
}
