import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { call } from "../api/client";
import type { Agent, Environment } from "../api/environment_types";
import { counted, printable } from "../format";
import { useCell } from "../state/cell";
import { flags, readFlags } from "../state/flags";
import { useAction } from "../state/hooks";
import { toast } from "../state/toasts";
import { Button } from "../ui/button";
import { Facts } from "../ui/facts";
import { Badge, Notice, Prose, Sentence, type Status } from "../ui/text";
import { PermissionRequest } from "./permission";
import { PortList } from "./ports";
import { useAgent, useBusy } from "./status";
import { UsageMeters } from "./usage";

const AGENT_STATES: Record<Agent["state"], Status> = {
  off: { tone: "neutral", label: "Off" },
  starting: { tone: "busy", label: "Starting" },
  ready: { tone: "good", label: "Ready" },
  missing: { tone: "warn", label: "Not installed" },
  failed: { tone: "bad", label: "Failed" },
};

function AgentSummary({ environment }: { environment: Environment }): JSX.Element {
  const agent = useAgent(environment);
  const path = `/api/environments/${environment.id}/agent/restart`;
  const restart = useAction(async () => {
    const { notices } = await call<{ notices: string[] }>("POST", path);
    if (notices.length > 0) toast("warn", "About OpenCode", notices.join("\n"));
  }, "OpenCode was not restarted");
  const state = agent?.state ?? "off";
  const source = agent?.source === "host" ? "this machine's copy" : "the image's copy";
  return (
    <section class="stack tight" aria-label="OpenCode">
      <div class="line">
        <h3>OpenCode</h3>
        <Badge {...AGENT_STATES[state]} />
        <span class="grow" />
        <Button
          label={state === "off" ? "Turn on" : "Restart"}
          icon="refresh"
          look="quiet"
          action={restart}
        />
      </div>
      {agent && state === "ready" && (
        <p class="muted">
          Version {printable(agent.version)}, {source}.{" "}
          {agent.working > 0 ? `Working in ${counted(agent.working, "conversation")}.` : "Idle."}
        </p>
      )}
      {agent?.detail && (
        <p class="lines">
          <Sentence text={agent.detail} />
        </p>
      )}
      {agent?.permissions.map((permission, place) => (
        <PermissionRequest key={permission.id} id={environment.id} {...{ permission, place }} />
      ))}
    </section>
  );
}

/** Why it does not run, and what is flagged in it. */
export function Warnings({ environment }: { environment: Environment }): JSX.Element {
  const { id, state, detail, failure, node, place } = environment;
  const flagged = useCell(flags)[id] ?? [];
  const busy = useBusy(environment);
  const accept = useAction(async () => {
    await call("POST", `/api/environments/${id}/accept`);
    readFlags(id);
  }, "The changes were not marked");
  useEffect(() => readFlags(id), [id]);
  return (
    <>
      {state === "unreachable" && (
        <Notice
          tone="bad"
          title={`The ${node ? `node ${node}` : place ? "cluster" : "engine"} cannot be reached`}
          text={detail}
        >
          {(node ?? place) && <p class="muted">odh keeps trying. The work there is kept.</p>}
        </Notice>
      )}
      {state === "starting" && detail && (
        <Notice tone="warn" title="It does not run yet" text={detail} />
      )}
      {failure && !busy && <Notice tone="bad" title="The last start failed" text={failure} />}
      {flagged.length > 0 && (
        <Notice
          tone="warn"
          title="Look at these before you use the checkout"
          actions={<Button label="Mark as seen" action={accept} />}
        >
          {flagged.map(({ text }) => (
            <p>
              <Prose text={text} />
            </p>
          ))}
        </Notice>
      )}
    </>
  );
}

export function Overview({ environment }: { environment: Environment }): JSX.Element {
  const { id, state, node, place, runtime, name, user, folder } = environment;
  const running = state === "running";
  return (
    <div class="overview">
      {running && <AgentSummary environment={environment} />}
      {running && <UsageMeters id={id} />}
      {running && <PortList id={id} />}
      <section class="stack tight" aria-label="Container">
        <h3>Container</h3>
        <Facts
          of={{
            Node: node,
            Cluster: place,
            Runtime: runtime,
            Name: name,
            User: user,
            Workspace: folder,
          }}
        />
      </section>
    </div>
  );
}
