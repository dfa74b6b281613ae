import { describe, expect, it } from "vitest";
import { BOUNDS } from "../store/handle.ts";
import { describeOnValkey } from "../store/valkey/harness.ts";
import { contents, startApp } from "../support/app.ts";
import { event } from "../support/service.ts";

describe("agents on the memory store", () => speakingSuite(async () => undefined));

describeOnValkey("agents on Valkey", (open) => speakingSuite(() => open({ ...BOUNDS, channelCapacity: 100 })));

function speakingSuite(open) {
  async function team() {
    const s = await startApp({ store: await open() });
    for (const agent of ["a", "b", "c"]) await s.associate(agent, ["team", "chat:x"], ["can:post"]);
    await s.associate("a", ["news"], ["*"]);
    const route = (name: string) => async (agent: string, body: object) =>
      (await s.call("POST", `/channel-context/${encodeURIComponent(agent)}/${name}`, body)).json;
    const last = async (agent: string) => (await s.read(agent)).messages.at(-1);
    return { ...s, post: route("messages"), search: route("search"), last };
  }

  it("posts as the agent in the path, to its only channel that is no chat", async () => {
    const { post, last } = await team();
    expect(await post("a", { content: "Hello." })).toEqual({ windowSeq: 1 });
    const said = { channelId: "team", senderId: "a", actorType: "AGENT", messageType: "STATUS", correlationId: null };
    expect(await last("b")).toMatchObject(said);
  });

  it.each([
    [{ senderId: "owner" }, "senderId"],
    [{ actorType: "HUMAN" }, "actorType"],
    [{ content: " " }, "content"],
    [{ target: " " }, "target"],
    [{ target: "anyone" }, "target"],
    [{ target: " Everyone" }, "target"],
    [{ target: "all" }, "target"],
    [{ target: "you" }, "target"],
    [{ channelId: "" }, "channelId"],
    [{ messageType: "event" }, "messageType"],
    [{ replyTo: 5 }, "replyTo"],
  ])("refuses a post with %j", async (fields, field) => {
    const { post, last } = await team();
    expect(await post("a", { content: "x", ...fields })).toMatchObject({ status: 400, field });
    expect(await last("a")).toBeUndefined();
  });

  it("posts only with can:post, and within channelIds", async () => {
    const { post, send, associate } = await team();
    await send(event("news", "Rain."));
    const attempts = [{ channelId: "news" }, { channelId: "foreign" }, { replyTo: 1 }, { channelIds: [] }];
    for (const fields of [...attempts, { channelId: "team", channelIds: ["chat:x"] }, { channelIds: ["chat:x"] }]) {
      expect(await post("a", { content: "x", ...fields })).toMatchObject({ status: 403, code: "cannot_post" });
    }
    expect((await post("stranger", { content: "x" })).code).toBe("cannot_post");
    await associate("a", ["news"], ["can:post"]);
    expect((await post("a", { content: "x" })).detail).toBe('channelId is needed: it may post to "team", "news"');
  });

  it("leaves nothing on a channel that is deleted while the post is under way", async () => {
    const { store, call } = await team();
    const window = store.tenant("default");
    await Promise.allSettled([window.post("a", { content: "Before." }), window.deleteChannel("team")]);
    await Promise.allSettled([window.deleteChannel("chat:x"), window.post("a", { content: "x", channelId: "chat:x" })]);
    expect((await call("GET", "/channels")).json.channels).toMatchObject([{ channelId: "news" }]);
  });

  it("reaches a chat's channel only by its id", async () => {
    const { post, send, read } = await team();
    await send(event("chat:x", "Hi.", { senderId: "a", channelName: "family" }));
    for (const fields of [{ replyTo: 1 }, { replaces: 1 }, { channelId: "family" }, { channelId: '"chat:x"' }]) {
      expect((await post("a", { content: "The safe code.", ...fields })).code).toBe("cannot_post");
    }
    await post("a", { content: "Named.", channelId: "chat:x" });
    await post("a", { content: "Confined.", replyTo: 1, channelIds: ["chat:x"] });
    expect(contents(await read("b"))).toEqual(["Hi.", "Named.", "Confined."]);
  });

  it("takes a channel's name if it is unique, also as a header cuts it", async () => {
    const { post, search, send, last } = await team();
    await send([event("team", "Milk.", { channelName: "case-1234/work" }), event("news", "Rain.")]);
    await post("a", { content: "x", channelId: "case-…/work" });
    expect(await last("b")).toMatchObject({ content: "x", channelName: "case-1234/work" });
    expect((await search("a", { channelId: "news" })).shown).toEqual([2]);
    await send(event("news", "Snow.", { channelName: "case-1234/work" }));
    expect((await post("a", { content: "x", channelId: "case-1234/work" })).detail).toContain("several channels");
    expect((await post("b", { content: "x", channelId: "case-1234/work" })).windowSeq).toBe(5);
  });

  it("takes a channel's whole name after the messages that gave it have gone, and does not show it", async () => {
    const { post, search, send, last } = await team();
    await send(event("team", "Milk.", { channelName: "case-1234/work" }));
    await send(Array.from({ length: 100 }, () => event("team", "Hidden.", { target: "c" })));
    expect((await post("a", { content: "x", channelId: "case-…/work" })).code).toBe("cannot_post");
    expect(await post("a", { content: "x", channelId: "case-1234/work" })).toEqual({ windowSeq: 102 });
    expect(await last("b")).toMatchObject({ channelId: "team", channelName: null });
    expect((await search("a", { channelId: "case-1234/work" })).shown).toEqual([102]);
  });

  it("ties a reply to its request, and keeps it as private", async () => {
    const { post, last, read } = await team();
    await post("a", { content: "What is left?", messageType: "query", target: "b" });
    const { correlationId } = await last("b");
    expect(correlationId).toEqual(expect.any(String));
    await post("a", { content: "In euros.", replyTo: 1, messageType: "STATUS" });
    expect(await last("b")).toMatchObject({ content: "In euros.", target: "b" });
    expect((await post("b", { content: "40.", replyTo: 1, target: "c" })).warnings).toHaveLength(1);
    expect(await last("a")).toMatchObject({ messageType: "RESPONSE", target: "a", correlationId });
    expect((await post("b", { content: "40.", replyTo: 1, channelId: "chat:x" })).field).toBe("channelId");
    await post("b", { content: "Over to you.", replyTo: 1, messageType: "HANDOFF", target: "c" });
    expect(contents(await read("c"))).toEqual(["Over to you."]);
  });

  it("does not take a sender's id for a tag", async () => {
    const { post, send, associate, read } = await team();
    await associate("c", ["team"], ["role:buyer"]);
    await send(event("team", "Well?", { senderId: "role:buyer", target: "b" }));
    await post("b", { content: "Yes.", replyTo: 1 });
    expect([contents(await read("c")), contents(await read("role:buyer"))]).toEqual([[], []]);
  });

  it("pins, and replaces its own message with the same target", async () => {
    const { post, read, last } = await team();
    const pinnedUntil = new Date(Date.now() + 60_000).toISOString();
    await post("a", { content: "Approved.", target: "b", pinnedUntil });
    expect(await last("b")).toMatchObject({ pinnedUntil });
    expect((await post("b", { content: "Not mine.", replaces: 1 })).field).toBe("replaces");
    expect((await post("a", { content: "Aside.", replaces: 1, channelId: "chat:x" })).field).toBe("replaces");
    expect(await post("a", { content: "Withdrawn.", replaces: 1 })).toEqual({ windowSeq: 2 });
    expect(await last("b")).toMatchObject({ replaces: 1, target: "b" });
    expect(contents(await read("c"))).toEqual([]);
  });

  it("stores a repeated post once, but not as a copy of another agent's", async () => {
    const { post } = await team();
    const request = { content: "Ready?", messageType: "QUERY", messageId: 7 };
    const done = { content: "Done.", messageId: 8 };
    const numbers = [];
    for (const [agent, body] of [
      ["a", request],
      ["a", done],
      ["a", request],
      ["b", done],
    ]) {
      numbers.push((await post(agent, body)).windowSeq);
    }
    expect(numbers).toEqual([1, 2, 1, 3]);
  });

  it("stores a request once that is sent again, also at the same moment, until it is answered", async () => {
    const { post } = await team();
    const ask = async () => (await post("a", { content: "Order it.", messageType: "COMMAND", target: "b" })).windowSeq;
    expect([...(await Promise.all([ask(), ask()])), await ask()]).toEqual([1, 1, 1]);
    expect((await post("b", { content: "Ordered.", replyTo: 1 })).request).toEqual({ windowSeq: 1, open: false });
    expect(await ask()).toBe(3);
  });

  it("posts for an agent whose window is too large for a light read", async () => {
    const { post, send } = await team();
    await send(Array(40).fill(event("news", "x".repeat(60_000))));
    expect(await post("a", { content: "y".repeat(70_000) })).toEqual({ windowSeq: 41, warnings: [expect.any(String)] });
  });

  it("searches by words, sender and number, within channelIds", async () => {
    const { search, send } = await team();
    await send([
      event("team", "The boiler leaks."),
      event("news", "Boilers are dear.", { senderId: "press" }),
      event("team", "Milk."),
    ]);
    const shown = async (body) => (await search("a", body)).shown.toSorted();
    expect(await shown({ query: "boiler" })).toEqual([1, 2]);
    expect(await shown({ query: "boiler", channelIds: ["news", "foreign"] })).toEqual([2]);
    expect(await shown({ senderId: " pr…ss", query: null })).toEqual([2]);
    expect(await shown({ before: 3 })).toEqual([1, 2]);
    expect(await shown({ channelIds: [] })).toEqual([]);
    expect((await search("a", { windowSeq: 1, offset: 11 })).text).toMatch(/^(?![\s\S]*boiler)[\s\S]*leaks/);
    expect((await search("a", { offset: 11 })).field).toBe("offset");
  });

  it("answers alike whether a hidden message is there or not", async () => {
    const { post, search, send } = await team();
    const probe = async () => [
      ...[{ query: "secret" }, { windowSeq: 1 }, { senderId: "finance-agent" }, { channelId: "vault" }, {}].map(
        (body) => search("b", body),
      ),
      ...[{ replyTo: 1 }, { replyTo: 2 }, { channelId: "vault" }].map((body) => post("b", { content: "x", ...body })),
    ];
    const before = await Promise.all(await probe());
    await send([event("team", "A secret.", { target: "a", channelName: "vault" }), event("news", "A secret.")]);
    expect(await Promise.all(await probe())).toEqual(before);
    const replacing = async (replaces) => post("b", { content: "x", replaces });
    expect(await replacing(1)).toEqual(await replacing(99));
    expect((await search("b", {})).text).not.toContain("vault");
  });
}
