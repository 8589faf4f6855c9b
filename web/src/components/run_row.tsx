import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { commandLine, duration, moment, printable } from "../format";
import type { Denial, Run } from "../types";
import { useNow } from "../use_now";
import { Badge, Prose, type State } from "./parts";

const OUTCOMES: Record<string, State> = {
  running: { tone: "busy", label: "Running" },
  timeout: { tone: "bad", label: "Timed out" },
  limit: { tone: "bad", label: "Hit a limit" },
  setup_failed: { tone: "bad", label: "Not started" },
  unconfined: { tone: "warn", label: "Unconfined" },
  lost: { tone: "neutral", label: "Lost" },
};
const COMMAND_PREVIEW = 240;
const DENIALS_PREVIEW = 3;

function stateOf(run: Run): State {
  const tone = run.status === 0 ? "good" : "bad";
  return OUTCOMES[run.outcome] ?? { tone, label: `Exit ${run.status ?? "?"}` };
}

function Elapsed({ since }: { since: number }): JSX.Element {
  const now = useNow();
  const seconds = Math.floor((now - since) / 1000);
  return <>{seconds < 1 ? "0 s" : duration(seconds * 1000)}</>;
}

function DenialItem({ denial }: { denial: Denial }): JSX.Element {
  return (
    <dl class="facts denial">
      <dt>Denied {printable(denial.kind)}</dt>
      <dd class="mono">{printable(denial.target)}</dd>
      <dt>Rule</dt>
      <dd>
        <Prose text={denial.rule} />
      </dd>
      <dt>Remedy</dt>
      <dd>
        <Prose text={denial.remedy} />
      </dd>
    </dl>
  );
}

export function RunRow({ run }: { run: Run }): JSX.Element {
  const [expanded, setExpanded] = useState(false);
  const command = commandLine(run.command);
  const preview = command.slice(0, COMMAND_PREVIEW).split("\n").slice(0, 3).join("\n");
  const manyDenials = run.denials.length > DENIALS_PREVIEW;
  const dropped = run.denial_count - run.denials.length;
  const started = new Date(run.started_at);
  const more = manyDenials ? `Show all ${run.denials.length} denials` : "Show the whole command";

  return (
    <li class="run">
      <Badge {...stateOf(run)} />
      <div class="body">
        <p class="command mono">
          {expanded ? command : preview}
          {(run.command_truncated || (!expanded && preview !== command)) && "…"}
        </p>
        <p class="meta">
          <span title="Workspace">{printable(run.workspace)}</span>
          {run.backend && <span title="Backend">{printable(run.backend)}</span>}
          {run.scope && <span>scope {printable(run.scope)}</span>}
          {run.outcome === "unconfined" && <span>exit {run.status}</span>}
          <time dateTime={started.toISOString()}>{moment(started)}</time>
        </p>
        {run.detail && (
          <p class="detail">
            <Prose text={run.detail} />
          </p>
        )}
        {run.denials.slice(0, expanded ? undefined : DENIALS_PREVIEW).map((denial) => (
          <DenialItem denial={denial} />
        ))}
        {dropped > 0 && <p class="meta">The log did not keep {dropped} more.</p>}
        {(manyDenials || preview !== command) && (
          <button type="button" aria-expanded={expanded} onClick={() => setExpanded(!expanded)}>
            {expanded ? "Show less" : more}
          </button>
        )}
      </div>
      <span class="duration">
        {run.outcome === "running" && <Elapsed since={run.started_at} />}
        {run.duration_ms !== null && duration(run.duration_ms)}
      </span>
    </li>
  );
}
