import type { JSX } from "preact";
import { Activity } from "../pages/activity/activity";
import { Inbox } from "../pages/inbox/inbox";
import { EnvironmentPage, ProjectPage } from "../pages/projects/project";
import { Projects } from "../pages/projects/projects";
import { ApprovalsPage } from "../pages/system/approvals";
import { ConfigPage } from "../pages/system/config";
import { Health } from "../pages/system/health";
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
}

/** The sidebar, the palette and the router all follow this list. */
const SECTIONS: Section[] = [
  { path: "", label: "Inbox", icon: "inbox", view: Inbox },
  { path: "projects", label: "Projects", icon: "folder", view: Projects, needsEnvironments: true },
  { path: "activity", label: "Activity", icon: "activity", view: Activity },
  { path: "approvals", label: "Approvals", icon: "shield", view: ApprovalsPage },
  { path: "health", label: "Health", icon: "plug", view: Health },
  { path: "config", label: "Config", icon: "sliders", view: ConfigPage },
];

/** The views of `#/PAGE/ITEM`. */
const ITEMS = new Map<string, View>([
  ["projects", ProjectPage],
  ["environments", EnvironmentPage],
]);

export function useSections(): Section[] {
  const available = useCell(hasEnvironments);
  return SECTIONS.filter((it) => available || !it.needsEnvironments);
}

export function viewOf({ page, item }: Route): View | undefined {
  return item ? ITEMS.get(page) : SECTIONS.find((it) => it.path === page)?.view;
}
