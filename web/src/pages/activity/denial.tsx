import type { JSX } from "preact";
import { call } from "../../api/client";
import type { Denial, Run, Setting } from "../../api/types";
import { printable } from "../../format";
import { useCell } from "../../state/cell";
import { approvals } from "../../state/live";
import { toast } from "../../state/toasts";
import { Button } from "../../ui/button";
import { Confirm, dialog } from "../../ui/dialog";
import { Settings } from "../../ui/settings";
import { Badge, Prose } from "../../ui/text";

function Allow({ run, number, grant }: { run: Run; number: number; grant: Setting }): JSX.Element {
  const allowed = useCell(approvals).data?.approvals.some(
    ({ kind, project, changes }) =>
      kind === "allowance" &&
      project === run.workspace &&
      changes.some(({ key, value }) => key === grant.key && value === grant.value),
  );
  async function work(): Promise<void> {
    await call("POST", `/api/runs/${run.id}/denials/${number}/allow`);
    await approvals.refreshed();
    toast("good", "Allowed for this project", "It holds from the next run.");
  }
  const question = (
    <Confirm title="Allow this for the project?" verb="Allow" harmless work={work}>
      <p>
        Every later command in <code>{printable(run.workspace)}</code> gets this, until you revoke
        it under Approvals.
      </p>
      <Settings changes={[grant]} />
    </Confirm>
  );
  if (allowed) return <Badge tone="good" label="Allowed since" />;
  return <Button label="Allow for this project" onClick={() => dialog.set(question)} />;
}

export function DenialItem(props: { run: Run; number: number; denial: Denial }): JSX.Element {
  const { kind, target, rule, remedy, allow } = props.denial;
  return (
    <div class="well denial">
      <div class="grow">
        <p>
          <strong class="warn toned">Denied {printable(kind)}</strong>{" "}
          <span class="mono">{printable(target)}</span>
        </p>
        <p class="muted">
          Rule: <Prose text={rule} />
        </p>
        <p class="muted">
          Remedy: <Prose text={remedy} />
        </p>
      </div>
      {allow && <Allow run={props.run} number={props.number} grant={allow} />}
    </div>
  );
}
