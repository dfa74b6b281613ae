import fc from "fast-check";
import { expect, it } from "vitest";
import { startApp } from "../support/app.ts";
import { anyBytes, mutated } from "../support/fuzz.ts";
import { event } from "../support/service.ts";

const full = event("c", "Grüße", {
  messageId: 7,
  target: "instance:a",
  occurredAt: "2026-12-25T10:00:00.1+01:00",
  topic: "t",
});
const line = JSON.stringify(full);
const anyField = fc.tuple(fc.constantFrom(...Object.keys(full), "agentId", "tags", "since", "prompt"), fc.jsonValue());
const bodies = {
  "/messages": [line, `[${line},${line}]`, `${line}\n${line}`, Buffer.from(`\uFEFF${line}`, "utf16le")],
  "/associations": ['{"agentId":"a","channelIds":["c","d"],"tags":["*"]}'],
  "/channel-context/a/briefing": ['{"since":1,"epoch":null,"prompt":"Grüße","maxChars":600,"recap":true}'],
};

it.each(Object.entries(bodies))("answers any bytes on %s with a result or a 4xx problem", async (path, samples) => {
  const s = await startApp();
  await s.associate("a", ["c"], ["*"]);
  const withField = anyField.map(([key, value]) => JSON.stringify({ ...JSON.parse(String(samples[0])), [key]: value }));
  const type = fc.oneof(
    fc.constant("application/json"),
    mutated("text/plain; charset=utf-16", "a/b; charset=latin1").map(String),
  );
  const statuses = new Set<number>();
  await fc.assert(
    fc.asyncProperty(
      fc.oneof(anyBytes, withField, mutated(...samples), mutated(...samples)),
      type,
      async (body, contentType) => {
        const { status, json } = await s.call("POST", path, body, { "content-type": contentType });
        statuses.add(status);
        expect(status === 200 || (status >= 400 && status < 500 && typeof json.code === "string")).toBe(true);
      },
    ),
    { seed: 5, numRuns: 1500 },
  );
  expect([...statuses]).toEqual(expect.arrayContaining([200, 400]));
  expect((await s.read("a")).agentHasAssociation).toBe(true);
});
