import { baseName, printable } from "../format";
import { isLookout } from "./connection";
import { agents, environments } from "./live";
import { nameOf, needs, taskIn } from "./needs";
import { preference } from "./preferences";
import { environmentLink, go } from "./route";
import { toast } from "./toasts";

/** A container can ask as often as it likes. The inbox has the rest. */
const MOST_SHOWN = 5;

export const notifying = preference<"off" | "on">("odh-notifications", ["off", "on"]);

export async function toggleNotifications(): Promise<void> {
  if (notifying.value === "on") {
    notifying.set("off");
  } else if ("Notification" in window && (await Notification.requestPermission()) === "granted") {
    notifying.set("on");
  } else {
    toast("warn", "The browser blocks notifications.", "Allow them in its settings for this site.");
  }
}

function notify(title: string, body: string, tag: string, link: string): Notification | null {
  if (notifying.value === "off" || !isLookout.value || document.hasFocus()) return null;
  const notification = new Notification(title, { body: printable(body), tag, icon: "/icon.svg" });
  notification.onclick = () => {
    focus();
    go(link);
    notification.close();
  };
  return notification;
}

export function keepNotifying(): void {
  const seen = new Map<string, Notification | null>();
  needs.watch(() => {
    const waiting = new Set(needs.value.map((need) => need.key));
    for (const [key, notification] of seen) {
      if (waiting.has(key)) continue;
      notification?.close();
      seen.delete(key);
    }
    let room = MOST_SHOWN - [...seen.values()].filter(Boolean).length;
    for (const { key, title, project } of needs.value) {
      if (!seen.has(key))
        seen.set(key, room-- > 0 ? notify(title, baseName(project), key, "#/") : null);
    }
  });

  let working = new Set<string>();
  agents.watch(() => {
    const before = working;
    const all = agents.value.data ?? [];
    working = new Set(
      all.filter((it) => it.working + it.permissions.length > 0).map((it) => it.id),
    );
    for (const { id, state } of all) {
      if (state !== "ready" || !before.has(id) || working.has(id)) continue;
      const environment = environments.value.data?.find((it) => it.id === id);
      // A task says so once, when all its variants have.
      if (environment && !taskIn(id))
        notify("An agent has finished", nameOf(environment), id, environmentLink(id));
    }
  });
}
