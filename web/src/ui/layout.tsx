import type { ComponentChildren, JSX } from "preact";
import { useEffect } from "preact/hooks";
import { useCell } from "../state/cell";
import { needs } from "../state/needs";
import type { Used } from "../state/resource";
import { Button } from "./button";
import { Icon, type IconName } from "./icon";
import { Notice } from "./text";

interface Titled {
  title: string;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

function DocumentTitle({ title }: { title: string }): null {
  const count = useCell(needs).length;
  useEffect(() => {
    document.title = `${count > 0 ? `(${count}) ` : ""}${title} · odh`;
  }, [title, count]);
  return null;
}

export function Page(props: Titled & { about: ComponentChildren }): JSX.Element {
  return (
    <div class="page">
      <DocumentTitle title={props.title} />
      <header>
        <div class="grow">
          <h1>{props.title}</h1>
          <p class="muted">{props.about}</p>
        </div>
        {props.actions && <div class="actions">{props.actions}</div>}
      </header>
      {props.children}
    </div>
  );
}

export function Card(props: Titled & { count?: number }): JSX.Element {
  return (
    <section class="card" aria-label={props.title}>
      <header>
        <h2>{props.title}</h2>
        {Boolean(props.count) && <span class="count">{props.count}</span>}
        {props.actions && <div class="actions">{props.actions}</div>}
      </header>
      {props.children}
    </section>
  );
}

export function Empty(props: Titled & { icon: IconName }): JSX.Element {
  return (
    <div class="empty">
      <span class="tile">
        <Icon name={props.icon} />
      </span>
      <strong>{props.title}</strong>
      {props.children}
      {props.actions && <div class="actions">{props.actions}</div>}
    </div>
  );
}

export function Skeleton({ what }: { what: string }): JSX.Element {
  return (
    <div class="skeleton" role="status">
      <span class="unseen">Loading {what}…</span>
      <i />
      <i />
      <i />
    </div>
  );
}

/** Shows what was read, with the states before and instead of that. */
export function Await<T>(props: {
  what: string;
  from: Used<T>;
  children: (data: T) => ComponentChildren;
}): JSX.Element {
  const { data, error, resource } = props.from;
  return (
    <>
      {error && (
        <Notice
          tone="bad"
          title={`Could not load ${props.what}`}
          text={error}
          actions={<Button label="Try again" onClick={resource.refresh} />}
        />
      )}
      {data !== undefined ? props.children(data) : !error && <Skeleton what={props.what} />}
    </>
  );
}
