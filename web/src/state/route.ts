import { Cell } from "./cell";

/** `#/projects/3?tab=logs` is the page `projects`, with the item `3` and a query. */
export interface Route {
  page: string;
  item: string;
  query: URLSearchParams;
}

function current(): Route {
  const [, page = "", item = "", query = ""] =
    /^#\/([^/?]*)\/?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { page, item, query: new URLSearchParams(query) };
}

export const route = new Cell(current());
addEventListener("hashchange", () => route.set(current()));

/** Empty values are left out. */
export function link(path: string, query: Record<string, string> = {}): string {
  const text = new URLSearchParams(Object.entries(query).filter(([, value]) => value)).toString();
  return `#/${path}${text && "?"}${text}`;
}

export function environmentLink(id: string, tab = ""): string {
  return link(`environments/${id}`, { tab });
}

export function taskLink(id: number): string {
  return link(`tasks/${id}`);
}

export function go(target: string): void {
  location.hash = target;
}

/** Goes there without leaving a step in the history. */
export function replace(target: string): void {
  history.replaceState(null, "", target);
  route.set(current());
}
