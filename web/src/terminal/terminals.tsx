import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { call } from "../api/client";
import type { Terminal } from "../api/environment_types";
import { useAction, useEvent } from "../state/hooks";
import { useResource } from "../state/resource";
import { Button } from "../ui/button";
import { Choice } from "../ui/fields";
import { Await, Empty } from "../ui/layout";
import { Badge, Notice } from "../ui/text";
import type { LinkState } from "./socket";

function Shell({ path, onExit }: { path: string; onExit: (status: number) => void }): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const [state, setState] = useState<LinkState | "not loaded">("connecting");
  useEffect(() => {
    let element = host.current;
    let close: (() => void) | undefined;
    function report(now: LinkState): void {
      setState(now);
      if (typeof now === "object") onExit(now.exit);
    }
    import("./screen").then(
      ({ showShell }) => {
        if (element) close = showShell(element, path, report);
      },
      () => setState("not loaded"),
    );
    return () => {
      element = null;
      close?.();
    };
  }, [path]);
  if (state === "not loaded") {
    return <Notice tone="bad" title="The terminal did not load" text="Reload the page." />;
  }
  return (
    <div class="shell">
      <div class="screen" ref={host} />
      <span role="status">
        {state === "connecting" && <Badge tone="warn" label="Connecting" />}
        {typeof state === "object" && <Badge tone="neutral" label="Ended" />}
      </span>
    </div>
  );
}

export function Terminals({ id }: { id: string }): JSX.Element {
  const path = `/api/environments/${id}/terminals`;
  const list = useResource<{ terminals: Terminal[] }>(path);
  const [chosen, setChosen] = useState(sessionStorage.getItem(path));
  const [large, setLarge] = useState(false);
  const [status, setStatus] = useState<number | null>(null);
  const ids = list.data?.terminals.map((it) => it.id);
  const shown = ids?.find((it) => it === chosen) ?? ids?.at(-1);

  function choose(one: string): void {
    sessionStorage.setItem(path, one);
    setChosen(one);
  }
  const add = useAction(async () => {
    choose((await call<Terminal>("POST", path, { rows: 24, columns: 100 })).id);
    await list.resource.refreshed();
  }, "No terminal was opened");
  const close = useAction(() => call("DELETE", `${path}/${shown ?? ""}`), "It was not closed");
  useEvent("terminals", (event) => {
    if (event.id === id) list.resource.refresh();
  });
  // Whoever comes to this tab wants a shell. Whoever has just closed the last one does not.
  useEffect(() => {
    if (ids?.length === 0) add.start();
  }, [ids === undefined]);

  const newButton = <Button label="New terminal" icon="plus" action={add} />;
  return (
    <Await what="the terminals" from={list}>
      {() =>
        shown === undefined ? (
          <Empty icon="terminal" title="No terminal is open" actions={newButton}>
            {status !== null && <p>The last one ended with status {status}.</p>}
          </Empty>
        ) : (
          <div class={`terminals ${large ? "large" : ""}`}>
            <div class="line">
              <Choice
                label="Terminals"
                value={shown}
                options={(ids ?? []).map((value, at) => ({ value, label: `Shell ${at + 1}` }))}
                onChange={choose}
              />
              <Button label="New terminal" icon="plus" look="quiet" iconOnly action={add} />
              <span class="grow" />
              <span class="muted roomy">
                <kbd>Ctrl .</kbd> leaves the terminal
              </span>
              <Button
                label="Fill the window"
                icon="expand"
                look="quiet"
                iconOnly
                pressed={large}
                onClick={() => setLarge(!large)}
              />
              <Button label="End this shell" icon="close" look="quiet" iconOnly action={close} />
            </div>
            <Shell key={shown} path={`${path}/${shown}/socket`} onExit={setStatus} />
          </div>
        )
      }
    </Await>
  );
}
