// Loaded with the first terminal, since xterm.js is larger than all the rest.
import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";
import { attach, type LinkState } from "./socket";

/** Shows a shell in `host`, and keeps it fitted. Returns the function that takes it away. */
export function showShell(
  host: HTMLElement,
  path: string,
  report: (state: LinkState) => void,
): () => void {
  const style = getComputedStyle(host);
  const screen = new Terminal({
    fontFamily: style.fontFamily,
    fontSize: 13,
    lineHeight: 1.15,
    scrollback: 10_000,
    minimumContrastRatio: 4.5,
    theme: { background: style.backgroundColor, foreground: style.color },
  });
  const fit = new FitAddon();
  screen.loadAddon(fit);
  screen.attachCustomKeyEventHandler((event) => {
    if (event.type !== "keydown" || !event.ctrlKey) return true;
    if (event.key === ".") {
      host.closest(".terminals")?.querySelector<HTMLElement>("button")?.focus();
    } else if (event.shiftKey && event.code === "KeyC") {
      void navigator.clipboard.writeText(screen.getSelection());
    } else {
      return true;
    }
    event.preventDefault();
    return false;
  });
  screen.open(host);
  fit.fit();
  screen.focus();
  const sizes = new ResizeObserver(() => fit.fit());
  sizes.observe(host);
  const detach = attach(screen, path, report);
  return () => {
    sizes.disconnect();
    detach();
    screen.dispose();
  };
}
