import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { getJson } from "../client";
import type { Plugin } from "../types";
import { useAction } from "../use_action";
import { type Connection, type LiveRuns, useLiveRuns } from "../use_live_runs";
import { Badge, Notice, type State } from "./parts";
import { Plugins } from "./plugins";
import { Questions } from "./questions";
import { Runs } from "./runs";

const CONNECTIONS: Record<Connection, State> = {
  connecting: { tone: "neutral", label: "Connecting" },
  live: { tone: "good", label: "Live" },
  reconnecting: { tone: "warn", label: "Reconnecting" },
  failed: { tone: "bad", label: "Error" },
  "signed-out": { tone: "neutral", label: "Signed out" },
};

function SignIn({ linkRefused }: { linkRefused: boolean }): JSX.Element {
  return (
    <main class="sign-in">
      <h2>{linkRefused ? "That link is no longer valid" : "Sign in from your terminal"}</h2>
      <p>This command prints and opens your sign-in link:</p>
      <pre>odh open</pre>
      <p class="muted">Each browser needs it once, until the token is reset.</p>
    </main>
  );
}

function Dashboard({ live }: { live: LiveRuns }): JSX.Element {
  const [plugins, setPlugins] = useState<Plugin[] | null>(null);
  const probe = useAction(async () => setPlugins(await getJson<Plugin[]>("/api/plugins")));
  useEffect(() => {
    if (live.connection === "live" || live.connection === "failed") probe.start();
  }, [live.connection]);

  return (
    <main class="dashboard">
      <Questions questions={live.questions} />
      {live.connection === "reconnecting" && (
        <Notice
          tone="warn"
          title="The server is not answering."
          text="This page catches up when it is back. If it has stopped, run `odh serve`."
        />
      )}
      {live.connection === "failed" && (
        <Notice tone="bad" title="The runs could not be loaded." text={live.error} />
      )}
      {plugins?.every((plugin) => !plugin.probe?.works) && (
        <Notice
          tone="bad"
          title="No sandbox backend works here."
          text="Commands cannot be confined. Apply a fix under Plugins, or run `odh doctor`."
        />
      )}
      <Runs live={live} />
      <Plugins plugins={plugins} probe={probe} />
    </main>
  );
}

export function App({ linkRefused }: { linkRefused: boolean }): JSX.Element {
  const live = useLiveRuns();
  return (
    <>
      <header class="masthead">
        <img src="/icon.svg" alt="" width="26" height="26" />
        <h1>odh</h1>
        <span class="muted">{location.host}</span>
        <span role="status">
          <Badge {...CONNECTIONS[live.connection]} />
        </span>
      </header>
      {live.connection === "signed-out" ? (
        <SignIn linkRefused={linkRefused} />
      ) : (
        <Dashboard live={live} />
      )}
    </>
  );
}
