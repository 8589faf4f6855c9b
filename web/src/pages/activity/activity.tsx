import type { JSX } from "preact";
import type { Route } from "../../state/route";
import { Page } from "../../ui/layout";
import { Chart } from "./chart";
import { Runs } from "./runs";

export function Activity({ route }: { route: Route }): JSX.Element {
  return (
    <Page title="Activity" about="Every sandboxed command, and what it was denied.">
      <Chart />
      <Runs query={route.query} />
    </Page>
  );
}
