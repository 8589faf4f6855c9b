import type { JSX } from "preact";
import { call } from "../api/client";
import type { Permission } from "../api/environment_types";
import { printable } from "../format";
import { type Action, useAction, useSettled } from "../state/hooks";
import { Button } from "../ui/button";

/** What an agent asks for, and the three answers. `place` is its position in a list. */
export function PermissionRequest(props: {
  /** Its environment's. */
  id: string;
  permission: Permission;
  place: number;
}): JSX.Element {
  const { id, title, action, resources } = props.permission;
  const path = `/api/environments/${props.id}/agent/permissions/${encodeURIComponent(id)}`;
  const useAnswer = (choice: string): Action =>
    useAction(() => call("POST", path, { choice }), "The answer was not taken");
  const early = !useSettled(props.place) && "It has only just appeared";
  return (
    <div class="stack tight">
      <div class="well mono">
        <p class="muted">
          {printable(action)}
          {title && ` · ${printable(title)}`}
        </p>
        {resources.map((it) => (
          <p class="lines">{printable(it)}</p>
        ))}
      </div>
      <div class="actions answers">
        <Button label="Allow once" look="primary" unavailable={early} action={useAnswer("once")} />
        <Button label="Always allow" unavailable={early} action={useAnswer("always")} />
        <Button label="Reject" action={useAnswer("reject")} />
      </div>
    </div>
  );
}
