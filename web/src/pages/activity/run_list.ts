import type { Events } from "../../api/events";
import type { Run, RunPage } from "../../api/types";

/** Past this many rows, each new run pushes the oldest off the page. */
const LIVE_ROWS = 100;

export function withRun(page: RunPage, run: Run): RunPage {
  if (page.next !== null && run.id < page.next) return page;
  const all = [run, ...page.runs.filter((it) => it.id !== run.id)].sort((a, b) => b.id - a.id);
  const runs = all.slice(0, Math.max(LIVE_ROWS, page.runs.length));
  return { runs, next: runs.length < all.length ? (runs.at(-1)?.id ?? null) : page.next };
}

export function withDenial(page: RunPage, { run: id, number, denial }: Events["denial"]): RunPage {
  const run = page.runs.find((it) => it.id === id);
  if (!run || number <= run.denial_count) return page;
  return withRun(page, { ...run, denial_count: number, denials: [...run.denials, denial] });
}

/** Appends the page that was fetched from `before`, unless the list has moved on since. */
export function withOlder(page: RunPage, before: number, older: RunPage): RunPage {
  return page.next === before ? { runs: [...page.runs, ...older.runs], next: older.next } : page;
}
