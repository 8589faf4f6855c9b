import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Diff, FileDiff, Task } from "../api/task_types";
import { counted, printable } from "../format";
import { useAction } from "../state/hooks";
import { Button } from "../ui/button";
import { Await, Card, Empty } from "../ui/layout";
import { useStartOf } from "../ui/rows";
import { type Column, useDiffs } from "./diffs";
import { Patch, Tally } from "./patch";
import { hasWork, traitsOf } from "./status";

const MOST_COLUMNS = 3;
/** The files that do not fit into this many lines are drawn only when they are opened. */
const OPEN_LINES = 600;
const LINES_PER_HEADING = 5;

type Sides = (FileDiff | undefined)[];

/** Each path that any column changes, with what each does to it. */
function byPath(columns: Column[]): [string, Sides][] {
  const rows = new Map<string, Sides>();
  for (const [at, { diff }] of columns.entries()) {
    for (const file of diff.data?.files ?? []) {
      const sides = rows.get(file.path) ?? columns.map((): Sides[0] => undefined);
      sides[at] = file;
      rows.set(file.path, sides);
    }
  }
  return [...rows].sort(([a], [b]) => a.localeCompare(b));
}

/** Only what is shown in full can be known to be the same. */
function areSame([first, ...others]: Sides): boolean {
  if (!first?.patch || first.truncated || others.length === 0) return false;
  return others.every((it) => JSON.stringify(it) === JSON.stringify(first));
}

/** For each row, whether it starts open. */
function whichFit(rows: [string, Sides][]): boolean[] {
  let room = OPEN_LINES;
  return rows.map(([, sides]) => {
    const lines = sides.reduce(
      (sum, it) => sum + LINES_PER_HEADING + (it?.patch.split("\n", room).length ?? 0),
      0,
    );
    if (lines > room) return false;
    room -= lines;
    return true;
  });
}

function absenceOf(path: string, sides: Sides, diff?: Diff): string {
  const moved = diff?.files.find((it) => it.old_path === path);
  if (moved) return `Renamed to ${printable(moved.path)}`;
  if (!diff || diff.truncated) return "Not known";
  const isNew = sides.some((it) => it?.status === "added" || it?.status === "renamed");
  return isNew ? "No such file" : "Unchanged";
}

function File(props: {
  path: string;
  sides: Sides;
  columns: Column[];
  fits: boolean;
}): JSX.Element {
  const { sides, columns } = props;
  const [chosen, setChosen] = useState<boolean>();
  const open = chosen ?? props.fits;
  const same = areSame(sides);
  function toggle(event: Event): void {
    event.preventDefault();
    setChosen(!open);
  }
  return (
    <details class="file" open={open}>
      <summary onClick={toggle}>
        <span class="mono">{printable(props.path)}</span>
        {same && <span class="count">The same in each</span>}
      </summary>
      {open && (
        <div class="columns">
          {columns.slice(0, same ? 1 : undefined).map(({ variant, diff }, at) => {
            const name = same ? "Each variant" : `Variant ${variant.number}`;
            const file = sides[at];
            return (
              <div key={variant.number} role="group" aria-label={name}>
                {file ? (
                  <Patch file={file} />
                ) : (
                  <p class="remark muted">{absenceOf(props.path, sides, diff.data)}</p>
                )}
              </div>
            );
          })}
        </div>
      )}
    </details>
  );
}

function Heading({ variant, diff }: Column): JSX.Element {
  return (
    <div>
      <h3 class="clipped">
        Variant {variant.number} <span class="muted">{traitsOf(variant)}</span>
      </h3>
      <Await what="the changes" from={diff}>
        {({ files, truncated }) => (
          <p class="muted">
            {truncated && "Only the first "}
            {counted(files.length, "file")} <Tally files={files} />
            {variant.activity === "unreachable" && " · may be out of date"}
          </p>
        )}
      </Await>
    </div>
  );
}

/** The variants' changes since the task's base, side by side and file by file. */
export function Compare({ task }: { task: Task }): JSX.Element {
  const able = task.variants.filter(hasWork);
  const [chosen, setChosen] = useState<number[]>();
  const usual = [...new Set([task.picked, ...able.map((it) => it.number)])]
    .filter((it) => it !== null)
    .slice(0, MOST_COLUMNS);
  const numbers = chosen && able.some((it) => chosen.includes(it.number)) ? chosen : usual;
  const columns = useDiffs(
    task,
    able.filter((it) => numbers.includes(it.number)),
  );
  const refresh = useAction(() => Promise.all(columns.map((it) => it.diff.resource.refreshed())));
  const rows = byPath(columns);
  const [listed, more] = useStartOf(rows);
  const fit = whichFit(listed);

  const isLast = (number: number): boolean => columns.length === 1 && numbers.includes(number);
  function toggle(number: number): void {
    if (!numbers.includes(number)) setChosen([...numbers, number].slice(-MOST_COLUMNS));
    else if (!isLast(number)) setChosen(numbers.filter((it) => it !== number));
  }
  const actions = able.length > 0 && (
    <>
      {able.length > 1 && (
        <div class="choice" role="group" aria-label="Variants to compare">
          {able.map(({ number }) => (
            <button
              type="button"
              aria-label={`Variant ${number}`}
              aria-pressed={numbers.includes(number)}
              title={isLast(number) ? "One variant is always shown" : undefined}
              onClick={() => toggle(number)}
            >
              {number}
            </button>
          ))}
        </div>
      )}
      <Button label="Refresh" icon="refresh" look="quiet" action={refresh} />
    </>
  );
  return (
    <Card title="Changes" count={rows.length} actions={actions}>
      <div class="columns headings">
        {columns.map((it) => (
          <Heading key={it.variant.number} {...it} />
        ))}
      </div>
      {listed.map(([path, sides], at) => (
        <File key={path} {...{ path, sides, columns }} fits={fit[at] ?? false} />
      ))}
      {more}
      {rows.length === 0 && columns.every((it) => it.diff.data) && (
        <Empty icon="compare" title={task.state === "open" ? "No changes yet" : "No changes"}>
          <p>What the agents change appears here side by side, committed or not.</p>
        </Empty>
      )}
    </Card>
  );
}
