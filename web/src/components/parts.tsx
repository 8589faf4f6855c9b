import type { ComponentChildren, JSX } from "preact";
import { printable } from "../format";
import type { Action } from "../use_action";

export type Tone = "good" | "bad" | "warn" | "busy" | "neutral";
export interface State {
  tone: Tone;
  label: string;
}

export function Badge({ tone, label }: State): JSX.Element {
  return <span class={`badge ${tone}`}>{label}</span>;
}

/** A message from the server, with what it puts in backticks set as code. */
export function Prose({ text }: { text: string }): JSX.Element {
  const pieces = printable(text).split(/`([^`]+)`/);
  return <>{pieces.map((piece, at) => (at % 2 ? <code>{piece}</code> : piece))}</>;
}

export function Notice(props: { tone: Tone; title: string; text: string }): JSX.Element {
  return (
    <p class={`notice ${props.tone}`} role="alert">
      <strong>{props.title}</strong> <Prose text={props.text} />
    </p>
  );
}

export function Placeholder(props: { title: string; children?: ComponentChildren }): JSX.Element {
  return (
    <div class="placeholder">
      <strong>{props.title}</strong>
      {props.children}
    </div>
  );
}

/** While busy it says so and keeps the keyboard's focus, which a disabled button would lose. */
export function ActionButton(props: { action: Action; label: string; busy: string }): JSX.Element {
  return (
    <button type="button" aria-disabled={props.action.busy} onClick={props.action.start}>
      {props.action.busy ? props.busy : props.label}
    </button>
  );
}

export function Panel(props: {
  title: string;
  control?: ComponentChildren;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <section class="panel" aria-label={props.title}>
      <header>
        <h2>{props.title}</h2>
        {props.control}
      </header>
      {props.children}
    </section>
  );
}
