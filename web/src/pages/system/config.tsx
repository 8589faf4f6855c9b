import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Config, ConfigValue } from "../../api/types";
import { matches, printable } from "../../format";
import { useResource } from "../../state/resource";
import type { Route } from "../../state/route";
import { Checkbox, Search } from "../../ui/fields";
import { Await, Card, Empty, Page } from "../../ui/layout";

const DEFAULT = "default";

function textOf(value: unknown): string {
  return printable(typeof value === "string" ? value : JSON.stringify(value));
}

function Row({ name, setting }: { name: string; setting: ConfigValue }): JSX.Element {
  const { value, source, item_sources } = setting;
  const items: unknown[] = Array.isArray(value)
    ? value
    : value === "" || value === null
      ? []
      : [value];
  return (
    <li class="setting">
      <h3 class="mono">{printable(name)}</h3>
      <div class="values">
        {items.length === 0 && <span class="muted">None</span>}
        {items.map((item, at) => {
          const from = item_sources?.[at] ?? source;
          return (
            <code class={from === DEFAULT ? undefined : "own"} title={from}>
              {textOf(item)}
            </code>
          );
        })}
      </div>
      <p class={source === DEFAULT ? "muted" : undefined} title={source}>
        {printable(source.replace(/^.*[/\\]/, ""))}
      </p>
    </li>
  );
}

function Sections({ shown }: { shown: [string, ConfigValue][] }): JSX.Element {
  if (shown.length === 0) return <Empty icon="search" title="No setting matches" />;
  const sectionOf = (key: string): string => key.split(".", 1).join();
  return (
    <>
      {[...new Set(shown.map(([key]) => sectionOf(key)))].map((section) => (
        <Card key={section} title={printable(section)}>
          <ul class="rows">
            {shown
              .filter(([key]) => sectionOf(key) === section)
              .map(([key, setting]) => (
                <Row key={key} name={key.slice(section.length + 1)} setting={setting} />
              ))}
          </ul>
        </Card>
      ))}
    </>
  );
}

export function ConfigPage({ route }: { route: Route }): JSX.Element {
  const [search, setSearch] = useState(route.query.get("q") ?? "");
  const [ownOnly, setOwnOnly] = useState(false);
  const config = useResource<Config>("/api/config");
  useEffect(() => {
    addEventListener("focus", config.resource.refresh); // Back from the editor.
    return () => removeEventListener("focus", config.resource.refresh);
  }, []);
  const wanted = ([key, { value, source }]: [string, ConfigValue]): boolean =>
    !(ownOnly && source === DEFAULT) && matches(`${key} ${textOf(value)}`, search);
  const file = config.data?.file;
  const about = (
    <>
      Every effective setting, and its source.{" "}
      {file && (
        <>
          Edit <code>{printable(file)}</code>.
        </>
      )}
      {file === null && (
        <>
          <code>odh config init</code> writes a file to edit.
        </>
      )}
    </>
  );
  const actions = (
    <>
      <Checkbox label="Only what I set" value={ownOnly} onChange={setOwnOnly} />
      <Search label="Filter settings" value={search} onInput={setSearch} />
    </>
  );
  return (
    <Page title="Config" about={about} actions={actions}>
      <Await what="the config" from={config}>
        {({ settings }) => <Sections shown={Object.entries(settings).filter(wanted)} />}
      </Await>
    </Page>
  );
}
