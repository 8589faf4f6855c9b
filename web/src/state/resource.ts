import { useLayoutEffect, useMemo } from "preact/hooks";
import { get, messageOf, Refused } from "../api/client";
import { on } from "../api/events";
import { Cell, useCell } from "./cell";
import { connection } from "./connection";

export interface Loaded<T> {
  /** The last that was read. It stays while a newer one loads or fails. */
  data?: T;
  error?: string;
  loading: boolean;
}

/** Something read from the server, which events may then keep current. */
export class Resource<T> extends Cell<Loaded<T>> {
  /** While a read is under way: the patches that its answer may be too old to hold. */
  #missed: ((data: T) => T)[] | null = null;
  #reading = Promise.resolve();
  #next: Promise<void> | null = null;

  constructor(private readonly read: () => Promise<T>) {
    super({ loading: true });
  }

  /** Resolves after a read that began after this call. Calls during one read share the next. */
  refreshed(): Promise<void> {
    return (this.#next ??= this.#reading.then(() => {
      this.#next = null;
      return (this.#reading = this.#load());
    }));
  }

  readonly refresh = (): void => void this.refreshed();

  /** `change` must be harmless on data that already has the change. */
  patch(change: (data: T) => T): void {
    this.#missed?.push(change);
    const { data } = this.value;
    if (data !== undefined) this.set({ ...this.value, data: change(data) });
  }

  async #load(): Promise<void> {
    const missed: ((data: T) => T)[] = (this.#missed = []);
    this.set({ ...this.value, loading: true });
    let next: Loaded<T>;
    try {
      const read = await this.read();
      next = { data: missed.reduce<T>((data, change) => change(data), read), loading: false };
    } catch (error) {
      // The page's frame tells of a lost connection, and everything is read again once it is back.
      const told = connection.value.state !== "live" && !(error instanceof Refused);
      next = { data: this.value.data, error: told ? undefined : messageOf(error), loading: false };
    }
    this.#missed = null;
    this.set(next);
  }
}

export type Used<T> = Loaded<T> & { resource: Resource<T> };

export function useLoaded<T>(resource: Resource<T>): Used<T> {
  return { ...useCell(resource), resource };
}

/** Reads a route now, and again after each reconnection. */
export function useResource<T>(path: string): Used<T> {
  const resource = useMemo(() => new Resource(() => get<T>(path)), [path]);
  useLayoutEffect(() => {
    resource.refresh();
    return on("connected", resource.refresh);
  }, [resource]);
  return useLoaded(resource);
}
