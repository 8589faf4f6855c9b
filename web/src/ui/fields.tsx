import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../state/hooks";
import { Button } from "./button";
import { Icon, type IconName } from "./icon";
import { Sentence } from "./text";

export function Search(props: {
  label: string;
  value: string;
  onInput: (value: string) => void;
}): JSX.Element {
  return (
    <label class="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label={props.label}
        aria-keyshortcuts="/"
        placeholder={props.label}
        spellcheck={false}
        value={props.value}
        onInput={(event) => props.onInput(event.currentTarget.value)}
      />
    </label>
  );
}

export function Choice<T extends string>(props: {
  label: string;
  value: T;
  options: { value: T; label: string; icon?: IconName }[];
  onChange: (value: T) => void;
}): JSX.Element {
  return (
    <div class="choice" role="group" aria-label={props.label}>
      {props.options.map(({ value, label, icon }) => (
        <button
          type="button"
          aria-pressed={value === props.value}
          aria-label={icon && label}
          title={icon && label}
          onClick={() => props.onChange(value)}
        >
          {icon ? <Icon name={icon} /> : label}
        </button>
      ))}
    </div>
  );
}

export function Checkbox(props: {
  label: string;
  value: boolean;
  onChange: (value: boolean) => void;
}): JSX.Element {
  return (
    <label class="checkbox">
      <input type="checkbox" checked={props.value} onChange={() => props.onChange(!props.value)} />
      {props.label}
    </label>
  );
}

/** One text field and the button that submits it. */
export function Entry(props: {
  label: string;
  placeholder: string;
  verb: string;
  numeric?: boolean;
  take: (value: string) => Promise<unknown>;
}): JSX.Element {
  const [value, setValue] = useState("");
  const action = useAction(() => props.take(value.trim()).then(() => setValue("")));
  function submit(event: Event): void {
    event.preventDefault();
    action.start();
  }
  return (
    <form class="entry" onSubmit={submit}>
      <input
        class="mono"
        aria-label={props.label}
        aria-invalid={Boolean(action.error)}
        placeholder={props.placeholder}
        {...(props.numeric && { inputMode: "numeric", pattern: "\\s*[0-9]+\\s*" })}
        required
        spellcheck={false}
        autocapitalize="off"
        value={value}
        onInput={(event) => setValue(event.currentTarget.value)}
      />
      <Button label={props.verb} icon="plus" action={action} submits />
      {action.error && (
        <p class="bad toned" role="alert">
          <Sentence text={action.error} />
        </p>
      )}
    </form>
  );
}
