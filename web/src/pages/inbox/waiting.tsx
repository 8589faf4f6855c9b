import type { JSX } from "preact";
import { useCell, useCells } from "../../state/cell";
import { needs, SOURCES } from "../../state/needs";
import { Card, Empty, Skeleton } from "../../ui/layout";
import { Notice } from "../../ui/text";
import { NeedRow } from "./need";

/** It says that nothing waits only once everything that could has been read. */
export function Waiting(): JSX.Element {
  const all = useCell(needs);
  useCells(SOURCES);
  const error = SOURCES.find((it) => it.value.error)?.value.error;
  const nothing = SOURCES.every((it) => it.value.data) ? (
    <Empty icon="done" title="Nothing needs you">
      <p>Approvals, unlisted hosts, agents' requests and finished tasks arrive here.</p>
    </Empty>
  ) : (
    <Skeleton what="what needs you" />
  );
  return (
    <Card title="Needs you" count={all.length}>
      {error && <Notice tone="bad" title="This list may be incomplete" text={error} />}
      {all.length === 0 && !error && nothing}
      <ul class="rows">
        {all.map((need, place) => (
          <NeedRow key={need.key} need={need} place={place} />
        ))}
      </ul>
    </Card>
  );
}
