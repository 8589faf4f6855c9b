import type { JSX } from "preact";
import { printable } from "../format";

/** Names and values. Those without a value are left out. */
export function Facts(props: { of: Record<string, string | null | undefined> }): JSX.Element {
  return (
    <dl class="facts">
      {Object.entries(props.of).map(
        ([name, value]) => value && [<dt>{name}</dt>, <dd class="mono">{printable(value)}</dd>],
      )}
    </dl>
  );
}
