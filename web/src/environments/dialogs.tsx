import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { call } from "../api/client";
import type { Environment, Review } from "../api/environment_types";
import { environments, projects } from "../state/live";
import { nameOf } from "../state/needs";
import { Confirm } from "../ui/dialog";
import { Checkbox } from "../ui/fields";
import { NodeField } from "./node_field";
import { rebuild } from "./operations";
import { showReview } from "./review";

const LOSS = "Its files outside the workspace and named volumes are lost.";

/** A start that may be approved gets a banner. One that a plugin forbids has only its review. */
export function explainRefusal({ id }: Environment, review?: Review): void {
  const now = environments.value.data?.find((it) => it.id === id);
  if (review && now && !now.waits_for) showReview(now, "Nothing was started");
}

export function Rebuild(props: { environment: Environment; onStart: () => void }): JSX.Element {
  const { environment, onStart } = props;
  const [fresh, setFresh] = useState(false);
  function work(): undefined {
    void rebuild(environment, fresh).then((review) => explainRefusal(environment, review));
    onStart();
  }
  return (
    <Confirm title={`Rebuild ${nameOf(environment)}?`} verb="Rebuild" harmless work={work}>
      <p>The container is replaced with one from the config as it is now. {LOSS}</p>
      <Checkbox label="Build from scratch, without the cache" value={fresh} onChange={setFresh} />
    </Confirm>
  );
}

export function Remove({ environment }: { environment: Environment }): JSX.Element {
  const [volumes, setVolumes] = useState(false);
  const [force, setForce] = useState(false);
  async function work(): Promise<void> {
    await call("DELETE", `/api/environments/${environment.id}`, { volumes, force });
    await Promise.all([environments.refreshed(), projects.refreshed()]);
  }
  return (
    <Confirm title={`Remove the container of ${nameOf(environment)}?`} verb="Remove" work={work}>
      <p>The checkout stays. The container goes. {LOSS}</p>
      <Checkbox label="Remove its own volumes too" value={volumes} onChange={setVolumes} />
      <Checkbox label="Force it, even if commits would be lost" value={force} onChange={setForce} />
    </Confirm>
  );
}

export function StartOn(props: {
  first: string;
  begin: (node: string) => Promise<void>;
}): JSX.Element {
  const [node, setNode] = useState(props.first);
  const work = (): Promise<void> => props.begin(node || "local");
  return (
    <Confirm title="Start on a node" verb="Start" harmless work={work}>
      <p>The branch goes out to the node, and commits made there come home to this checkout.</p>
      <NodeField value={node} onChange={setNode} />
    </Confirm>
  );
}
