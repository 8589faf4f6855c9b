import type { JSX } from "preact";
import type { Setting } from "../api/types";
import { printable } from "../format";

/** Every setting in full, since this is what gets approved. A file's text is folded. */
export function Settings({ changes }: { changes: Setting[] }): JSX.Element {
  return (
    <div class="well mono">
      {changes.map(({ key, value }) => {
        const isFile = key === "compose.file" || key === "hostFile";
        const [name = "", ...text] = isFile ? value.split("\n") : [value];
        const line = (
          <>
            {key !== "host" && key !== "loopback" && <span class="muted">{printable(key)}=</span>}
            {printable(name)}
          </>
        );
        if (text.length === 0) return <p class="lines">{line}</p>;
        return (
          <details>
            <summary>{line}</summary>
            <p class="lines">{printable(text.join("\n"))}</p>
          </details>
        );
      })}
    </div>
  );
}
