import type { JSX } from "preact";
import type { Environment, Review, ReviewItem } from "../api/environment_types";
import { counted } from "../format";
import { useAction, useSettled } from "../state/hooks";
import { nameOf } from "../state/needs";
import { useResource } from "../state/resource";
import { Button } from "../ui/button";
import { closeDialog, Dialog, dialog } from "../ui/dialog";
import { Await } from "../ui/layout";
import { Badge, Notice, Prose, Sentence, type Status } from "../ui/text";
import { approve, keepStopped } from "./operations";

const CHANGES: Record<ReviewItem["change"], Status> = {
  added: { tone: "warn", label: "Added" },
  changed: { tone: "warn", label: "Changed" },
  removed: { tone: "neutral", label: "Removed" },
  same: { tone: "good", label: "Approved" },
};
const MARKS: Record<string, string> = { "+": "good", "-": "bad", ".": "muted" };

function Item({ item }: { item: ReviewItem }): JSX.Element {
  const { change, key, value, before, permits, from, diff } = item;
  return (
    <li class="review-item">
      <Badge {...CHANGES[change]} />
      <div class="stack tight">
        <p class="mono lines">
          <strong>{key}</strong>={value}
        </p>
        {change === "changed" && before !== value && <p class="mono lines muted">was: {before}</p>}
        {change !== "removed" && (
          <p>
            <Prose text={permits} />
          </p>
        )}
        {from && <p class="muted">From {from}</p>}
        {diff && (
          <div class="well diff mono">
            {diff.map((line) => (
              <p class={MARKS[line.charAt(0)]}>{line}</p>
            ))}
          </div>
        )}
      </div>
    </li>
  );
}

function Findings({ review }: { review: Review }): JSX.Element {
  const list = (items: ReviewItem[]): JSX.Element => (
    <ul class="stack">
      {items.map((item) => (
        <Item item={item} />
      ))}
    </ul>
  );
  const same = review.changes.filter((it) => it.change === "same");
  return (
    <>
      <p class="muted">
        {review.needs_approval ? "odh holds this container back" : "It starts without asking"},
        because <Prose text={review.reason} />.
      </p>
      {list(review.changes.filter((it) => it.change !== "same"))}
      {same.length > 0 && (
        <details class="stack" open={same.length === review.changes.length}>
          <summary>{counted(same.length, "setting")} as approved before</summary>
          {list(same)}
        </details>
      )}
      {review.notices.map((text) => (
        <p class="well">
          <Sentence text={text} />
        </p>
      ))}
    </>
  );
}

function ReviewDialog(props: { environment: Environment; warning?: string }): JSX.Element {
  const { environment, warning } = props;
  const loaded = useResource<Review>(`/api/environments/${environment.id}/review`);
  const review = loaded.data;
  const settled = useSettled(review?.fingerprint ?? "");
  const waits = environment.waits_for !== null;
  const keep = useAction(() => keepStopped(environment).then(closeDialog));
  function accept(): void {
    closeDialog();
    if (review) approveOrShow(environment, review.fingerprint);
  }
  const actions = (
    <>
      {waits ? (
        <Button label="Keep stopped" action={keep} />
      ) : (
        <Button label="Done" onClick={closeDialog} />
      )}
      {(waits || review?.needs_approval) && (
        <Button
          label={waits ? "Approve and start" : "Approve"}
          look="primary"
          unavailable={(!review || !settled) && "The settings are loading"}
          onClick={accept}
        />
      )}
    </>
  );
  return (
    <Dialog title={`What ${nameOf(environment)} may do to this machine`} wide actions={actions}>
      {warning && (
        <Notice tone="warn" title={warning} text="These are the settings as they are now." />
      )}
      <Await what="the review" from={loaded}>
        {(data) => <Findings review={data} />}
      </Await>
      {keep.error && <Notice tone="bad" title="That did not work" text={keep.error} />}
    </Dialog>
  );
}

export function showReview(environment: Environment, warning?: string): void {
  dialog.set(<ReviewDialog key={warning} environment={environment} warning={warning} />);
}

/** Approves exactly these settings. If others stand in the way by now, shows those. */
export function approveOrShow(environment: Environment, fingerprint: string): void {
  void approve(environment, fingerprint).then((review) => {
    if (review)
      showReview(environment, "Nothing was started: the settings differ from what you saw");
  });
}
