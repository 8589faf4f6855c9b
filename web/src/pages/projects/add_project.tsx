import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { call } from "../../api/client";
import type { Found, Project } from "../../api/environment_types";
import { baseName, printable } from "../../format";
import { useAction } from "../../state/hooks";
import { projects } from "../../state/live";
import { go, link } from "../../state/route";
import { Button } from "../../ui/button";
import { closeDialog, Dialog, dialog } from "../../ui/dialog";
import { Entry } from "../../ui/fields";

async function add(path: string): Promise<void> {
  if (!path.startsWith("/"))
    throw new Error("Give the whole path, from `/`. In the folder, `pwd` prints it.");
  const { id } = await call<Project>("POST", "/api/projects", { path });
  await projects.refreshed();
  closeDialog();
  go(link(`projects/${id}`));
}

function AddProject(): JSX.Element {
  const body = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => body.current?.querySelector("input")?.focus(), []);
  return (
    <Dialog title="Add a project">
      <div class="stack" ref={body}>
        <p>The whole path of a folder on this machine. Nothing in it is run or changed.</p>
        <Entry label="Path" placeholder="/home/you/code/app" verb="Add" take={add} />
      </div>
    </Dialog>
  );
}

export function AddProjectButton(): JSX.Element {
  return (
    <Button
      label="Add project"
      icon="plus"
      look="primary"
      onClick={() => dialog.set(<AddProject />)}
    />
  );
}

export function FoundRow({ path, has_config }: Found["found"][number]): JSX.Element {
  const action = useAction(() => add(path), "The project was not added");
  return (
    <li class="item">
      <div class="grow">
        <p class="name">{baseName(path)}</p>
        <p class="muted clipped">{printable(path)}</p>
      </div>
      {has_config && <span class="muted">Has a devcontainer</span>}
      <Button label="Add" icon="plus" action={action} />
    </li>
  );
}
