import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useCell } from "../state/cell";
import { connection } from "../state/connection";
import { route } from "../state/route";
import { dismiss, toasts } from "../state/toasts";
import { Button } from "../ui/button";
import { closeDialog, dialog } from "../ui/dialog";
import { Page } from "../ui/layout";
import { Notice } from "../ui/text";
import { viewOf } from "./pages";
import { Palette } from "./palette";
import { Sidebar } from "./sidebar";

function SignIn({ linkRefused }: { linkRefused: boolean }): JSX.Element {
  return (
    <main class="sign-in">
      <img src="/icon.svg" alt="odh" width="40" height="40" />
      <h1>{linkRefused ? "That link is no longer valid" : "Sign in from your terminal"}</h1>
      <p>This command prints and opens your sign-in link:</p>
      <pre class="command">odh open</pre>
      <p class="muted">Each browser needs it once, until the token is reset.</p>
    </main>
  );
}

function NotFound(): JSX.Element {
  return <Page title="There is no such page" about={<a href="#/">Go to the inbox</a>} />;
}

function Overlays(): JSX.Element {
  return (
    <>
      <section class="toasts" aria-label="Messages" aria-live="polite">
        {useCell(toasts).map((one) => (
          <Notice
            key={one}
            {...one}
            icon={one.tone === "good" ? "done" : "alert"}
            actions={
              <Button
                label="Dismiss"
                icon="close"
                look="quiet"
                iconOnly
                onClick={() => dismiss(one)}
              />
            }
          />
        ))}
      </section>
      {useCell(dialog)}
    </>
  );
}

function onShortcut(event: KeyboardEvent): void {
  if (dialog.value) return;
  if (event.key === "k" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    dialog.set(<Palette />);
  } else if (event.key === "/" && !(event.target as Element).matches("input, select, textarea")) {
    event.preventDefault();
    document.querySelector<HTMLElement>("main [type=search]")?.focus();
  }
}

export function App({ linkRefused }: { linkRefused: boolean }): JSX.Element {
  const { state, reason } = useCell(connection);
  const here = useCell(route);
  const main = useRef<HTMLElement>(null);
  const place = `${here.page}/${here.item}`;
  const last = useRef(place);

  useLayoutEffect(() => {
    addEventListener("keydown", onShortcut);
    return () => removeEventListener("keydown", onShortcut);
  }, []);
  useLayoutEffect(() => {
    if (last.current === place) return;
    last.current = place;
    closeDialog();
    scrollTo(0, 0);
    // The new page may have put the focus in one of its fields.
    if (!main.current?.contains(document.activeElement))
      main.current?.focus({ preventScroll: true });
  }, [place]);

  if (state === "signed-out") return <SignIn linkRefused={linkRefused} />;
  const View = viewOf(here) ?? NotFound;
  return (
    <div class="frame">
      <Sidebar here={here} skip={() => main.current?.focus()} />
      <main ref={main} tabIndex={-1}>
        {state === "reconnecting" && (
          <Notice
            tone="warn"
            title="The server is not answering"
            text={reason ?? "This page catches up when it is back. If it has stopped, run `odh`."}
          />
        )}
        <View key={place} route={here} />
      </main>
      <Overlays />
    </div>
  );
}
