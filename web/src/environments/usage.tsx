import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Usage } from "../api/environment_types";
import { size } from "../format";
import { useInterval } from "../state/hooks";
import { useResource } from "../state/resource";

const SAMPLE_MS = 2000;
const SAMPLES = 45;

function Meter(props: {
  label: string;
  text: string;
  values: number[];
  least: number;
}): JSX.Element {
  const top = Math.max(props.least, ...props.values);
  const line = props.values.length === 1 ? [...props.values, ...props.values] : props.values;
  const points = line
    .map((value, at) => `${at / (line.length - 1)},${28 - (26 * value) / top}`)
    .join(" ");
  return (
    <div class="meter">
      <p class="label">{props.label}</p>
      <p class="figure">{props.text}</p>
      <svg viewBox="0 0 1 32" preserveAspectRatio="none" aria-hidden="true">
        {points && <polygon points={`0,32 ${points} 1,32`} />}
        <polyline points={points} />
      </svg>
    </div>
  );
}

/** CPU and memory over up to a minute and a half. It asks only while it is shown. */
export function UsageMeters({ id }: { id: string }): JSX.Element {
  const { data, error, resource } = useResource<Usage>(`/api/environments/${id}/usage`);
  const [history, setHistory] = useState<Usage[]>([]);
  useInterval(resource.refresh, SAMPLE_MS);
  useEffect(() => {
    if (data) setHistory((old) => [...old, data].slice(-SAMPLES));
  }, [data]);
  const now = error ? undefined : data;
  const limit = now?.memory_limit_bytes ? ` of ${size(now.memory_limit_bytes)}` : "";
  const memory = history.map((it) => it.memory_bytes);
  return (
    <div class="meters">
      <Meter
        label="CPU"
        text={now ? `${Math.round(now.cpu_percent)}%` : "–"}
        values={history.map((it) => it.cpu_percent)}
        least={100}
      />
      <Meter
        label="Memory"
        text={now ? size(now.memory_bytes) + limit : "–"}
        values={memory}
        least={1.5 * Math.max(1, ...memory)}
      />
      {error && <p class="muted">{error}</p>}
    </div>
  );
}
