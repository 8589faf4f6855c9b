import type { JSX, TargetedEvent } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Events } from "../api/events";
import { useEvent } from "../state/hooks";
import { useResource } from "../state/resource";
import { Button } from "../ui/button";
import { Await, Empty } from "../ui/layout";

/** `end` is how many bytes of the start's own log the text has. */
interface Log {
  text: string;
  end: number;
}

const KEPT = 200_000;

function withProgress(log: Log, { text, at }: Events["progress"]): Log {
  const bytes = new TextEncoder().encode(text);
  if (at === 0) return { text, end: bytes.length };
  const fresh = new TextDecoder().decode(bytes.subarray(Math.max(0, log.end - at)));
  return { text: (log.text + fresh).slice(-2 * KEPT), end: Math.max(log.end, at + bytes.length) };
}

/** Follows the end, until the reader scrolls up. */
function Lines({ text }: { text: string }): JSX.Element {
  const ref = useRef<HTMLPreElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    const frame = requestAnimationFrame(() => {
      if (following.current) ref.current?.scrollTo(0, ref.current.scrollHeight);
    });
    return () => cancelAnimationFrame(frame);
  }, [text]);
  const shownTop = useRef(0);
  function onScroll({ currentTarget: it }: TargetedEvent<HTMLPreElement>): void {
    const atEnd = it.scrollTop + it.clientHeight >= it.scrollHeight - 24;
    if (atEnd || it.scrollTop < shownTop.current) following.current = atEnd;
    shownTop.current = it.scrollTop;
  }
  return (
    <pre
      ref={ref}
      class="log"
      role="log"
      aria-label="Log"
      aria-live="off"
      tabIndex={0}
      onScroll={onScroll}
    >
      {text.length > KEPT && <span class="muted">{"… odh logs shows the earlier lines.\n"}</span>}
      {text.slice(-KEPT)}
    </pre>
  );
}

export function Logs({ id }: { id: string }): JSX.Element {
  const log = useResource<Log>(`/api/environments/${id}/logs`);
  useEvent("progress", (event) => {
    if (event.id === id) log.resource.patch((old) => withProgress(old, event));
  });
  return (
    <div class="stack tight">
      <div class="line">
        <p class="muted grow">
          The last start, as it happens, and then the container's own output.
        </p>
        <Button label="Refresh" icon="refresh" look="quiet" onClick={log.resource.refresh} />
      </div>
      <Await what="the log" from={log}>
        {({ text }) =>
          text ? <Lines text={text} /> : <Empty icon="terminal" title="Nothing printed yet" />
        }
      </Await>
    </div>
  );
}
