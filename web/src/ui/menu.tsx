import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "./icon";

export interface MenuItem {
  label: string;
  choose: () => void;
  danger?: boolean;
}

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

export function Menu(props: {
  label: string;
  items: (MenuItem | false | undefined)[];
}): JSX.Element | null {
  const [open, setOpen] = useState(false);
  const root = useRef<HTMLDivElement>(null);
  const items = props.items.filter((item) => item !== false && item !== undefined);
  const entries = (): HTMLElement[] =>
    Array.from(root.current?.querySelectorAll<HTMLElement>("[role=menuitem]") ?? []);
  useLayoutEffect(() => entries()[0]?.focus(), [open]);

  function close(): void {
    setOpen(false);
    root.current?.querySelector("button")?.focus();
  }
  function onKeyDown(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    if (event.key === "Escape") close();
    if (!step || !open) return;
    event.preventDefault();
    const all = entries();
    all.at((all.indexOf(event.target as HTMLElement) + step) % all.length)?.focus();
  }
  function onFocusOut(event: FocusEvent): void {
    if (!root.current?.contains(event.relatedTarget as Node | null)) setOpen(false);
  }

  if (items.length === 0) return null;
  return (
    <div class="menu" ref={root} onKeyDown={onKeyDown} onFocusOut={onFocusOut}>
      <button
        type="button"
        class="button square"
        aria-label={props.label}
        aria-haspopup="menu"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        <Icon name="more" />
      </button>
      {open && (
        // Safari gives a clicked button no focus, which would close the menu before the click.
        <div role="menu" aria-label={props.label} onMouseDown={(event) => event.preventDefault()}>
          {items.map(({ label, choose, danger }) => (
            <button
              type="button"
              role="menuitem"
              tabIndex={-1}
              class={danger ? "bad" : undefined}
              onClick={() => {
                close();
                choose();
              }}
            >
              {label}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
