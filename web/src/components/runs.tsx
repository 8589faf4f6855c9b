import type { JSX } from "preact";
import { useAction } from "../use_action";
import type { LiveRuns } from "../use_live_runs";
import { ActionButton, Notice, Panel, Placeholder } from "./parts";
import { RunRow } from "./run_row";

function Older({ load }: { load: () => Promise<void> }): JSX.Element {
  const action = useAction(load);
  return (
    <footer>
      {action.error && <Notice tone="bad" title="Older runs did not load." text={action.error} />}
      <ActionButton action={action} label="Show older runs" busy="Loading…" />
    </footer>
  );
}

function Content({ live }: { live: LiveRuns }): JSX.Element {
  if (!live.page) {
    const loading = live.connection === "connecting";
    return <Placeholder title={loading ? "Loading runs…" : "Waiting for the server…"} />;
  }
  const { runs, next } = live.page;
  if (runs.length === 0) {
    return (
      <Placeholder title="No runs yet">
        <p>Each sandboxed command appears here as it starts. Try one in a project:</p>
        <pre>odh run -- echo hello</pre>
      </Placeholder>
    );
  }
  return (
    <>
      <ol class="rows">
        {runs.map((run) => (
          <RunRow key={run.id} run={run} />
        ))}
      </ol>
      {next !== null && <Older load={() => live.loadOlder(next)} />}
    </>
  );
}

export function Runs({ live }: { live: LiveRuns }): JSX.Element {
  const running = live.page?.runs.filter((run) => run.outcome === "running").length ?? 0;
  return (
    <Panel title="Runs" control={running > 0 && <span class="muted">{running} running</span>}>
      <Content live={live} />
    </Panel>
  );
}
