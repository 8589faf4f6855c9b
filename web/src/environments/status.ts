import type { Agent, Environment } from "../api/environment_types";
import { useCell } from "../state/cell";
import { agents } from "../state/live";
import type { Status, Tone } from "../ui/text";
import { asked } from "./operations";

const NOT_STARTED: Status = { tone: "neutral", label: "Not started" };
const BY_URGENCY: Tone[] = ["warn", "bad", "busy", "good", "neutral"];

function urgencyOf({ tone }: Status): number {
  return BY_URGENCY.indexOf(tone);
}

export function mostUrgent(all: Status[]): Status {
  return [...all].sort((a, b) => urgencyOf(a) - urgencyOf(b))[0] ?? NOT_STARTED;
}

function statusOf(environment: Environment, busy: Environment["busy"], agent?: Agent): Status {
  const { state, waits_for, failure } = environment;
  if (busy === "stopping") return { tone: "busy", label: "Stopping" };
  if (busy || state === "starting") return { tone: "busy", label: "Starting" };
  if (waits_for) return { tone: "warn", label: "Needs approval" };
  if (state === "unreachable") return { tone: "bad", label: "Unreachable" };
  if (state === "running") {
    if (agent?.permissions.length) return { tone: "warn", label: "Agent waiting" };
    if (agent?.working) return { tone: "busy", label: "Agent working" };
    return { tone: "good", label: "Running" };
  }
  if (failure) return { tone: "bad", label: "Failed" };
  return state === "stopped" ? { tone: "neutral", label: "Stopped" } : NOT_STARTED;
}

export function useBusy(environment?: Environment): Environment["busy"] {
  const own = useCell(asked);
  return environment ? (own[environment.id] ?? environment.busy) : null;
}

export function useAgent(environment?: Environment): Agent | undefined {
  return useCell(agents).data?.find((it) => it.id === environment?.id);
}

/** Gives the one word for an environment's state, its agent's included. */
export function useStatusOf(): (environment?: Environment) => Status {
  const own = useCell(asked);
  const all = useCell(agents).data;
  return (environment) => {
    if (!environment) return NOT_STARTED;
    const { id, busy } = environment;
    return statusOf(
      environment,
      own[id] ?? busy,
      all?.find((it) => it.id === id),
    );
  };
}
