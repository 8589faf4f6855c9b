import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { call } from "../../api/client";
import type { Checkout, Environment, Project } from "../../api/environment_types";
import { ApprovalBanner } from "../../environments/approval_banner";
import { EnvironmentPanel } from "../../environments/panel";
import { printable } from "../../format";
import { useCell } from "../../state/cell";
import { environments, projects, tasks } from "../../state/live";
import { type Used, useLoaded } from "../../state/resource";
import { go, link, replace, type Route, route as currentRoute } from "../../state/route";
import { Button } from "../../ui/button";
import { Confirm, dialog } from "../../ui/dialog";
import { Icon } from "../../ui/icon";
import { Await, Card, Empty, Page } from "../../ui/layout";
import { Menu } from "../../ui/menu";
import { NewTaskButton } from "../tasks/new_task";
import { TaskList } from "../tasks/tasks";
import { CheckoutRow } from "./checkout_row";
import { Starter } from "./starter";
import { AddWorktree, RemoveWorktree } from "./worktrees";

export function linkTo(project: Project, path: string, tab: string): string {
  return link(`projects/${project.id}`, { checkout: path === project.path ? "" : path, tab });
}

function byName(a: Checkout, b: Checkout): number {
  const [first, second] = [a.branch ?? a.path, b.branch ?? b.path];
  return Number(b.main) - Number(a.main) || first.localeCompare(second, "en", { numeric: true });
}

/** Also the folders that git does not list and that have an environment, which must stay in reach. */
function checkoutsOf(project: Project, own: Environment[]): Checkout[] {
  const others = own.filter((it) => !project.checkouts.some(({ path }) => path === it.checkout));
  return [
    ...[...project.checkouts].sort(byName),
    ...others.map((it) => ({ path: it.checkout, branch: null, main: false, environment: it.id })),
  ];
}

function confirmRemoval(project: Project): void {
  async function work(): Promise<void> {
    await call("DELETE", `/api/projects/${project.id}`);
    go(link("projects"));
    projects.refresh();
  }
  dialog.set(
    <Confirm title={`Remove ${printable(project.name)} from odh?`} verb="Remove" work={work}>
      <p>Its files stay as they are. Remove its containers first.</p>
    </Confirm>,
  );
}

function Details({ project, route }: { project: Project; route: Route }): JSX.Element {
  const loaded = useLoaded(environments);
  const own = loaded.data?.filter((it) => it.project === project.path) ?? [];
  const environmentOf = (path?: string): Environment | undefined =>
    own.find((it) => it.checkout === path);
  const checkouts = checkoutsOf(project, own);
  const selected = checkouts.find((it) => it.path === route.query.get("checkout")) ?? checkouts[0];
  const environment = environmentOf(selected?.path);
  const tab = route.query.get("tab") ?? "";
  const needsStarter = !project.has_config && checkouts.length <= 1 && !environment?.container;

  function showLogs(path: string): void {
    if (currentRoute.value.item === route.item) replace(linkTo(project, path, "logs"));
  }
  const open = useCell(tasks).data?.filter(
    (it) => it.project === project.path && it.state === "open",
  );
  function addWorktree(): void {
    const select = (path: string): void => go(linkTo(project, path, ""));
    dialog.set(<AddWorktree project={project} onAdded={select} />);
  }
  function removalOf(checkout: Checkout): (() => void) | undefined {
    if (checkout.main || !project.checkouts.includes(checkout)) return undefined;
    return () => dialog.set(<RemoveWorktree project={project} checkout={checkout} />);
  }
  const actions = (
    <>
      {project.has_config && <NewTaskButton project={project.path} />}
      <a class="button" href={link("activity", { workspace: selected?.path ?? project.path })}>
        <Icon name="activity" />
        Sandbox activity
      </a>
      <Menu
        label="More for this project"
        items={[
          { label: "Remove the project…", danger: true, choose: () => confirmRemoval(project) },
        ]}
      />
    </>
  );
  return (
    <Page title={printable(project.name)} about={printable(project.path)} actions={actions}>
      <ApprovalBanner environment={environmentOf(checkouts.find((it) => it.main)?.path)} />
      {!project.has_config && <Starter project={project} />}
      <TaskList title="Open tasks" all={open ?? []} />
      {!needsStarter && (
        <Card
          title="Checkouts"
          count={checkouts.length}
          actions={<Button label="Add worktree" icon="plus" look="quiet" onClick={addWorktree} />}
        >
          <Await what="the environments" from={loaded}>
            {() => (
              <ul class="rows">
                {checkouts.map((checkout) => (
                  <CheckoutRow
                    key={checkout.path}
                    checkout={checkout}
                    environment={environmentOf(checkout.path)}
                    selected={checkout === selected && checkouts.length > 1}
                    href={linkTo(project, checkout.path, tab)}
                    remove={removalOf(checkout)}
                    onStart={() => showLogs(checkout.path)}
                  />
                ))}
              </ul>
            )}
          </Await>
        </Card>
      )}
      {environment ? (
        <EnvironmentPanel
          key={environment.id}
          environment={environment}
          tab={tab}
          linkTo={(name) => linkTo(project, environment.checkout, name)}
        />
      ) : (
        loaded.data &&
        !needsStarter && (
          <Empty icon="box" title="This checkout has no container yet">
            <p>Start builds it. Anything that it would do to this machine asks you first.</p>
          </Empty>
        )
      )}
    </Page>
  );
}

export function Missing<T>({ what, from }: { what: string; from: Used<T> }): JSX.Element {
  return (
    <Page title="Project" about={<a href="#/projects">All projects</a>}>
      <Await what={`the ${what}s`} from={from}>
        {() => <Empty icon="search" title={`There is no such ${what}`} />}
      </Await>
    </Page>
  );
}

export function ProjectPage({ route }: { route: Route }): JSX.Element {
  const loaded = useLoaded(projects);
  const project = loaded.data?.find((it) => String(it.id) === route.item);
  useEffect(projects.refresh, []);
  return project ? (
    <Details project={project} route={route} />
  ) : (
    <Missing what="project" from={loaded} />
  );
}
