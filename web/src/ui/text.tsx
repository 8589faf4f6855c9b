import type { ComponentChildren, JSX } from "preact";
import { moment, printable } from "../format";
import { Icon, type IconName } from "./icon";

export type Tone = "good" | "bad" | "warn" | "busy" | "neutral";
export interface Status {
  tone: Tone;
  label: string;
}

export function Badge({ tone, label }: Status): JSX.Element {
  return <span class={`badge ${tone}`}>{label}</span>;
}

export function Dot({ tone, label }: Status): JSX.Element {
  return <span class={`dot ${tone}`} role="img" aria-label={label} title={label} />;
}

/** A message from the server, with what it puts in backticks set as code. */
export function Prose({ text }: { text: string }): JSX.Element {
  const pieces = printable(text).split(/`([^`]+)`/);
  return <>{pieces.map((piece, at) => (at % 2 ? <code>{piece}</code> : piece))}</>;
}

/** The server's messages are written to follow "odh: ". */
export function Sentence({ text }: { text: string }): JSX.Element {
  return (
    <Prose text={text.replace(/^(?!odh |git |srt )[a-z](?=[a-z]* )/, (it) => it.toUpperCase())} />
  );
}

export function Time({ at }: { at: number }): JSX.Element {
  const date = new Date(at);
  return <time dateTime={date.toISOString()}>{moment(date)}</time>;
}

export function Notice(props: {
  tone: Tone;
  title: string;
  text?: string;
  icon?: IconName;
  children?: ComponentChildren;
  actions?: ComponentChildren;
}): JSX.Element {
  return (
    <div class={`notice ${props.tone}`} role={props.tone === "bad" ? "alert" : "status"}>
      <Icon name={props.icon ?? "alert"} />
      <div class="grow">
        <strong>{props.title}</strong>
        {props.text && (
          <p class="lines">
            <Sentence text={props.text} />
          </p>
        )}
        {props.children}
      </div>
      {props.actions && <div class="actions">{props.actions}</div>}
    </div>
  );
}
