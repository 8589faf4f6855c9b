import type { JSX } from "preact";
import { Activity } from "../pages/activity/activity";
import { Inbox } from "../pages/inbox/inbox";
import { Nodes } from "../pages/nodes/nodes";
import { EnvironmentPage } from "../pages/projects/environment";
import { ProjectPage } from "../pages/projects/project";
import { Projects } from "../pages/projects/projects";
import { ApprovalsPage } from "../pages/system/approvals";
import { ConfigPage } from "../pages/system/config";
import { Health } from "../pages/system/health";
import { TaskPage } from "../pages/tasks/task";
import { Tasks } from "../pages/tasks/tasks";
import { useCell } from "../state/cell";
import { hasEnvironments } from "../state/live";
import type { Route } from "../state/route";
import type { IconName } from "../ui/icon";

export type View = (props: { route: Route }) => JSX.Element;

export interface Section {
  path: string;
  label: string;
  icon: IconName;
  view: View;
  needsEnvironments?: boolean;
  /** On a phone, it is under "More". */
  rare?: boolean;
}

/** The sidebar, the palette and the router all follow this list. */
const SECTIONS: Section[] = [
  { path: "", label: "Inbox", icon: "inbox", view: Inbox },
  { path: "projects", label: "Projects", icon: "folder", view: Projects, needsEnvironments: true },
  { path: "tasks", label: "Tasks", icon: "compare", view: Tasks, needsEnvironments: true },
  { path: "nodes", label: "Nodes", icon: "server", view: Nodes, needsEnvironments: true },
  { path: "activity", label: "Activity", icon: "activity", view: Activity },
  { path: "approvals", label: "Approvals", icon: "shield", view: ApprovalsPage, rare: true },
  { path: "health", label: "Health", icon: "plug", view: Health, rare: true },
  { path: "config", label: "Config", icon: "sliders", view: ConfigPage, rare: true },
];

/** The views of `#/PAGE/ITEM`. */
const ITEMS = new Map<string, View>([
  ["projects", ProjectPage],
  ["tasks", TaskPage],
  ["environments", EnvironmentPage],
]);

export function useSections(): Section[] {
  const available = useCell(hasEnvironments);
  return SECTIONS.filter((it) => available || !it.needsEnvironments);
}

export function viewOf({ page, item }: Route): View | undefined {
  return item ? ITEMS.get(page) : SECTIONS.find((it) => it.path === page)?.view;
}
