import { describe, expect, it } from "vitest";
import { readBatch } from "../../src/http/body/events.ts";
import { FOREVER, LIMITS } from "../../src/protocol/limits.ts";
import { contents, startApp } from "../support/app.ts";
import { event } from "../support/service.ts";

function read(content: string | null, fields: object) {
  const { messages, warnings } = readBatch(JSON.stringify(event("c", content, fields)));
  return { ...messages[0], warnings };
}

describe("Qhorus's payload", () => {
  it.each([
    ["I will cook.", '{"day":"Friday"}', 'I will cook.\n{"day":"Friday"}'],
    [null, '{"balance":12.5}', '{"balance":12.5}'],
    ["I will cook.", null, "I will cook."],
    ["I will cook.", " ", "I will cook."],
  ])("follows the content %j when it is %j", (content, payload, joined) => {
    expect(read(content, { payload })).toMatchObject({ content: joined, warnings: [] });
  });

  it("shares the content's limit", () => {
    const { content, truncated } = read("Totals", { payload: "7".repeat(LIMITS.contentBytes) });
    expect([content.length, truncated]).toEqual([LIMITS.contentBytes, true]);
  });

  it("costs a warning, and not the message, when it is no string", () => {
    expect(read("x", { payload: { a: 1 } })).toMatchObject({
      content: "x",
      warnings: [expect.stringMatching(/payload/)],
    });
  });

  it.each([0, LIMITS.contentBytes])("is an update when only it changes, after %i bytes of content", async (length) => {
    const s = await startApp();
    await s.associate("a", ["c"]);
    for (const payload of ["1", "1", "2"]) await s.send(event("c", "x".repeat(length), { messageId: 7, payload }));
    expect(contents(await s.read("a"))).toHaveLength(2);
  });
});

describe("a pin with no end", () => {
  it.each(["forever", " Forever", FOREVER])("is a person's rule when written %j", (pinnedUntil) => {
    expect(read("x", { pinnedUntil, actorType: "HUMAN" })).toMatchObject({ pinnedUntil: FOREVER, warnings: [] });
  });

  it.each(["AGENT", "SYSTEM", undefined])("is dropped with a warning for the actor type %s", (actorType) => {
    const warnings = [expect.stringContaining("only a person")];
    expect(read("x", { pinnedUntil: "forever", actorType })).toMatchObject({ pinnedUntil: undefined, warnings });
  });
});

describe("an unknown key", () => {
  it.each([
    ["pinned_until", "pinnedUntil"],
    ["pinUntil", "pinnedUntil"],
    ["repalces", "replaces"],
    ["Payload", "payload"],
  ])("such as %s is named as a misspelling of %s", (typo, key) => {
    expect(read("x", { [typo]: 1 }).warnings).toEqual([expect.stringContaining(`did you mean "${key}"`)]);
  });

  it.each(["tenancyId", "replyTo", "inReplyTo", "pinnedBy", "validUntil"])("such as %s is dropped quietly", (key) => {
    expect(read("x", { [key]: 1 }).warnings).toEqual([]);
  });
});
