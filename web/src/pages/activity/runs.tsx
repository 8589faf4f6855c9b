import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { get } from "../../api/client";
import type { RunPage } from "../../api/types";
import { baseName } from "../../format";
import { useAction, useEvent, useThrottled } from "../../state/hooks";
import { type Resource, useResource } from "../../state/resource";
import { link, replace } from "../../state/route";
import { Button } from "../../ui/button";
import { Checkbox, Search } from "../../ui/fields";
import { Await, Card, Empty } from "../../ui/layout";
import { withDenial, withOlder, withRun } from "./run_list";
import { RunRow } from "./run_row";

const TYPING_MS = 200;
const FILTERS = ["q", "denied", "workspace"];

function pathOf(query: URLSearchParams, more: Record<string, string> = {}): string {
  const filters = [...query].filter(([name]) => FILTERS.includes(name));
  const text = new URLSearchParams([...filters, ...Object.entries(more)]).toString();
  return `/api/runs${text && "?"}${text}`;
}

function Older(props: {
  query: URLSearchParams;
  before: number;
  list: Resource<RunPage>;
  seeks: boolean;
}): JSX.Element {
  const { query, before, list, seeks } = props;
  const action = useAction(async () => {
    const older = await get<RunPage>(pathOf(query, { before: String(before) }));
    list.patch((page) => withOlder(page, before, older));
  }, "Older runs did not load");
  // The server searches a stretch of the log at a time.
  const [tried, setTried] = useState(0);
  useLayoutEffect(() => {
    if (!seeks || action.busy || tried === before) return;
    setTried(before);
    action.start();
  });
  return (
    <footer>
      <Button label={seeks ? "Searching older runs" : "Show older runs"} action={action} />
    </footer>
  );
}

function Filters({ query }: { query: URLSearchParams }): JSX.Element {
  const [text, setText] = useState(query.get("q") ?? "");
  const set = (name: string, value: string): void =>
    replace(link("activity", { ...Object.fromEntries(query), [name]: value }));
  const workspace = query.get("workspace");
  // At once, since a key may be pressed before the next frame.
  useLayoutEffect(() => setText(query.get("q") ?? ""), [query.get("q")]);
  useLayoutEffect(() => {
    if (text === (query.get("q") ?? "")) return;
    const timer = setTimeout(() => set("q", text), TYPING_MS);
    return () => clearTimeout(timer);
  }, [text, query]);
  return (
    <>
      {workspace && (
        <Button
          label={`In ${baseName(workspace)}`}
          icon="close"
          onClick={() => set("workspace", "")}
        />
      )}
      <Checkbox
        label="With denials"
        value={query.has("denied")}
        onChange={(on) => set("denied", on ? "true" : "")}
      />
      <Search label="Search runs" value={text} onInput={setText} />
    </>
  );
}

export function Runs({ query }: { query: URLSearchParams }): JSX.Element {
  const loaded = useResource<RunPage>(pathOf(query));
  const list = loaded.resource;
  const filtered = FILTERS.some((name) => query.has(name));

  // Only the server knows whether a new run matches a filter.
  const takeNewMatches = useThrottled(() => {
    get<RunPage>(pathOf(query)).then(
      ({ runs }) => list.patch((page) => runs.reduce(withRun, page)),
      list.refresh,
    );
  }, 500);
  useEvent("run", (run) => {
    if (filtered) takeNewMatches();
    if (!filtered || list.value.data?.runs.some((it) => it.id === run.id)) {
      list.patch((page) => withRun(page, run));
    }
  });
  useEvent("denial", (event) => {
    if (filtered) takeNewMatches();
    list.patch((page) => withDenial(page, event));
  });

  const nothing = filtered ? (
    <Empty icon="search" title="No run matches" />
  ) : (
    <Empty icon="activity" title="No runs yet">
      <p>Each sandboxed command appears here as it starts. Try one in a project:</p>
      <pre class="command">odh run -- echo hello</pre>
    </Empty>
  );
  return (
    <Card title="Runs" actions={<Filters query={query} />}>
      <Await what="the runs" from={loaded}>
        {({ runs, next }) => (
          <>
            {runs.length === 0 && next === null && nothing}
            <ol class="rows">
              {runs.map((run) => (
                <RunRow key={run.id} run={run} />
              ))}
            </ol>
            {next !== null && (
              <Older query={query} before={next} list={list} seeks={runs.length === 0} />
            )}
          </>
        )}
      </Await>
    </Card>
  );
}
