import type { JSX } from "preact";
import type { Environment } from "../api/environment_types";
import { useCell } from "../state/cell";
import { useAction, useSettled } from "../state/hooks";
import { approvals } from "../state/live";
import { Button } from "../ui/button";
import { Settings } from "../ui/settings";
import { Notice } from "../ui/text";
import { keepStopped } from "./operations";
import { approveOrShow, showReview } from "./review";
import { useBusy } from "./status";

/** What a blocked start waits for, and the three answers. `place` is its position in a list. */
export function PendingStart(props: { environment: Environment; place?: number }): JSX.Element {
  const { environment } = props;
  const fingerprint = environment.waits_for ?? "";
  const question = useCell(approvals).data?.questions.find((it) => it.fingerprint === fingerprint);
  const settled = useSettled(`${question?.fingerprint ?? ""} ${props.place ?? 0}`);
  const busy = useBusy(environment);
  const keep = useAction(() => keepStopped(environment), "The request was not forgotten");
  return (
    <div class="stack tight">
      {question && <Settings changes={question.changes} />}
      {environment.container && (
        <p class="muted">
          A container that was made with other settings is replaced, and loses its files outside the
          workspace and named volumes.
        </p>
      )}
      <div class="actions answers">
        <Button label="Review" look="primary" onClick={() => showReview(environment)} />
        <Button
          label="Approve and start"
          unavailable={busy ? "It is starting" : (!question || !settled) && "Review it first"}
          onClick={() => approveOrShow(environment, fingerprint)}
        />
        <Button label="Keep stopped" action={keep} />
      </div>
    </div>
  );
}

export function ApprovalBanner({ environment }: { environment?: Environment }): JSX.Element | null {
  if (!environment?.waits_for) return null;
  return (
    <Notice
      tone="warn"
      icon="shield"
      title="This container needs approval to start"
      text="These settings act on your machine, and an agent may have written them."
    >
      <PendingStart environment={environment} />
    </Notice>
  );
}
