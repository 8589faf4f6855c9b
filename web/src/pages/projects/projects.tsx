import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Found, Project } from "../../api/environment_types";
import { mostUrgent, useStatusOf } from "../../environments/status";
import { counted, matches, printable } from "../../format";
import { useCell } from "../../state/cell";
import { useEvent } from "../../state/hooks";
import { environments, projects } from "../../state/live";
import { useLoaded, useResource } from "../../state/resource";
import { link } from "../../state/route";
import { Search } from "../../ui/fields";
import { Icon } from "../../ui/icon";
import { Await, Card, Empty, Page } from "../../ui/layout";
import { Rows } from "../../ui/rows";
import { Badge } from "../../ui/text";
import { AddProjectButton, FoundRow } from "./add_project";

function Known({ all, search }: { all: Project[]; search: string }): JSX.Element {
  const known = useCell(environments).data ?? [];
  const statusOf = useStatusOf();
  const shown = all.filter((it) => matches(it.path, search));
  if (all.length === 0) {
    return (
      <Empty icon="folder" title="No projects yet">
        <p>
          Add one by its path, or run <code>odh up</code> in its folder.
        </p>
      </Empty>
    );
  }
  if (shown.length === 0) return <Empty icon="search" title="No project matches" />;
  return (
    <Rows of={shown}>
      {({ id, name, path, has_config, checkouts }) => (
        <li class="item linked" key={id}>
          <span class="tile">
            <Icon name="folder" />
          </span>
          <div class="grow">
            <a class="name" href={link(`projects/${id}`)}>
              {printable(name)}
            </a>
            <p class="muted clipped">{printable(path)}</p>
          </div>
          <span class="muted roomy">
            {has_config ? counted(checkouts.length, "checkout") : "No devcontainer"}
          </span>
          <Badge {...mostUrgent(known.filter((it) => it.project === path).map(statusOf))} />
        </li>
      )}
    </Rows>
  );
}

function Nearby({ result, search }: { result: Found; search: string }): JSX.Element {
  const shown = result.found.filter((it) => matches(it.path, search));
  if (result.roots.length === 0) {
    return (
      <p class="muted padded">
        Name the folders that hold your repositories in <code>projects.roots</code> of{" "}
        <a href="#/config?q=projects.roots">your config</a>, and they are listed here.
      </p>
    );
  }
  return (
    <>
      <Rows of={shown}>{(it) => <FoundRow key={it.path} {...it} />}</Rows>
      {shown.length === 0 && (
        <p class="muted padded">Nothing more under {printable(result.roots.join(", "))}.</p>
      )}
      {result.truncated && (
        <footer class="muted">The search stopped early. Add others by their paths.</footer>
      )}
    </>
  );
}

export function Projects(): JSX.Element {
  const [search, setSearch] = useState("");
  const loaded = useLoaded(projects);
  const found = useResource<Found>("/api/projects/found");
  useEvent("projects", found.resource.refresh);
  const actions = (
    <>
      <Search label="Filter projects" value={search} onInput={setSearch} />
      <AddProjectButton />
    </>
  );
  return (
    <Page title="Projects" about="Each checkout can have a container of its own." actions={actions}>
      <Card title="Added" count={loaded.data?.length}>
        <Await what="the projects" from={loaded}>
          {(all) => <Known all={all} search={search} />}
        </Await>
      </Card>
      <Card title="Found on this machine" count={found.data?.found.length}>
        <Await what="the folders" from={found}>
          {(result) => <Nearby result={result} search={search} />}
        </Await>
      </Card>
    </Page>
  );
}
