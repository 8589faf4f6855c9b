import type { JSX } from "preact";
import type { Environment } from "../api/environment_types";
import { nameOf } from "../state/needs";
import { Terminals } from "../terminal/terminals";
import { Empty } from "../ui/layout";
import { Logs } from "./logs";
import { Overview, Warnings } from "./overview";

const TABS = { "": "Overview", terminal: "Terminal", logs: "Logs" };

function Content({ environment, tab }: { environment: Environment; tab: string }): JSX.Element {
  if (tab === "logs") return <Logs id={environment.id} />;
  if (tab !== "terminal") return <Overview environment={environment} />;
  if (environment.state === "running") return <Terminals id={environment.id} />;
  if (environment.state === "unreachable") {
    return (
      <Empty icon="terminal" title="The container is out of reach">
        <p>You get a shell here once it is back.</p>
      </Empty>
    );
  }
  return (
    <Empty icon="terminal" title="The container is not running">
      <p>Start it to get a shell in it.</p>
    </Empty>
  );
}

/** Everything about one environment. `linkTo` gives the address of a tab. */
export function EnvironmentPanel(props: {
  environment: Environment;
  tab: string;
  linkTo: (tab: string) => string;
}): JSX.Element {
  const { environment, tab } = props;
  return (
    <section class="card" aria-label="Environment">
      <header class="tabbed">
        <h2 class="clipped">{nameOf(environment)}</h2>
        <nav class="tabs" aria-label="Environment">
          {Object.entries(TABS).map(([name, label]) => (
            <a href={props.linkTo(name)} aria-current={name === tab}>
              {label}
            </a>
          ))}
        </nav>
      </header>
      <div class="stack padded">
        <Warnings environment={environment} />
        <Content environment={environment} tab={tab} />
      </div>
    </section>
  );
}
