import { Cell } from "./cell";

/** A choice that this browser remembers, and shares among its tabs. The first is the default. */
export function preference<T extends string>(key: string, choices: [T, ...T[]]): Cell<T> {
  const stored = (): T => choices.find((it) => it === localStorage.getItem(key)) ?? choices[0];
  const cell = new Cell(stored());
  cell.watch(() => localStorage.setItem(key, cell.value));
  addEventListener("storage", () => cell.set(stored()));
  return cell;
}

export type Theme = "system" | "light" | "dark";
export const theme = preference<Theme>("odh-theme", ["system", "light", "dark"]);

export function keepThemed(): void {
  const apply = (): void => document.documentElement.setAttribute("data-theme", theme.value);
  theme.watch(apply);
  apply();
}
