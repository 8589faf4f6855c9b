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

export function useCell<T>(cell: Cell<T>): T {
  const [, redraw] = useReducer<number, null>((count) => count + 1, 0);
  const drawn = cell.value;
  useLayoutEffect(() => {
    if (cell.value !== drawn) redraw(null);
    return cell.watch(() => redraw(null));
  }, [cell]);
  return drawn;
}
