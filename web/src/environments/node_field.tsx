import type { JSX } from "preact";
import { useCell } from "../state/cell";
import { nodes } from "../state/live";
import { SelectField } from "../ui/form";
import { Icon } from "../ui/icon";

/** Where a container is to run: "" for this machine, "auto", or a node's name. */
export function NodeField(props: { value: string; onChange: (node: string) => void }): JSX.Element {
  const options = [
    { value: "", label: "This machine" },
    { value: "auto", label: "The least loaded" },
    ...(useCell(nodes).data ?? []).map(({ name, state }) => ({
      value: name,
      label: state === "connected" ? name : `${name} (${state})`,
    })),
  ];
  if (!options.some((it) => it.value === props.value))
    options.push({ value: props.value, label: `${props.value} (removed)` });
  return <SelectField label="Node" options={options} {...props} />;
}

/** Says that something is away, and where. */
export function NodeMark({ node }: { node?: string | null }): JSX.Element | null {
  if (!node) return null;
  return (
    <span class="branch muted">
      <Icon name="server" />
      <span class="unseen">On the node</span> {node}
    </span>
  );
}
