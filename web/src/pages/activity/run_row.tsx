import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Run } from "../../api/types";
import { commandLine, duration, printable } from "../../format";
import { useNow } from "../../state/hooks";
import { Badge, Sentence, type Status, Time } from "../../ui/text";
import { DenialItem } from "./denial";

const OUTCOMES: Record<string, Status> = {
  running: { tone: "busy", label: "Running" },
  timeout: { tone: "bad", label: "Timed out" },
  limit: { tone: "bad", label: "Hit a limit" },
  setup_failed: { tone: "bad", label: "Not started" },
  unconfined: { tone: "warn", label: "Unconfined" },
  lost: { tone: "neutral", label: "Lost" },
};
const COMMAND_PREVIEW = 240;
const DENIALS_PREVIEW = 3;

function statusOf(run: Run): Status {
  const tone = run.status === 0 ? "good" : "bad";
  return OUTCOMES[run.outcome] ?? { tone, label: `Exit ${run.status ?? "?"}` };
}

function Elapsed({ since }: { since: number }): JSX.Element {
  const seconds = Math.floor((useNow() - since) / 1000);
  return <>{seconds < 1 ? "0 s" : duration(seconds * 1000)}</>;
}

function Row({ run }: { run: Run }): JSX.Element {
  const [expanded, setExpanded] = useState(false);
  const command = commandLine(run.command);
  const preview = command.slice(0, COMMAND_PREVIEW).split("\n").slice(0, 3).join("\n");
  const manyDenials = run.denials.length > DENIALS_PREVIEW;
  const dropped = run.denial_count - run.denials.length;
  const more = manyDenials ? `Show all ${run.denials.length} denials` : "Show the whole command";

  return (
    <li class="run">
      <Badge {...statusOf(run)} />
      <div class="body">
        <p class="lines mono">
          {expanded ? command : preview}
          {(run.command_truncated || (!expanded && preview !== command)) && "…"}
        </p>
        <p class="meta">
          <span title="Workspace">{printable(run.workspace)}</span>
          {run.backend && <span title="Backend">{printable(run.backend)}</span>}
          {run.scope && <span>scope {printable(run.scope)}</span>}
          {run.outcome === "unconfined" && <span>exit {run.status}</span>}
          <Time at={run.started_at} />
        </p>
        {run.detail && (
          <p class="lines">
            <Sentence text={run.detail} />
          </p>
        )}
        {run.denials.slice(0, expanded ? undefined : DENIALS_PREVIEW).map((denial, at) => (
          <DenialItem run={run} number={at + 1} denial={denial} />
        ))}
        {dropped > 0 && <p class="muted">The log did not keep {dropped} more.</p>}
        {(manyDenials || preview !== command) && (
          <button
            type="button"
            class="button"
            aria-expanded={expanded}
            onClick={() => setExpanded(!expanded)}
          >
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

/** An event about one run draws only that row again. */
export function RunRow({ run }: { run: Run }): JSX.Element {
  return useMemo(() => <Row run={run} />, [run]);
}
