import assert from "node:assert/strict";
import { printTable, whole } from "../table.ts";
import { alternate, ratio, spread } from "./compare.ts";
import { metricOf, residentMiB, startOurs, startWithModel } from "./machine.ts";
import { postRates, range } from "./traffic.ts";

const FLOOD_SECONDS = 10;

export async function backlog(): Promise<void> {
  // A small window is soon full, so that only the model could still grow.
  const env = { CCW_MAX_BYTES: "4MiB" };
  const services = { off: await startOurs(env), on: await startWithModel(env) };
  async function rateOf(side: keyof typeof services): Promise<number> {
    // The model must not work during the other side's round.
    services.on.child.kill(side === "on" ? "SIGCONT" : "SIGSTOP");
    const [rate = 0] = await postRates([services[side]]);
    return rate;
  }
  const modelMiB = (which: "now" | "peak" = "now") =>
    whole(residentMiB(services.on)[which] - residentMiB(services.off)[which]);

  const memory = [
    ["The peak while it loads", modelMiB("peak")],
    ["Once it is ready", modelMiB()],
  ];
  const rates = await alternate(["off", "on"], rateOf);
  for (const flood of range(3, 1)) {
    for (const _ of range(FLOOD_SECONDS)) await rateOf("on");
    memory.push([`After ${flood * FLOOD_SECONDS} more seconds of posts`, modelMiB()]);
  }
  assert.ok((await metricOf(services.on, "ccw_messages_unembedded")) > 0, "the model had no backlog");

  printTable(
    "Single posts on a data folder",
    ["The model", "Posts a second", "× without it"],
    [
      ["Off", spread(rates.off), ""],
      ["Works off a backlog", spread(rates.on), ratio(rates.on, rates.off)],
    ],
  );
  printTable("Resident memory beyond that of a service without the model", ["When", "MiB"], memory);
}
