import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { call } from "../../api/client";
import type { Checkout, Project } from "../../api/environment_types";
import { baseName, printable } from "../../format";
import { environments, projects } from "../../state/live";
import { Confirm } from "../../ui/dialog";
import { Checkbox } from "../../ui/fields";
import { TextField } from "../../ui/form";

async function change<T>(project: Project, method: "POST" | "DELETE", body: object): Promise<T> {
  const answer = await call<T>(method, `/api/projects/${project.id}/worktrees`, body);
  await Promise.all([projects.refreshed(), environments.refreshed()]);
  return answer;
}

export function AddWorktree(props: {
  project: Project;
  onAdded: (path: string) => void;
}): JSX.Element {
  const [branch, setBranch] = useState("");
  const [from, setFrom] = useState("");
  async function work(): Promise<void> {
    const body = { branch: branch.trim(), from: from.trim() || undefined };
    props.onAdded((await change<Checkout>(props.project, "POST", body)).path);
  }
  return (
    <Confirm title="Add a worktree" verb="Add" harmless work={work}>
      <p>Another checkout of this project, which can have a container of its own.</p>
      <TextField
        label="Branch"
        placeholder="fix-login"
        hint="A new one, one of yours, or a remote's."
        required
        value={branch}
        onInput={setBranch}
      />
      <TextField
        label="Start from"
        placeholder="HEAD"
        hint="For a new branch: a branch, tag or commit."
        value={from}
        onInput={setFrom}
      />
    </Confirm>
  );
}

export function RemoveWorktree(props: { project: Project; checkout: Checkout }): JSX.Element {
  const { path, branch } = props.checkout;
  const [force, setForce] = useState(false);
  // By its path, since the branch may be another worktree's by now.
  const work = (): Promise<void> => change(props.project, "DELETE", { branch: path, force });
  const name = branch ? printable(branch) : baseName(path);
  return (
    <Confirm title={`Remove the worktree of ${name}?`} verb="Remove" work={work}>
      <p>Its folder, container and conversations go, and its branch if odh made it.</p>
      <Checkbox
        label="Delete uncommitted and unmerged work too"
        value={force}
        onChange={setForce}
      />
    </Confirm>
  );
}
