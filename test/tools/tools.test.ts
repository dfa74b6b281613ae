import { describe, expect, it, vi } from "vitest";
import { ConnectionError, HttpError } from "../../src/client/errors.ts";
import { invalidField, Refusal } from "../../src/protocol/problem.ts";
import { channelPost } from "../../src/tools/channel-post.ts";
import { channelRead } from "../../src/tools/channel-read.ts";

const working = () => ({
  search: vi.fn(async (_request) => ({ text: "Found.", shown: [3] })),
  post: vi.fn(async (_request) => ({ windowSeq: 7 })),
});
const failing = (error) => ({ search: () => Promise.reject(error), post: () => Promise.reject(error) });
const refusedWith = (status, code, detail) => new HttpError("http://10.1.1.1", status, { status, code, detail });

describe("arguments", () => {
  it("become the search route's fields", async () => {
    const backend = working();
    const args = { query: "boiler", before: 9, number: 3, offset: 0, from: "finance", channel: "team" };
    expect(await channelRead.run(args, { backend })).toEqual({ text: "Found.", isError: false });
    expect(backend.search.mock.calls).toEqual([
      [{ query: "boiler", before: 9, windowSeq: 3, offset: 0, senderId: "finance", channelId: "team" }],
    ]);
  });

  it("become the post route's fields", async () => {
    const backend = working();
    const args = { content: "No orders.", channel: "team", type: "DONE", to: "b", replyTo: 2, replaces: 1 };
    expect((await channelPost.run({ ...args, pinFor: "7d" }, { backend })).text).toBe("Posted as #7.");
    const [{ pinnedUntil, ...rest }] = backend.post.mock.calls[0];
    expect(rest).toEqual({
      content: "No orders.",
      channelId: "team",
      messageType: "DONE",
      target: "b",
      replyTo: 2,
      replaces: 1,
      cautious: true,
    });
    expect((Date.parse(pinnedUntil) - Date.now()) / 86_400_000).toBeCloseTo(7, 1);
  });

  it("are read as models write them", async () => {
    const backend = working();
    await channelPost.run({ content: "Yes.", channel: "", to: null, type: "done", replyTo: "#12" }, { backend });
    expect(backend.post.mock.calls).toEqual([[{ content: "Yes.", messageType: "DONE", replyTo: 12, cautious: true }]]);
    expect((await channelRead.run(undefined, { backend })).isError).toBe(false);
  });

  it("may hold what a host adds or a proxy fills in", async () => {
    const backend = working();
    const added = { wait_for_previous: true, explanation: "To tell them.", recipient: null };
    await channelPost.run({ content: "x", replyTo: 0, replaces: "0", ...added }, { backend });
    await channelRead.run({ before: 0, number: 0, ...added }, { backend });
    expect(backend.post.mock.calls).toEqual([[{ content: "x", cautious: true }]]);
    expect(backend.search.mock.calls).toEqual([[{}]]);
  });

  it.each([
    [{}, "content must be a string that is not blank"],
    [{ content: " \n" }, "content must be a string that is not blank"],
    [{ text: "Hello" }, "the only arguments are content, channel, type, to, replyTo, pinFor, replaces"],
    [{ content: "x", channelIds: ["chat:a"] }, "the only arguments are"],
    ["Hello", "the only arguments are"],
    [{ content: "x", type: "EVENT" }, "type must be one of STATUS, QUERY"],
    [{ content: "x", replyTo: -1 }, "replyTo must be a whole number from 1, or left out"],
    [{ content: "x", to: ["a", "b"] }, "to must be a string"],
    [{ content: "x", pinFor: "a week" }, "pinFor must be a duration such as"],
    [{ content: "x", recipient: "b" }, "the only arguments are"],
    [{ content: "x", whisper: true }, "the only arguments are"],
    [{ content: "x", pin_for: "7d" }, "the only arguments are"],
    [{ content: "x", pinFor: "forever" }, "only a person can pin for longer"],
    [{ content: "x", pinFor: "91d" }, "at most 90d"],
  ])("%j posts nothing, and says what to change", async (args, advice) => {
    const backend = working();
    expect(await channelPost.run(args, { backend })).toEqual({ text: expect.stringContaining(advice), isError: true });
    expect(backend.post).not.toHaveBeenCalled();
  });
});

it.each([
  [channelPost, /pinFor/],
  [channelRead, /before you act/],
])("a description that OpenClaw cuts to 120 characters keeps what matters (%#)", ({ description }, advice) => {
  const [firstSentence] = description.split(". ");
  expect(firstSentence).toMatch(advice);
  expect(firstSentence.length).toBeLessThan(117);
});

describe("confinement", () => {
  it("holds a chat's calls to its channel", async () => {
    const context = { backend: working(), channelIds: ["chat:a"] };
    await channelRead.run({ channel: "team" }, context);
    await channelPost.run({ content: "x" }, context);
    expect(context.backend.search.mock.calls).toEqual([[{ channelId: "team", channelIds: ["chat:a"] }]]);
    expect(context.backend.post.mock.calls).toEqual([
      [{ content: "x", channelId: "chat:a", channelIds: ["chat:a"], cautious: true }],
    ]);
  });

  it("asks the service nothing where no channel is allowed", async () => {
    const context = { backend: working(), channelIds: [] };
    expect((await channelRead.run({}, context)).isError).toBe(true);
    expect((await channelPost.run({ content: "x" }, context)).isError).toBe(true);
    expect([...context.backend.search.mock.calls, ...context.backend.post.mock.calls]).toEqual([]);
  });

  it.each(["chat:a", " chat:a\n"])("does not post to %j from outside that chat", async (channel) => {
    const backend = working();
    expect((await channelPost.run({ content: "x", channel }, { backend })).text).toContain("from within that chat");
    expect(backend.post).not.toHaveBeenCalled();
  });
});

describe("results", () => {
  it.each([
    [true, /^Posted as #7\. Request #3 is still open.*DONE/],
    [false, /^Posted as #7\. Request #3 is closed\.$/],
  ])("say whether the request is still open (%s)", async (open, text) => {
    const backend = { post: async () => ({ windowSeq: 7, request: { windowSeq: 3, open } }) };
    expect((await channelPost.run({ content: "x", replyTo: 3 }, { backend })).text).toMatch(text);
  });

  it("pass on the service's warnings", async () => {
    const backend = { post: async () => ({ windowSeq: 7, warnings: ["the channel has no room for a pin"] }) };
    expect((await channelPost.run({ content: "x" }, { backend })).text).toMatch(/#7\.\nWarning: .* no room for a pin/);
  });

  it.each([
    [invalidField("channelId", "is needed"), /^Refused: channel is needed\. Change that/],
    [refusedWith(403, "wrong_role", "the token has reader"), /the token has reader\. .* tell the user/],
    [refusedWith(429, "too_busy", "too much waits"), /Wait a moment/],
    [new Refusal("store_unavailable", "no Valkey at 10.1.1.1"), /may not have been posted/],
    [new ConnectionError("cannot reach http://10.1.1.1"), /may not have been posted/],
    [new HttpError("http://10.1.1.1", 502), /may not have been posted/],
  ])("say what to do after %s", async (error, advice) => {
    const { text, isError } = await channelPost.run({ content: "x" }, { backend: failing(error) });
    expect(text).toMatch(advice);
    expect(text).not.toContain("10.1.1.1");
    expect(isError).toBe(true);
  });
});
