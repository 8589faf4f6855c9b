import type { JSX } from "preact";
import type { Task, Variant } from "../../api/task_types";
import { taskLink } from "../../state/route";
import { OpenConversation, RetryButton } from "../../tasks/actions";
import { traitsOf } from "../../tasks/status";
import { Failure } from "../../tasks/variant_card";
import { Icon } from "../../ui/icon";

/** `variants` are those that have failed or have a question. With none, the task is ready. */
export function TaskNeed({ task, variants }: { task: Task; variants: Variant[] }): JSX.Element {
  return (
    <div class="stack tight">
      {variants.map((variant) => (
        <div key={variant.number} class="stack tight">
          <div class="line">
            <p class="grow">
              Variant {variant.number} <span class="muted">· {traitsOf(variant)}</span>
            </p>
            <RetryButton task={task} variant={variant} />
            <OpenConversation variant={variant} />
          </div>
          <Failure variant={variant} />
        </div>
      ))}
      {variants.length === 0 && (
        <div class="actions answers">
          <a class="button primary" href={taskLink(task.id)}>
            <Icon name="compare" />
            Compare and pick
          </a>
        </div>
      )}
    </div>
  );
}
