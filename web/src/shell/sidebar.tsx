import type { JSX } from "preact";
import { mostUrgent, useStatusOf } from "../environments/status";
import { printable } from "../format";
import { useCell } from "../state/cell";
import { type Connection, connection } from "../state/connection";
import { environments, projects } from "../state/live";
import { needs } from "../state/needs";
import { notifying, toggleNotifications } from "../state/notifications";
import { theme } from "../state/preferences";
import { go, link, type Route } from "../state/route";
import { Button } from "../ui/button";
import { dialog } from "../ui/dialog";
import { Choice } from "../ui/fields";
import { Icon } from "../ui/icon";
import { Menu } from "../ui/menu";
import { Dot, type Status } from "../ui/text";
import { useSections } from "./pages";
import { Palette } from "./palette";

const CONNECTIONS: Record<Connection["state"], Status> = {
  connecting: { tone: "neutral", label: "Connecting" },
  live: { tone: "good", label: "Live" },
  reconnecting: { tone: "warn", label: "Reconnecting" },
  "signed-out": { tone: "neutral", label: "Signed out" },
};

function Sections({ here }: { here: Route }): JSX.Element {
  const waiting = useCell(needs).length;
  const all = useSections();
  return (
    <nav class="sections" aria-label="Pages">
      {all.map(({ path, label, icon, rare }) => (
        <a
          class={rare ? "rare" : undefined}
          href={link(path)}
          aria-current={here.page === path && (!here.item ? "page" : "true")}
        >
          <Icon name={icon} />
          <span class="grow">{label}</span>
          {path === "" && waiting > 0 && <span class="count warn">{waiting}</span>}
        </a>
      ))}
      <Menu
        label="More pages"
        items={all.map(({ label, path, rare }) => rare && { label, choose: () => go(link(path)) })}
      />
    </nav>
  );
}

function ProjectLinks({ here }: { here: Route }): JSX.Element | null {
  const all = useCell(projects).data ?? [];
  const known = useCell(environments).data ?? [];
  const statusOf = useStatusOf();
  if (all.length === 0) return null;
  return (
    <nav class="shortcuts" aria-label="Your projects">
      <p class="label">Your projects</p>
      {all.map(({ id, name, path }) => (
        <a
          key={id}
          href={link(`projects/${id}`)}
          title={path}
          aria-current={here.page === "projects" && here.item === String(id) && "page"}
        >
          <Dot {...mostUrgent(known.filter((it) => it.project === path).map(statusOf))} />
          <span class="clipped">{printable(name)}</span>
        </a>
      ))}
    </nav>
  );
}

function Preferences(): JSX.Element {
  return (
    <div class="preferences">
      <Choice
        label="Theme"
        value={useCell(theme)}
        onChange={(value) => theme.set(value)}
        options={[
          { value: "system", label: "System theme", icon: "system" },
          { value: "light", label: "Light theme", icon: "light" },
          { value: "dark", label: "Dark theme", icon: "dark" },
        ]}
      />
      <Button
        label="Desktop notifications"
        icon="bell"
        look="quiet"
        iconOnly
        pressed={useCell(notifying) === "on"}
        onClick={() => void toggleNotifications()}
      />
    </div>
  );
}

export function Sidebar({ here, skip }: { here: Route; skip: () => void }): JSX.Element {
  const { tone, label } = CONNECTIONS[useCell(connection).state];
  return (
    <header class="sidebar">
      <button type="button" class="button skip" onClick={skip}>
        Skip to the content
      </button>
      <div class="brand">
        <img src="/icon.svg" alt="" width="26" height="26" />
        <strong>odh</strong>
        <span class={`connection ${tone}`} role="status" title={location.host}>
          <span class="dot" />
          {label}
        </span>
      </div>
      <button type="button" class="jump" onClick={() => dialog.set(<Palette />)}>
        <Icon name="search" />
        <span class="grow">Go to…</span>
        <kbd aria-hidden="true">{navigator.userAgent.includes("Mac") ? "⌘K" : "Ctrl K"}</kbd>
      </button>
      <Sections here={here} />
      <ProjectLinks here={here} />
      <Preferences />
    </header>
  );
}
