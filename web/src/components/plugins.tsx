import type { JSX } from "preact";
import { printable } from "../format";
import type { Plugin } from "../types";
import type { Action } from "../use_action";
import { ActionButton, Badge, Notice, Panel, Placeholder, Prose } from "./parts";
import type { State, Tone } from "./parts";

const MOST_URGENT_FIRST: Tone[] = ["bad", "warn", "good", "neutral"];

function stateOf(plugin: Plugin): State {
  if (plugin.state === "broken") return { tone: "bad", label: "Broken" };
  if (plugin.state === "duplicate") return { tone: "bad", label: "Duplicate" };
  if (!plugin.probe) return { tone: "neutral", label: "Installed" };
  if (!plugin.probe.works) return { tone: "warn", label: "Unavailable" };
  return { tone: "good", label: "Works" };
}

function PluginRow({ plugin }: { plugin: Plugin }): JSX.Element {
  const finding = plugin.problem || plugin.probe?.detail;
  const fix = plugin.fix || plugin.probe?.fix;
  const enforces = plugin.probe?.enforces.join(", ");
  return (
    <li class="plugin">
      <div class="title">
        <h3>{printable(plugin.name)}</h3>
        <span class="muted">{printable(plugin.version)}</span>
        <Badge {...stateOf(plugin)} />
      </div>
      {plugin.description && <p class="meta">{printable(plugin.description)}</p>}
      {finding && (
        <p class="detail">
          <Prose text={finding} />
        </p>
      )}
      {fix && (
        <p class="fix">
          <strong>Fix</strong> <Prose text={fix} />
        </p>
      )}
      <details>
        <summary>Details</summary>
        <dl class="facts">
          <dt>Source</dt>
          <dd>{plugin.source}</dd>
          <dt>File</dt>
          <dd class="mono">{printable(plugin.file)}</dd>
          {enforces && <dt>Enforces</dt>}
          {enforces && <dd>{printable(enforces)}</dd>}
        </dl>
      </details>
    </li>
  );
}

export function Plugins(props: { plugins: Plugin[] | null; probe: Action }): JSX.Element {
  const { plugins, probe } = props;
  const urgency = (plugin: Plugin): number => MOST_URGENT_FIRST.indexOf(stateOf(plugin).tone);
  const sorted = [...(plugins ?? [])].sort((a, b) => urgency(a) - urgency(b));
  return (
    <Panel
      title="Plugins"
      control={<ActionButton action={probe} label="Probe again" busy="Probing…" />}
    >
      {probe.error && <Notice tone="bad" title="Plugins could not be listed." text={probe.error} />}
      {!plugins && !probe.error && <Placeholder title="Loading plugins…" />}
      {plugins?.length === 0 && (
        <Placeholder title="No plugins found">
          <p>The built-in ones are missing. Build or install odh again.</p>
        </Placeholder>
      )}
      <ul class="rows">
        {sorted.map((plugin) => (
          <PluginRow key={plugin.file} plugin={plugin} />
        ))}
      </ul>
    </Panel>
  );
}
