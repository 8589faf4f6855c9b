import type { JSX } from "preact";
import type { Action } from "../state/hooks";
import { Icon, type IconName } from "./icon";

export interface ButtonProps {
  label: string;
  icon?: IconName;
  look?: "primary" | "danger" | "quiet";
  /** The label is then for screen readers and the tooltip. */
  iconOnly?: boolean;
  action?: Action;
  onClick?: () => void;
  /** Why it cannot be pressed. */
  unavailable?: string | false;
  pressed?: boolean;
  /** Its own form, or that with this id. */
  submits?: boolean | string;
}

/** One that cannot be pressed keeps the keyboard's focus, which a disabled button would lose. */
export function Button(props: ButtonProps): JSX.Element {
  const { label, icon, look, iconOnly, action, unavailable } = props;
  const blocked = Boolean(unavailable || action?.busy);
  function press(event: Event): void {
    if (blocked) event.preventDefault();
    else if (!props.submits) (action?.start ?? props.onClick)?.();
  }
  return (
    <button
      type={props.submits ? "submit" : "button"}
      form={typeof props.submits === "string" ? props.submits : undefined}
      class={`button ${look ?? ""} ${iconOnly ? "square" : ""}`}
      aria-label={iconOnly ? label : undefined}
      aria-disabled={blocked}
      aria-pressed={props.pressed}
      title={unavailable || (iconOnly ? label : undefined)}
      onClick={press}
    >
      {action?.busy ? <span class="spinner" /> : icon && <Icon name={icon} />}
      {!iconOnly && label}
    </button>
  );
}
