import fc from "fast-check";
import { expect, it } from "vitest";
import type { WindowBounds } from "../../src/window/options.ts";
import type { OpenStore } from "./handle.ts";
import { type AfterRestart, Run } from "./model-run.ts";
import { AGENTS, bounds, replicaSteps, steps } from "./model-steps.ts";
import { ReplicaRun, type SharedStore } from "./replica-run.ts";

const ENDING = [...AGENTS.map((agentId) => ({ do: "follow", agentId, limit: 1000 })), { do: "list" }];
const COUNTED = ["shown", "covered", "turnShown", "turnOmitted", "turnLost", "pinned", "replacing", "woken"];

/** Runs random steps on the engine and on the plain model. The tally shows that the steps reached each case. */
async function holdsForAll(
  arbitrary: typeof steps,
  numRuns: number,
  counted: string[],
  runOf: (bounds: WindowBounds, tally: Record<string, number>) => Run,
) {
  const tally = Object.fromEntries(counted.map((name) => [name, 0]));
  const property = fc.asyncProperty(bounds, arbitrary, async (bounds, steps) => {
    const run = runOf(bounds, tally);
    await run.start();
    try {
      for (const step of [...steps, ...ENDING]) await run.take(step);
    } finally {
      await run.close();
    }
  });
  await fc.assert(property, { seed: 20_261_225, numRuns, endOnFailure: !process.env.CCW_TEST_SHRINK });
  for (const [name, count] of Object.entries(tally)) expect(count, name).toBeGreaterThan(numRuns / 10);
}

export function modelSuite(open: OpenStore, numRuns: number, afterRestart: AfterRestart) {
  it("agrees with the model, and shows each readable message or gives a notice, and nothing else", () =>
    holdsForAll(steps, numRuns, COUNTED, (bounds, tally) => new Run(open, afterRestart, bounds, tally)));
}

export function replicaSuite(store: SharedStore, numRuns: number) {
  it("does so on replicas that conflict, fall behind and lose answers, over a store that goes back", () =>
    holdsForAll(
      replicaSteps,
      numRuns,
      [...COUNTED, "behind", "reload", "lostAnswers", "wentBack"],
      (bounds, tally) => new ReplicaRun(store, bounds, tally),
    ));
}
