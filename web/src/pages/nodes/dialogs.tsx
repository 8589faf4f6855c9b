import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { call } from "../../api/client";
import type { RemoteNode } from "../../api/task_types";
import { nodes } from "../../state/live";
import { toast } from "../../state/toasts";
import { Confirm } from "../../ui/dialog";
import { Checkbox } from "../../ui/fields";
import { TextField } from "../../ui/form";

export function AddNode(): JSX.Element {
  const [destination, setDestination] = useState("");
  const [name, setName] = useState("");
  async function work(): Promise<void> {
    const body = { destination: destination.trim(), name: name.trim() || undefined };
    await call("POST", "/api/nodes", body);
    await nodes.refreshed();
  }
  return (
    <Confirm title="Add a node" verb="Add" harmless work={work}>
      <p>
        It needs sshd, git, and Docker or Podman. If ssh would ask about its key or for a password,
        run <code>odh node add</code> in a terminal.
      </p>
      <TextField
        label="SSH destination"
        placeholder="you@host"
        hint="Or a host from your ssh config."
        required
        value={destination}
        onInput={setDestination}
      />
      <TextField label="Name" placeholder="The host's" value={name} onInput={setName} />
    </Confirm>
  );
}

export function RemoveNode({ node }: { node: RemoteNode }): JSX.Element {
  const [force, setForce] = useState(false);
  async function work(): Promise<void> {
    const path = `/api/nodes/${encodeURIComponent(node.name)}`;
    const { left } = await call<{ left: string }>("DELETE", path, { force });
    if (left) toast("warn", `Something was left on ${node.name}`, left);
    await nodes.refreshed();
  }
  return (
    <Confirm title={`Remove the node ${node.name}?`} verb="Remove" work={work}>
      <p>odh takes its own files off it, and disconnects. Remove its environments first.</p>
      <Checkbox
        label="Force it, and leave behind whatever is there"
        value={force}
        onChange={setForce}
      />
    </Confirm>
  );
}
