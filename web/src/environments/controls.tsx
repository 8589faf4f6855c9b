import type { JSX } from "preact";
import type { Agent, Environment } from "../api/environment_types";
import { useCell } from "../state/cell";
import { useAction } from "../state/hooks";
import { nodes } from "../state/live";
import { nameOf } from "../state/needs";
import { Button, type ButtonProps } from "../ui/button";
import { dialog } from "../ui/dialog";
import { Menu, type MenuItem } from "../ui/menu";
import { explainRefusal, Rebuild, Remove, StartOn } from "./dialogs";
import { addEnvironment, cancel, openAgent, start, stop } from "./operations";
import { showReview } from "./review";
import { useAgent, useBusy } from "./status";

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
