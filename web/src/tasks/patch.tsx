import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { FileDiff } from "../api/task_types";
import { amount, printable } from "../format";

const TONES: Record<string, string> = { "+": "good", "-": "bad", "@": "hunk", "\\": "muted" };

/** Each line has its number in the new file, or in the old one if it was removed. */
function linesOf(patch: string): JSX.Element[] {
  let [old, now] = [0, 0];
  return patch
    .replace(/\n$/, "")
    .split("\n")
    .map((line) => {
      const sign = line.charAt(0);
      const starts = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
      if (starts) [old, now] = [Number(starts[1]) - 1, Number(starts[2]) - 1];
      if (sign === " " || sign === "-") old++;
      if (sign === " " || sign === "+") now++;
      const number = "@\\".includes(sign) ? undefined : sign === "-" ? old : now;
      return (
        <p class={TONES[sign]} data-line={number}>
          <span class={line.endsWith("\r") ? "crlf" : undefined}>
            {printable(line.replace(/\r$/, ""))}
          </span>
        </p>
      );
    });
}

export function Tally({ files }: { files: FileDiff[] }): JSX.Element | null {
  if (files.every((it) => it.additions + it.deletions === 0)) return null;
  const sum = (of: "additions" | "deletions"): string =>
    amount(files.reduce((total, it) => total + it[of], 0));
  return (
    <span class="tally">
      <span class="good toned">+{sum("additions")}</span>{" "}
      <span class="bad toned">−{sum("deletions")}</span>
    </span>
  );
}

function remarkOn({ status, old_path, binary, patch, truncated }: FileDiff): string {
  const lacksLines = !binary && !patch && !truncated;
  const kinds = {
    added: lacksLines ? "New, and empty" : "New",
    deleted: "Deleted",
    renamed: `Renamed from ${printable(old_path ?? "")}`,
    modified: lacksLines ? "Only its mode changed" : "Changed",
  };
  return kinds[status] + (binary ? " · binary" : "");
}

export function Patch({ file }: { file: FileDiff }): JSX.Element {
  const lines = useMemo(() => file.patch && linesOf(file.patch), [file.patch]);
  return (
    <>
      <p class="remark">
        <span class="muted grow">{remarkOn(file)}</span>
        <Tally files={[file]} />
      </p>
      {lines && <div class="patch mono">{lines}</div>}
      {file.truncated && <p class="remark muted">The rest is too long to show.</p>}
    </>
  );
}
