import type { JSX, TargetedKeyboardEvent } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { call } from "../../api/client";
import type { Project } from "../../api/environment_types";
import type { Task } from "../../api/task_types";
import { counted, printable } from "../../format";
import { useCell } from "../../state/cell";
import { useAction } from "../../state/hooks";
import { projects, tasks } from "../../state/live";
import { useLoaded } from "../../state/resource";
import { go, link, taskLink } from "../../state/route";
import { Button, type ButtonProps } from "../../ui/button";
import { SelectField, TextField } from "../../ui/form";
import { Await, Empty, Page } from "../../ui/layout";
import { Notice } from "../../ui/text";
import { AddProjectButton } from "../projects/add_project";
import { type Draft, draft, edit } from "./draft";
import { VariantFields } from "./variant_fields";

async function create({ project, prompt, from, variants }: Draft): Promise<void> {
  const given = (text: string): string | undefined => text.trim() || undefined;
  const { id } = await call<Task>("POST", "/api/tasks", {
    project,
    prompt,
    from: given(from),
    variants: variants.map((it) => ({
      model: given(it.model),
      agent: given(it.agent),
      node: given(it.node),
    })),
  });
  await tasks.refreshed();
  edit({ prompt: "", from: "" });
  go(taskLink(id));
}

function submitOnShortcut(event: TargetedKeyboardEvent<HTMLFormElement>): void {
  if (event.key !== "Enter") return;
  if (event.ctrlKey || event.metaKey) event.currentTarget.requestSubmit();
  // A task costs money, so Enter alone in a field does not start it.
  if ((event.target as Element).matches("input, select")) event.preventDefault();
}

function Form({ all, first }: { all: Project[]; first: Project }): JSX.Element {
  const now = useCell(draft);
  const path = now.project || first.path;
  const project = all.find((it) => it.path === path);
  const start = useAction(() => create({ ...now, project: path }));
  const prompt = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => prompt.current?.focus(), []);
  function submit(event: Event): void {
    event.preventDefault();
    start.start();
  }
  const labelOf = ({ name, path }: Project): string =>
    printable(all.filter((it) => it.name === name).length > 1 ? path : name);
  const options = all.map((it) => ({ value: it.path, label: labelOf(it) }));
  // A prompt that was written for one project must not go to another unasked.
  if (!project) options.push({ value: path, label: `${printable(path)} (removed)` });
  return (
    <form class="stack" onSubmit={submit} onKeyDown={submitOnShortcut}>
      <div class="card stack padded">
        <label class="field">
          <span class="label">Prompt</span>
          <textarea
            ref={prompt}
            rows={6}
            required
            placeholder="What should the agents do?"
            value={now.prompt}
            onInput={(event) => edit({ prompt: event.currentTarget.value })}
          />
        </label>
        <div class="fields">
          <SelectField
            label="Project"
            value={path}
            options={options}
            onChange={(project) => edit({ project })}
          />
          <TextField
            label="Start from"
            placeholder={printable(project?.checkouts.find((it) => it.main)?.branch ?? "HEAD")}
            hint="A branch, tag or commit. What is uncommitted stays behind."
            value={now.from}
            onInput={(from) => edit({ from })}
          />
        </div>
      </div>
      <VariantFields variants={now.variants} />
      {start.error && <Notice tone="bad" title="The task was not started" text={start.error} />}
      <div class="actions">
        <Button
          label={`Start ${counted(now.variants.length, "variant")}`}
          icon="play"
          look="primary"
          action={start}
          submits
        />
        <kbd class="muted roomy">Ctrl Enter</kbd>
      </div>
    </form>
  );
}

export function NewTask(): JSX.Element {
  return (
    <Page title="New task" about="Each variant gets its own branch, container and conversation.">
      <Await what="the projects" from={useLoaded(projects)}>
        {(all) =>
          all[0] ? (
            <Form all={all} first={all[0]} />
          ) : (
            <Empty icon="folder" title="A task needs a project" actions={<AddProjectButton />}>
              <p>Add a git repository that has a devcontainer.</p>
            </Empty>
          )
        }
      </Await>
    </Page>
  );
}

export function beginTask(given: Partial<Draft> = {}): void {
  edit(given);
  go(link("tasks/new"));
}

export function NewTaskButton(props: {
  project?: string;
  look?: ButtonProps["look"];
}): JSX.Element {
  const { project, look } = props;
  const begin = (): void => beginTask(project ? { project } : {});
  return <Button label="New task" icon="plus" look={look} onClick={begin} />;
}
