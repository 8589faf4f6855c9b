import { Cell } from "./cell";

export interface Toast {
  tone: "good" | "warn" | "bad";
  title: string;
  text: string;
}

const SHOWN_MS = 5000;
const MOST = 3;

export const toasts = new Cell<Toast[]>([]);

export function dismiss(one: Toast): void {
  toasts.set(toasts.value.filter((it) => it !== one));
}

/** Good news goes by itself. Anything else stays until it is dismissed. */
export function toast(tone: Toast["tone"], title: string, text = ""): void {
  const one = { tone, title, text };
  const others = toasts.value.filter((it) => it.title !== title || it.text !== text);
  toasts.set([...others, one].slice(-MOST));
  if (tone === "good") setTimeout(() => dismiss(one), SHOWN_MS);
}
