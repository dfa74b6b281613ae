import type { Metric } from "prom-client";

const NAME = "ccw_request_duration_seconds";
const HELP = "Time to answer, by route. Reads that asked to wait are left out";
const BOUNDS_MS = [0.5, 1, 2.5, 5, 10, 25, 100, 250, 1000, 5000, Infinity];

export class RouteLatency {
  readonly counts = BOUNDS_MS.map(() => 0);
  totalMs = 0;

  observe(ms: number): void {
    let bucket = 0;
    while (ms > (BOUNDS_MS[bucket] as number)) bucket++;
    (this.counts[bucket] as number)++;
    this.totalMs += ms;
  }
}

/** A histogram for prom-client's registry. Its own validates and hashes the labels of every observation. */
export function latencyHistogram(routes: ReadonlyMap<string, RouteLatency>): Metric {
  const description = { name: NAME, help: HELP, type: "histogram" };
  const get = async () => ({
    ...description,
    values: [...routes].flatMap(([route, latency]) => samplesOf(route, latency)),
  });
  return { ...description, get } as unknown as Metric;
}

function samplesOf(route: string, { counts, totalMs }: RouteLatency): object[] {
  let count = 0;
  const buckets = BOUNDS_MS.map((boundMs, bucket) => {
    count += counts[bucket] ?? 0;
    const le = boundMs === Infinity ? "+Inf" : boundMs / 1000;
    return { metricName: `${NAME}_bucket`, labels: { le, route }, value: count };
  });
  if (count === 0) return [];
  const total = (suffix: string, value: number) => ({ metricName: `${NAME}_${suffix}`, labels: { route }, value });
  return [...buckets, total("sum", totalMs / 1000), total("count", count)];
}
