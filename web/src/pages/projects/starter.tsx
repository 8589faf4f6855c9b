import type { JSX } from "preact";
import { call } from "../../api/client";
import type { Project } from "../../api/environment_types";
import { printable } from "../../format";
import { useAction } from "../../state/hooks";
import { projects } from "../../state/live";
import { useResource } from "../../state/resource";
import { toast } from "../../state/toasts";
import { Button } from "../../ui/button";
import { Await, Card } from "../../ui/layout";

/** Offers a config to a project that has none. */
export function Starter({ project }: { project: Project }): JSX.Element {
  const route = `/api/projects/${project.id}/starter`;
  const starter = useResource<{ path: string; text: string }>(route);
  const write = useAction(async () => {
    await call("POST", route);
    await projects.refreshed();
    toast("good", "The config is written", "Start the checkout to build its container.");
  }, "The config was not written");
  return (
    <Card title="This project has no devcontainer yet">
      <Await what="a starter config" from={starter}>
        {({ path, text }) => (
          <div class="stack padded">
            <p>
              odh can write this to <code>{printable(path)}</code>. It is yours to edit and commit.
            </p>
            <pre class="well lines">{printable(text.trimEnd())}</pre>
            <div class="actions">
              <Button label="Write devcontainer.json" look="primary" action={write} />
            </div>
          </div>
        )}
      </Await>
    </Card>
  );
}
