import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { openAgent } from "../environments/operations";
import { baseName, matches, printable } from "../format";
import { useCell } from "../state/cell";
import { agents, environments, hasEnvironments, projects, tasks } from "../state/live";
import { nameOf } from "../state/needs";
import { environmentLink, go, link, taskLink } from "../state/route";
import { closeDialog, Modal } from "../ui/dialog";
import { Icon, type IconName } from "../ui/icon";
import { useSections } from "./pages";

interface Entry {
  label: string;
  hint: string;
  icon: IconName;
  choose: () => void;
}

const MOST = 50;
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

function useEntries(): Entry[] {
  const to = (label: string, hint: string, icon: IconName, target: string): Entry => {
    return { label, hint, icon, choose: () => go(target) };
  };
  const ready = (useCell(agents).data ?? []).filter((it) => it.state === "ready");
  const entries = [
    ...useSections().map((it) => to(it.label, "", it.icon, link(it.path))),
    ...(useCell(hasEnvironments) ? [to("New task", "", "plus", link("tasks/new"))] : []),
    ...(useCell(tasks).data ?? [])
      .filter((it) => it.state !== "dismissed")
      .map((it) => to(it.title, `Task in ${baseName(it.project)}`, "compare", taskLink(it.id))),
    ...(useCell(projects).data ?? []).map((it) =>
      to(it.name, it.path, "folder", link(`projects/${it.id}`)),
    ),
  ];
  for (const environment of useCell(environments).data ?? []) {
    const { id, checkout, project, state } = environment;
    const label = nameOf(environment);
    if (checkout !== project) entries.push(to(label, checkout, "branch", environmentLink(id)));
    if (state !== "running") continue;
    entries.push(to(label, "Terminal", "terminal", environmentLink(id, "terminal")));
    if (ready.some((it) => it.id === id)) {
      entries.push({ label, hint: "Open OpenCode", icon: "agent", choose: () => openAgent(id) });
    }
  }
  return entries;
}

export function Palette(): JSX.Element {
  const [search, setSearch] = useState("");
  const [at, setAt] = useState(0);
  const found = useEntries()
    .filter((it) => matches(`${it.label} ${it.hint}`, search))
    .slice(0, MOST);
  useLayoutEffect(() => {
    document.getElementById(`entry-${at}`)?.scrollIntoView({ block: "nearest" });
  }, [at]);

  function take(entry: Entry): void {
    closeDialog();
    entry.choose();
  }
  function onKeyDown(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    const entry = found[at];
    if (!entry || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    if (step) setAt((at + step + found.length) % found.length);
    else take(entry);
  }

  return (
    <Modal label="Go to" look="palette">
      <input
        role="combobox"
        aria-label="Go to"
        aria-controls="entries"
        aria-expanded={found.length > 0}
        aria-activedescendant={found[at] && `entry-${at}`}
        placeholder="Go to a page, a project, a task or a terminal…"
        spellcheck={false}
        onKeyDown={onKeyDown}
        onInput={(event) => {
          setSearch(event.currentTarget.value);
          setAt(0);
        }}
      />
      <ul id="entries" role="listbox" aria-label="Places" hidden={found.length === 0}>
        {found.map((entry, n) => (
          <li
            id={`entry-${n}`}
            role="option"
            aria-selected={n === at}
            onPointerMove={() => setAt(n)}
            onClick={() => take(entry)}
          >
            <Icon name={entry.icon} />
            <span class="clipped">{printable(entry.label)}</span>
            <span class="muted clipped grow">{printable(entry.hint)}</span>
          </li>
        ))}
      </ul>
      {found.length === 0 && <p class="empty">Nothing matches.</p>}
    </Modal>
  );
}
