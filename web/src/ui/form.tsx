// Fields with a label above them.
import type { JSX } from "preact";
import { useId } from "preact/hooks";

export function TextField(props: {
  label: string;
  value: string;
  onInput: (value: string) => void;
  placeholder: string;
  hint?: string;
  /** In a dialog, the first such field gets the focus. */
  required?: boolean;
  /** The id of a list of suggestions. */
  list?: string;
}): JSX.Element {
  const { label, hint, onInput, ...attributes } = props;
  const id = useId();
  return (
    <div class="field">
      <label class="label" for={id}>
        {label}
      </label>
      <input
        {...attributes}
        id={id}
        aria-describedby={hint && `${id}-hint`}
        autofocus={props.required}
        spellcheck={false}
        autocapitalize="off"
        onInput={(event) => onInput(event.currentTarget.value)}
      />
      {hint && (
        <small id={`${id}-hint`} class="muted">
          {hint}
        </small>
      )}
    </div>
  );
}

export function SelectField(props: {
  label: string;
  value: string;
  options: { value: string; label: string }[];
  onChange: (value: string) => void;
}): JSX.Element {
  const id = useId();
  return (
    <div class="field">
      <label class="label" for={id}>
        {props.label}
      </label>
      <select
        id={id}
        value={props.value}
        onChange={(event) => props.onChange(event.currentTarget.value)}
      >
        {props.options.map(({ value, label }) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
    </div>
  );
}
