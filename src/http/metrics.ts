import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { PROBLEM_STATUS, type ProblemCode } from "../protocol/problem.ts";
import type { LossCause } from "../window/options.ts";
import type { Usage } from "../window/state/state.ts";

const PROBLEM_CODES = Object.keys(PROBLEM_STATUS) as ProblemCode[];
const TURN_OUTCOMES = ["given", "confirmed", "unrecorded", "empty"] as const;
const READ_RESULTS = ["unassociated", "reset", "loss", "messages"] as const;

/** No label ever holds an id: ids are private, and have no bound. */
export class Metrics {
  readonly #registry = new Registry();
  readonly #messages = this.#counter("ccw_messages_total", "Messages posted", "outcome", [
    "accepted",
    "duplicate",
    "ignored",
  ]);
  readonly #evictions = this.#counter("ccw_evictions_total", "Messages pushed out", "cause", ["capacity", "bytes"]);
  readonly #reads = this.#counter("ccw_reads_total", "Windows and briefings served", "result", [
    ...READ_RESULTS,
    "idle",
  ]);
  readonly #turns = this.#counter("ccw_turns_total", "Turns. Those given should soon be confirmed", "outcome", [
    ...TURN_OUTCOMES,
  ]);
  readonly #wakes = this.#counter("ccw_wakes_total", "Wakes, and calls that CCW_WAKES left without one", "outcome", [
    "given",
    "withheld",
  ]);
  readonly #refusals = this.#counter("ccw_refusals_total", "Requests refused", "code", PROBLEM_CODES);
  readonly #expiries = new Counter({
    name: "ccw_expiries_total",
    help: "Messages expired",
    registers: [this.#registry],
  });
  readonly #droppedLogLines = new Counter({
    name: "ccw_log_lines_dropped_total",
    help: "Log lines dropped because the output was not read",
    registers: [this.#registry],
  });
  readonly #storeUp = this.#gauge("ccw_store_up", "1 if the store answered this scrape");
  readonly #bytes = this.#gauge("ccw_bytes_held", "Bytes counted against the bound, over all tenants");
  readonly #agents = this.#gauge("ccw_agents", "Associated agents, over all tenants");
  readonly #channels = this.#gauge("ccw_channels", "Channels with messages or agents, over all tenants");
  readonly #waiting = this.#gauge("ccw_waiting_readers", "Reads and wake calls that this process is holding");
  readonly #modelUp = this.#gauge("ccw_model_up", "1 if messages are matched by meaning");
  readonly #unembedded = this.#gauge("ccw_messages_unembedded", "Messages that still wait for the model");
  readonly #latency = new Histogram({
    name: "ccw_request_duration_seconds",
    help: "Time to answer, by route. Reads that asked to wait are left out",
    labelNames: ["route"],
    buckets: [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 5],
    registers: [this.#registry],
  });

  get contentType(): string {
    return this.#registry.contentType;
  }

  /** Adds Node's own figures: memory, CPU, collections and event-loop lag. */
  includeProcess(): this {
    collectDefaultMetrics({ register: this.#registry });
    return this;
  }

  countMessages(accepted: number, duplicates: number, ignored: number): void {
    this.#messages("accepted", accepted);
    this.#messages("duplicate", duplicates);
    this.#messages("ignored", ignored);
  }

  countLoss(cause: LossCause): void {
    if (cause === "expiry") this.#expiries.inc();
    else this.#evictions(cause);
  }

  /** Counts a read under the first result that applies. */
  countRead(applies: Record<(typeof READ_RESULTS)[number], boolean>): void {
    this.#reads(READ_RESULTS.find((result) => applies[result]) ?? "idle");
  }

  countTurn(outcome: (typeof TURN_OUTCOMES)[number]): void {
    this.#turns(outcome);
  }

  countWake(outcome: "given" | "withheld"): void {
    this.#wakes(outcome);
  }

  countRefusal(code: ProblemCode): void {
    this.#refusals(code);
  }

  countDroppedLogLine(): void {
    this.#droppedLogLines.inc();
  }

  observe(route: string, ms: number): void {
    this.#latency.observe({ route }, ms / 1000);
  }

  /** `usage` is undefined while the store is down; its gauges then keep their last values. */
  render({ usage, waiting, isModelUp }: { usage?: Usage; waiting: number; isModelUp: boolean }): Promise<string> {
    this.#waiting.set(waiting);
    this.#modelUp.set(Number(isModelUp));
    this.#storeUp.set(usage ? 1 : 0);
    if (usage) {
      this.#bytes.set(usage.bytes);
      this.#agents.set(usage.agents);
      this.#channels.set(usage.channels);
      this.#unembedded.set(usage.unembedded);
    }
    return this.#registry.metrics();
  }

  #gauge(name: string, help: string): Gauge {
    return new Gauge({ name, help, registers: [this.#registry] });
  }

  /** Gives the function that counts. Each value starts at 0, so that its first rise shows as one. */
  #counter<const Value extends string>(name: string, help: string, label: string, values: readonly Value[]) {
    const counter = new Counter({ name, help, labelNames: [label], registers: [this.#registry] });
    const count = (value: Value, amount = 1) => counter.inc({ [label]: value }, amount);
    for (const value of values) count(value, 0);
    return count;
  }
}
