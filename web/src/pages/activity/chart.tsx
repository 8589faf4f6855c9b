import type { CSSProperties, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Bucket } from "../../api/types";
import { amount, counted } from "../../format";
import { useEvent, useInterval, useThrottled } from "../../state/hooks";
import { useResource } from "../../state/resource";
import { Choice } from "../../ui/fields";
import { Await, Card } from "../../ui/layout";

const HOUR = 3_600_000;
const format = (options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat =>
  new Intl.DateTimeFormat(undefined, options);
const RANGES = {
  "24 hours": { step: HOUR / 2, count: 48, times: format({ timeStyle: "short" }) },
  "7 days": { step: 4 * HOUR, count: 42, times: format({ weekday: "short", hour: "numeric" }) },
  "30 days": { step: 24 * HOUR, count: 30, times: format({ month: "short", day: "numeric" }) },
};
type Range = keyof typeof RANGES;

/** The buckets end with the one that holds now, and are aligned to local time. */
function pathOf(range: Range): string {
  const { step, count } = RANGES[range];
  const offset = new Date().getTimezoneOffset() * 60_000;
  const to = (Math.floor((Date.now() - offset) / step) + 1) * step + offset;
  return `/api/activity?from=${to - count * step}&to=${to}&step=${step}`;
}

/** The smallest round number that is at least `value`, and whose half is whole. */
function ceiling(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(1, value)));
  return ([2, 4, 6, 8].find((it) => it * unit >= value) ?? 10) * unit;
}

function Bars({ buckets, range }: { buckets: Bucket[]; range: Range }): JSX.Element {
  const [pointed, setPointed] = useState<number | null>(null);
  const { times } = RANGES[range];
  const top = ceiling(Math.max(...buckets.flatMap((it) => [it.runs, it.denials])));
  const one = buckets.find((it) => it.at === pointed);
  const sum = (name: "runs" | "denials", of = buckets): number =>
    of.reduce((total, it) => total + it[name], 0);
  const height = (value: number): CSSProperties => ({
    height: value > 0 ? `max(2px, ${(100 * value) / top}%)` : 0,
  });
  const summary = `${counted(sum("runs"), "run")} and ${counted(sum("denials"), "denial")} in ${range}`;
  return (
    <div class="chart padded">
      <div class="legend">
        {(["runs", "denials"] as const).map((name) => (
          <p class={name}>
            <span class="figure">{amount(sum(name, one && [one]))}</span>{" "}
            {sum(name, one && [one]) === 1 ? name.slice(0, -1) : name}
          </p>
        ))}
        <p class="muted">{one ? `from ${times.format(one.at)}` : "in all projects"}</p>
      </div>
      <div class="scale" aria-hidden="true">
        {[top, top / 2, 0].map((value) => (
          <span>{amount(value)}</span>
        ))}
      </div>
      <div class="bars" role="img" aria-label={summary} onPointerLeave={() => setPointed(null)}>
        {buckets.map(({ at, runs, denials }) => (
          <div key={at} onPointerEnter={() => setPointed(at)}>
            <i class="runs" style={height(runs)} />
            <i class="denials" style={height(denials)} />
          </div>
        ))}
      </div>
      <div class="times" aria-hidden="true">
        {buckets
          .filter((_, at) => at % (buckets.length / 6) === 0)
          .map(({ at }) => (
            <span>{times.format(at)}</span>
          ))}
      </div>
    </div>
  );
}

export function Chart(): JSX.Element {
  const [range, setRange] = useState<Range>("24 hours");
  const loaded = useResource<{ buckets: Bucket[] }>(pathOf(range));
  const refreshSoon = useThrottled(loaded.resource.refresh, 1000);
  useEvent("run", refreshSoon);
  useEvent("denial", refreshSoon);
  useInterval(refreshSoon, 60_000);
  const options = (Object.keys(RANGES) as Range[]).map((value) => ({ value, label: value }));
  return (
    <Card
      title="Over time"
      actions={<Choice label="Range" value={range} options={options} onChange={setRange} />}
    >
      <div class="chart-space">
        <Await what="the chart" from={loaded}>
          {({ buckets }) => <Bars buckets={buckets} range={range} />}
        </Await>
      </div>
    </Card>
  );
}
