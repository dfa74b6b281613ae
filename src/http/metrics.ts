import { Counter, collectDefaultMetrics, Gauge, Registry } from "prom-client";
import { PROBLEM_STATUS, type ProblemCode } from "../protocol/problem.ts";
import type { LossCause, Usage, WindowRead } from "../window/store.ts";
import { latencyHistogram, RouteLatency } from "./latency.ts";

/** No label ever holds an id: ids are private, and have no bound. */
export class Metrics {
  readonly #registry = new Registry();
  readonly #messages = this.#tally("ccw_messages_total", "Messages posted", "outcome", [
    "accepted",
    "duplicate",
    "ignored",
  ]);
  readonly #evictions = this.#tally("ccw_evictions_total", "Messages pushed out", "cause", ["capacity", "bytes"]);
  readonly #reads = this.#tally("ccw_reads_total", "Windows and briefings served", "result", [
    "messages",
    "idle",
    "loss",
    "reset",
    "unassociated",
  ]);
  readonly #refusals = this.#tally(
    "ccw_refusals_total",
    "Requests refused",
    "code",
    Object.keys(PROBLEM_STATUS) as ProblemCode[],
  );
  readonly #expiries = new Counter({
    name: "ccw_expiries_total",
    help: "Messages expired",
    registers: [this.#registry],
  });
  readonly #storeUp = this.#gauge("ccw_store_up", "1 if the store answered this scrape");
  readonly #bytes = this.#gauge("ccw_bytes_held", "Bytes counted against the bound, over all tenants");
  readonly #agents = this.#gauge("ccw_agents", "Associated agents, over all tenants");
  readonly #channels = this.#gauge("ccw_channels", "Channels with messages or agents, over all tenants");
  readonly #waiting = this.#gauge("ccw_waiting_readers", "Reads that this process is holding");
  readonly #latencies = new Map<string, RouteLatency>();

  constructor() {
    this.#registry.registerMetric(latencyHistogram(this.#latencies));
  }

  get contentType(): string {
    return this.#registry.contentType;
  }

  /** Adds Node's own figures: memory, CPU, collections and event-loop lag. */
  includeProcess(): this {
    collectDefaultMetrics({ register: this.#registry });
    return this;
  }

  countMessages(accepted: number, duplicates: number, ignored: number): void {
    this.#messages.accepted += accepted;
    this.#messages.duplicate += duplicates;
    this.#messages.ignored += ignored;
  }

  countLoss(cause: LossCause, count: number): void {
    if (cause === "expiry") this.#expiries.inc(count);
    else this.#evictions[cause] += count;
  }

  /** Counts a read under the first result that applies to a reader at `since`. */
  countRead(read: WindowRead, since: number, isReset: boolean, hasMessages: boolean): void {
    if (!read.agentHasAssociation) this.#reads.unassociated++;
    else if (isReset) this.#reads.reset++;
    else if (read.lastEvictionWindowSeq > since || read.lastExpiredWindowSeq > since) this.#reads.loss++;
    else if (hasMessages) this.#reads.messages++;
    else this.#reads.idle++;
  }

  countRefusal(code: ProblemCode): void {
    this.#refusals[code]++;
  }

  latencyOf(route: string): RouteLatency {
    const latency = this.#latencies.get(route) ?? new RouteLatency();
    this.#latencies.set(route, latency);
    return latency;
  }

  /** `usages` is undefined while the store is down; its gauges then keep their last values. */
  render(usages: Usage[] | undefined, waitingReaders: number): Promise<string> {
    this.#waiting.set(waitingReaders);
    this.#storeUp.set(usages ? 1 : 0);
    if (usages) {
      const total = (key: keyof Usage) => usages.reduce((sum, usage) => sum + usage[key], 0);
      this.#bytes.set(total("bytes"));
      this.#agents.set(total("agents"));
      this.#channels.set(total("channels"));
    }
    return this.#registry.metrics();
  }

  #gauge(name: string, help: string): Gauge {
    return new Gauge({ name, help, registers: [this.#registry] });
  }

  /** A labelled counter kept as plain numbers until it is scraped, because prom-client hashes labels on every call. */
  #tally<Value extends string>(name: string, help: string, label: string, values: Value[]): Record<Value, number> {
    const counts = Object.fromEntries(values.map((value) => [value, 0])) as Record<Value, number>;
    new Counter({
      name,
      help,
      labelNames: [label],
      registers: [this.#registry],
      collect() {
        this.reset();
        for (const value of values) this.inc({ [label]: value }, counts[value]);
      },
    });
    return counts;
  }
}
