import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { call } from "../api/client";
import type { Agent, Environment, Review } from "../api/environment_types";
import { useCell } from "../state/cell";
import { useAction } from "../state/hooks";
import { environments, nodes, projects } from "../state/live";
import { nameOf } from "../state/needs";
import { Button, type ButtonProps } from "../ui/button";
import { Confirm, dialog } from "../ui/dialog";
import { Checkbox } from "../ui/fields";
import { Menu, type MenuItem } from "../ui/menu";
import { NodeField } from "./node_field";
import { addEnvironment, cancel, openAgent, rebuild, start, stop } from "./operations";
import { showReview } from "./review";
import { useAgent, useBusy } from "./status";

const LOSS = "Its files outside the workspace and named volumes are lost.";
const NOT_READY: Record<Agent["state"], string | false> = {
  off: "OpenCode is off in this container",
  starting: "OpenCode is starting",
  missing: "This container has no OpenCode",
  failed: "OpenCode has failed",
  ready: false,
};

export function OpenAgent(props: {
  environment: Environment;
  look?: ButtonProps["look"];
}): JSX.Element {
  const state = useAgent(props.environment)?.state ?? "off";
  return (
    <Button
      label="OpenCode"
      icon="external"
      look={state === "ready" ? props.look : undefined}
      unavailable={NOT_READY[state]}
      onClick={() => openAgent(props.environment.id)}
    />
  );
}

/** A start that may be approved gets a banner. One that a plugin forbids has only its review. */
function explainRefusal({ id }: Environment, review?: Review): void {
  const now = environments.value.data?.find((it) => it.id === id);
  if (review && now && !now.waits_for) showReview(now, "Nothing was started");
}

function Rebuild(props: { environment: Environment; onStart: () => void }): JSX.Element {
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

function Remove({ environment }: { environment: Environment }): JSX.Element {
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

function StartOn(props: { first: string; begin: (node: string) => Promise<void> }): JSX.Element {
  const [node, setNode] = useState(props.first);
  const work = (): Promise<void> => props.begin(node || "local");
  return (
    <Confirm title="Start on a node" verb="Start" harmless work={work}>
      <p>The branch goes out to the node, and commits made there come home to this checkout.</p>
      <NodeField value={node} onChange={setNode} />
    </Confirm>
  );
}

/** A checkout's buttons. `onStart` is called when a start or a rebuild begins. */
export function Controls(props: {
  path: string;
  name: string;
  environment?: Environment;
  more?: MenuItem;
  onStart: () => void;
}): JSX.Element {
  const { path, environment, onStart } = props;
  const busy = useBusy(environment);
  const running = environment?.state === "running";
  const firstNode = useCell(nodes).data?.[0]?.name;
  async function begin(node?: string): Promise<void> {
    const known = environment ?? (await addEnvironment(path));
    void start(known, node).then((review) => explainRefusal(known, review));
    onStart();
  }
  const starting = useAction(() => begin(), "It did not start");
  const cancelling = useAction(
    async () => environment && cancel(environment),
    "It was not cancelled",
  );

  // One button in three roles, so that it keeps the keyboard's focus.
  const main: ButtonProps =
    busy === "starting"
      ? { label: "Cancel", icon: "close", action: cancelling }
      : environment && (running || busy)
        ? {
            label: "Stop",
            icon: "stop",
            unavailable: busy !== null && "It is stopping",
            onClick: () => void stop(environment),
          }
        : {
            label: "Start",
            icon: "play",
            look:
              environment?.waits_for || environment?.state === "unreachable"
                ? undefined
                : "primary",
            action: starting,
          };
  return (
    <div class="actions">
      {running && <OpenAgent environment={environment} look="primary" />}
      <Button key="main" {...main} />
      <Menu
        label={`More for ${environment ? nameOf(environment) : props.name}`}
        items={[
          firstNode !== undefined &&
            !busy &&
            !environment?.container && {
              label: "Start on a node…",
              choose: () => dialog.set(<StartOn first={firstNode} begin={begin} />),
            },
          environment &&
            !busy && {
              label: "Rebuild…",
              choose: () => dialog.set(<Rebuild environment={environment} onStart={onStart} />),
            },
          environment && { label: "Review its settings", choose: () => showReview(environment) },
          environment &&
            !busy && {
              label: "Remove the container…",
              danger: true,
              choose: () => dialog.set(<Remove environment={environment} />),
            },
          !busy && props.more,
        ]}
      />
    </div>
  );
}
