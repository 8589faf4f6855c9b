import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { call } from "../../api/client";
import type { Environment } from "../../api/environment_types";
import type { RemoteNode } from "../../api/task_types";
import { counted } from "../../format";
import { nodes } from "../../state/live";
import { toast } from "../../state/toasts";
import { Confirm } from "../../ui/dialog";
import { Checkbox, Choice } from "../../ui/fields";
import { TextField } from "../../ui/form";

const KINDS = [
  { value: "ssh", label: "Machine" },
  { value: "kubernetes", label: "Kubernetes cluster" },
];

export function AddNode(): JSX.Element {
  const [kind, setKind] = useState("ssh");
  const [host, setHost] = useState("");
  const [context, setContext] = useState("");
  const [namespace, setNamespace] = useState("");
  const [name, setName] = useState("");
  async function work(): Promise<void> {
    const destination = kind === "ssh" ? host.trim() : `${namespace.trim()}@${context.trim()}`;
    await call("POST", "/api/nodes", { kind, destination, name: name.trim() || undefined });
    await nodes.refreshed();
  }
  const machine = (
    <>
      <p>
        It needs sshd, git, and Docker or Podman. If ssh would ask about its key or for a password,
        run <code>odh node add</code> in a terminal.
      </p>
      <TextField
        label="SSH destination"
        placeholder="you@host"
        hint="Or a host from your ssh config."
        required
        value={host}
        onInput={setHost}
      />
    </>
  );
  const cluster = (
    <>
      <p>
        odh reaches it with your <code>kubectl</code> and kubeconfig. Each environment is a pod with
        a volume.
      </p>
      <TextField
        label="Context"
        placeholder="The current one"
        value={context}
        onInput={setContext}
      />
      <TextField
        label="Namespace"
        placeholder="The context's"
        value={namespace}
        onInput={setNamespace}
      />
    </>
  );
  return (
    <Confirm title="Add a node" verb="Add" harmless work={work}>
      <Choice label="Kind" options={KINDS} value={kind} onChange={setKind} />
      {kind === "ssh" ? machine : cluster}
      <TextField
        label="Name"
        placeholder={kind === "ssh" ? "The host's" : "The context's"}
        value={name}
        onInput={setName}
      />
    </Confirm>
  );
}

export function RemoveNode({
  node,
  there,
}: {
  node: RemoteNode;
  there: Environment[];
}): JSX.Element {
  const [force, setForce] = useState(false);
  async function work(): Promise<void> {
    const path = `/api/nodes/${encodeURIComponent(node.name)}`;
    const { left } = await call<{ left: string }>("DELETE", path, { force });
    if (left) toast("warn", `Something was left on ${node.name}`, left);
    await nodes.refreshed();
  }
  return (
    <Confirm title={`Remove the node ${node.name}?`} verb="Remove" work={work}>
      <p>
        odh takes its own files off it, and disconnects.
        {there.length > 0 && ` First remove its ${counted(there.length, "environment")}.`}
      </p>
      <Checkbox
        label="Force it, and leave behind whatever is there"
        value={force}
        onChange={setForce}
      />
    </Confirm>
  );
}
