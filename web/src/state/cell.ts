import { useLayoutEffect, useReducer } from "preact/hooks";

/** A value that components and other state can follow. */
export class Cell<T> {
  #value: T;
  readonly #watchers = new Set<() => void>();

  constructor(value: T) {
    this.#value = value;
  }

  get value(): T {
    return this.#value;
  }

  set(value: T): void {
    if (value === this.#value) return;
    this.#value = value;
    for (const watcher of [...this.#watchers]) watcher();
  }

  /** Returns the function that stops watching. */
  watch(watcher: () => void): () => void {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }
}

/** Draws the component again when any of them changes. */
export function useCells(cells: Cell<unknown>[]): void {
  const [, redraw] = useReducer<number, null>((count) => count + 1, 0);
  const drawn = cells.map((it) => it.value);
  useLayoutEffect(() => {
    if (cells.some((it, at) => it.value !== drawn[at])) redraw(null);
    const stops = cells.map((it) => it.watch(() => redraw(null)));
    return () => stops.forEach((stop) => stop());
  }, cells);
}

export function useCell<T>(cell: Cell<T>): T {
  useCells([cell]);
  return cell.value;
}
