import { readFile } from "node:fs/promises";
import { type Static, Type } from "@sinclair/typebox";
import { Value } from "@sinclair/typebox/value";
import { LIMITS } from "../../src/protocol/limits.ts";
import type { Trial } from "./measure.ts";

const Place = Type.Integer({ minimum: 0 });

/** docs/recall.md explains the fields. */
const Sample = Type.Object({
  maxChars: Type.Integer({ minimum: LIMITS.briefingChars.min }),
  logs: Type.Array(Type.Array(Type.Tuple([Type.String(), Type.String()]))),
  cases: Type.Array(
    Type.Object({
      log: Place,
      from: Place,
      to: Place,
      prompt: Type.String(),
      needed: Type.Array(Place, { minItems: 1 }),
      spans: Type.Optional(Type.Array(Type.String(), { minItems: 1 })),
      since: Type.Optional(Place),
      reader: Type.Optional(Type.String()),
    }),
    { minItems: 1 },
  ),
});

export type Case = Static<typeof Sample>["cases"][number];

export async function readSample(path: string): Promise<Trial> {
  const sample: unknown = JSON.parse(new TextDecoder().decode(await readFile(path)));
  if (!Value.Check(Sample, sample)) {
    const fault = Value.Errors(Sample, sample).First();
    throw new Error(`${fault?.path}: ${fault?.message}`);
  }
  const outside = sample.cases.findIndex(
    ({ log, from, to, needed }) => to > (sample.logs[log]?.length ?? 0) || needed.some((at) => at < from || at >= to),
  );
  if (outside >= 0)
    throw new Error(`/cases/${outside}: its window is outside its log, or a needed message outside its window`);
  const draftOf = ([senderId, content]: [string, string]) => ({ senderId, content, channelName: "team/work" });
  return { ...sample, logs: sample.logs.map((log) => log.map(draftOf)) };
}
