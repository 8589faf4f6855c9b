import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { environments, projects } from "../../state/live";
import { useLoaded } from "../../state/resource";
import { replace, type Route } from "../../state/route";
import { revealPanel } from "./checkout_row";
import { linkTo, Missing } from "./project";

/** An address for whoever knows only an environment's id. It leads to its project's page. */
export function EnvironmentPage({ route }: { route: Route }): JSX.Element {
  const loaded = useLoaded(projects);
  const known = useLoaded(environments);
  const environment = known.data?.find((it) => it.id === route.item);
  const project = loaded.data?.find((it) => it.path === environment?.project);
  const target =
    project && environment && linkTo(project, environment.checkout, route.query.get("tab") ?? "");
  useLayoutEffect(() => {
    if (!target) return;
    replace(target);
    if (route.query.has("tab")) revealPanel();
  }, [target]);
  if (!environment) return <Missing what="environment" from={known} />;
  return <Missing what="project" from={target ? { ...loaded, data: undefined } : loaded} />;
}
