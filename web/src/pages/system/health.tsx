import type { ComponentChildren, JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Check, Plugin } from "../../api/types";
import { printable } from "../../format";
import { useAction } from "../../state/hooks";
import { doctor } from "../../state/live";
import { useLoaded, useResource } from "../../state/resource";
import { Button } from "../../ui/button";
import { Facts } from "../../ui/facts";
import { Await, Card, Empty, Page } from "../../ui/layout";
import { Badge, Prose, type Status, type Tone } from "../../ui/text";

const WORST_FIRST: Tone[] = ["bad", "warn", "good", "neutral"];
const CHECKS: Record<Check["status"], Status> = {
  ok: { tone: "good", label: "Good" },
  warning: { tone: "warn", label: "Warning" },
  failed: { tone: "bad", label: "Failed" },
};

interface Finding {
  name: string;
  status: Status;
  about?: string;
  detail?: string;
  fix?: string;
  more?: ComponentChildren;
}

/** Most machines lack most backends, so one that is unavailable is no warning. */
function statusOf({ state, probe }: Plugin): Status {
  if (state !== "ok") return { tone: "bad", label: state === "broken" ? "Broken" : "Duplicate" };
  if (probe && !probe.works) return { tone: "neutral", label: "Unavailable" };
  return { tone: "good", label: probe ? "Works" : "Installed" };
}

function ofPlugin(plugin: Plugin): Finding {
  const { name, version, description, problem, fix, probe, source, file } = plugin;
  const facts = {
    Version: version,
    Source: source,
    File: file,
    Enforces: probe?.enforces.join(", "),
  };
  const more = (
    <details>
      <summary>Details</summary>
      <Facts of={facts} />
    </details>
  );
  const detail = problem || probe?.detail;
  return {
    name,
    status: statusOf(plugin),
    about: description,
    detail,
    fix: fix || probe?.fix,
    more,
  };
}

function Findings({ all }: { all: Finding[] }): JSX.Element {
  const rank = (it: Finding): number => WORST_FIRST.indexOf(it.status.tone);
  return (
    <ul class="rows">
      {[...all]
        .sort((a, b) => rank(a) - rank(b))
        .map(({ name, status, about, detail, fix, more }) => (
          <li class="finding">
            <Badge {...status} />
            <h3>{printable(name)}</h3>
            <div class="stack snug">
              {about && <p>{printable(about)}</p>}
              {detail && (
                <p class="muted lines">
                  <Prose text={detail} />
                </p>
              )}
              {fix && (
                <p class="well lines">
                  <strong>Fix:</strong> <Prose text={fix} />
                </p>
              )}
              {more}
            </div>
          </li>
        ))}
    </ul>
  );
}

export function Health(): JSX.Element {
  const checked = useLoaded(doctor);
  useEffect(doctor.refresh, []);
  const plugins = useResource<Plugin[]>("/api/plugins");
  const again = useAction(() => Promise.all([doctor.refreshed(), plugins.resource.refreshed()]));
  return (
    <Page
      title="Health"
      about="What works on this machine, and the fix for what does not."
      actions={<Button label="Check again" icon="refresh" action={again} />}
    >
      <Card title="Doctor">
        <Await what="the checks" from={checked}>
          {({ checks }) => (
            <Findings
              all={checks
                .filter((it) => it.status === "failed" || !it.name.startsWith("plugin "))
                .map((it) => ({ ...it, status: CHECKS[it.status] }))}
            />
          )}
        </Await>
      </Card>
      <Card title="Plugins" count={plugins.data?.length}>
        <Await what="the plugins" from={plugins}>
          {(all) =>
            all.length > 0 ? (
              <Findings all={all.map(ofPlugin)} />
            ) : (
              <Empty icon="plug" title="No plugins found">
                <p>The built-in ones are missing. Build or install odh again.</p>
              </Empty>
            )
          }
        </Await>
      </Card>
    </Page>
  );
}
