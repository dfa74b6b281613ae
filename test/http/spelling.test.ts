import { expect, it } from "vitest";
import { readBatch } from "../../src/http/body/events.ts";
import { event } from "../support/service.ts";

const warningsFor = (fields: object) => readBatch([Buffer.from(JSON.stringify(event("c", "x", fields)))]).warnings;

it.each([
  ["pinnedUtil", "pinnedUntil"],
  ["pinnedUnitl", "pinnedUntil"],
  ["pnined_until", "pinnedUntil"],
  ["repalces", "replaces"],
  ["replacs", "replaces"],
  ["replases", "replaces"],
  ["repllaces", "replaces"],
])("warns that %s should be %s", (typo, key) => {
  expect(warningsFor({ [typo]: 1 })).toEqual([expect.stringContaining(`spell it "${key}"`)]);
});

it("does not warn of other keys that a bus may send", () => {
  const keys = "replyTo inReplyTo replies replyCount replays replicas replacedBy pinnedBy pinnedAt ping validUntil";
  expect(keys.split(" ").flatMap((key) => warningsFor({ [key]: 1 }))).toEqual([]);
});

it("offers only a form of pinnedUntil that it takes", () => {
  expect(warningsFor({ pinnedUntil: "soon" })).toEqual([expect.stringMatching(/expected a time like \S+Z$/)]);
});
