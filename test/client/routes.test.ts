import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { ChannelClient, HttpError } from "../../src/client/index.ts";
import { event } from "../support/service.ts";
import { startHere } from "./service.ts";

const TOKEN = "the-admin-token-of-this-test";
let service: Awaited<ReturnType<typeof startHere>>;
let client: ChannelClient;

beforeAll(async () => {
  service = await startHere({ CCW_ADMIN_TOKEN: TOKEN });
  client = service.client;
});
afterAll(() => service.stop());

const contentsFor = async (agentId: string, options = {}) =>
  (await client.getContext(agentId, options)).messages.map((message) => message.content);
const channelsOf = async (agentId: string) => (await client.getAssociation(agentId))?.channelIds;

describe("reading", () => {
  it("gives back what was sent, after the cursor and within the limit", async () => {
    await client.associate("reader", ["news"]);
    const sent = await client.send([event("news", "one"), event("news", "two"), event("news", "three")]);
    expect(sent).toMatchObject({ accepted: 3, duplicates: 0, ignored: 0 });
    expect(await contentsFor("reader")).toEqual(["one", "two", "three"]);
    expect(await contentsFor("reader", { since: sent.currentWindowSeq - 2 })).toEqual(["two", "three"]);
    expect(await contentsFor("reader", { limit: 1 })).toEqual(["three"]);
    expect(await client.getContext("reader", { since: 1, epoch: "another" })).toMatchObject({ cursorReset: true });
  });

  it("holds a waiting read until a message comes", async () => {
    await client.associate("waiter", ["quiet"]);
    const reading = contentsFor("waiter", { waitMs: 30_000 });
    await client.send(event("quiet", "at last"));
    expect(await reading).toEqual(["at last"]);
  });

  it("carries a briefing's cursor to the next", async () => {
    await client.associate("briefed", ["budget"]);
    const { currentWindowSeq } = await client.send(event("budget", "No money is left."));
    const first = await client.briefing("briefed", { prompt: "Buy milk", maxChars: 1000 });
    expect(first).toMatchObject({ text: expect.stringContaining("> No money is left."), shown: [currentWindowSeq] });
    expect(await client.briefing("briefed", { ...first, recap: false })).toMatchObject({ shown: [] });
  });

  it("passes on the warnings of a post", async () => {
    const { warnings } = await client.send(event("dated", "x", { occurredAt: "teatime" }));
    expect(warnings).toEqual([expect.stringContaining("occurredAt")]);
  });
});

describe("turns", () => {
  it("keep a message new until one is confirmed, and are paged in the history", async () => {
    await client.associate("taker", ["plans"]);
    const { currentWindowSeq } = await client.send(event("plans", "No fish."));
    const take = () => client.turn("taker", { session: "main", recap: false, timeoutMs: 20_000 });
    const [lost, told] = [await take(), await take()];
    expect([lost.shown, told.shown]).toEqual([[currentWindowSeq], [currentWindowSeq]]);
    await client.confirm("taker", told.turnId);
    const first = await client.history("taker", { session: "main", limit: 1 });
    expect(first.turns).toMatchObject([{ ...told, confirmed: true }]);
    expect((await client.history("taker", { before: first.next })).turns).toMatchObject([
      { ...lost, confirmed: false },
    ]);
    expect((await take()).shown).toEqual([]);
  });

  it("need no check before confirming for an unassociated agent, but an unknown one is refused", async () => {
    const { turnId } = await client.turn("nobody", { session: "main" });
    await expect(client.confirm("nobody", turnId)).resolves.toBeUndefined();
    await expect(client.confirm("nobody", "made/up")).rejects.toMatchObject({ status: 404 });
  });

  it("name a misspelt option, which might have confined them", async () => {
    const options = { session: "main", channelIDs: [] };
    await expect(client.turn("nobody", options)).rejects.toMatchObject({ problem: { field: "channelIDs" } });
  });
});

describe("speaking", () => {
  it("posts as the agent, and finds the post", async () => {
    await client.associate("speaker", ["talk"], { tags: ["can:post"] });
    const { windowSeq } = await client.post("speaker", { content: "The boiler leaks." });
    expect(await client.search("speaker", { query: "boiler" })).toMatchObject({ shown: [windowSeq] });
  });
});

describe("provisioning", () => {
  it("merges associations, with tags on their own channels", async () => {
    await client.associate("auditor", ["a"]);
    const merged = await client.associate("auditor", ["b"], { tags: ["role:auditor"] });
    expect(merged).toMatchObject({ channelIds: ["a", "b"], tagsByChannel: { b: ["role:auditor"] } });
    expect(await client.getAssociation("auditor")).toEqual(merged);
  });

  it("removes the listed channels, none for an empty list, and all where the list is left out", async () => {
    await client.associate("leaver", ["a", "b", "c"]);
    await client.dissociate("leaver", ["b"]);
    await client.dissociate("leaver", []);
    expect(await channelsOf("leaver")).toEqual(["a", "c"]);
    await client.dissociate("leaver");
    expect(await client.getAssociation("leaver")).toBeNull();
  });

  it.each(["ab", "", null])("removes nothing when an untyped caller gives %j as the list", async (list) => {
    await client.associate("untyped", ["a", "b"]);
    await expect(client.dissociate("untyped", list as never)).rejects.toThrow("channelIds must be an array");
    expect(await channelsOf("untyped")).toEqual(["a", "b"]);
  });

  it.each([undefined, null])("removes nothing when the list holds %s", async (hole) => {
    await client.associate("holed", ["a"]);
    await expect(client.dissociate("holed", [hole as never])).rejects.toThrow("channelIds must be an array of strings");
    expect(await channelsOf("holed")).toEqual(["a"]);
  });

  it("removes more channels than one URL can name", async () => {
    const many = Array.from({ length: 300 }, (_, index) => `${"字".repeat(40)}${index}`);
    await client.associate("busy", ["kept", ...many]);
    await client.dissociate("busy", many);
    expect(await channelsOf("busy")).toEqual(["kept"]);
  });

  it("pages through associations and channels", async () => {
    for (const id of ["paged-1", "paged-2"]) await client.associate(id, [id]);
    const first = await client.listAssociations({ search: "paged-", limit: 1 });
    const second = await client.listAssociations({ search: "paged-", after: first.next ?? "" });
    expect([first, second].map((page) => page.associations[0]?.agentId)).toEqual(["paged-1", "paged-2"]);
    expect(second.next).toBeNull();
    const { channels } = await client.listChannels({ search: "paged-2" });
    expect(channels).toMatchObject([{ channelId: "paged-2", messageCount: 0, lastActivity: null, agentCount: 1 }]);
  });

  it.each(["case/7/work", ".", "..", "../healthz", "a?b#c&d=e+f %2F", "経理 🧾", "𠮷".repeat(256)])(
    "reaches every route with the id %s",
    async (id) => {
      await client.associate(id, [id, "other"]);
      await client.send(event(id, "hello"));
      expect(await contentsFor(id)).toEqual(["hello"]);
      expect((await client.briefing(id)).shown).toHaveLength(1);
      await client.confirm(id, (await client.turn(id, { session: id })).turnId);
      expect((await client.history(id, { session: id })).turns).toMatchObject([{ confirmed: true }]);
      await client.deleteChannel(id);
      expect(await channelsOf(id)).toEqual(["other"]);
      await client.associate(id, [id]);
      await client.dissociate(id, [id]);
      expect(await channelsOf(id)).toEqual(["other"]);
    },
  );
});

describe("operations", () => {
  it("reads health, readiness, metrics and the description without a token", async () => {
    const anonymous = new ChannelClient({ baseUrl: service.url });
    await expect(anonymous.health()).resolves.toBeUndefined();
    await expect(anonymous.ready()).resolves.toBeUndefined();
    expect(await anonymous.metrics()).toContain("# TYPE");
    expect(await anonymous.openapi()).toContain("openapi: 3.1");
  });
});

describe("refusals", () => {
  it.each([undefined, "wrong"])("gives 401 for the token %s, also where 404 would mean null", async (token) => {
    const stranger = new ChannelClient({ baseUrl: service.url, token });
    await expect(stranger.getAssociation("nobody")).rejects.toMatchObject({ status: 401, code: "unauthorized" });
  });

  it("accepts a token with the line end of the file that it came from", async () => {
    const reader = new ChannelClient({ baseUrl: `${service.url}/`, token: `${TOKEN}\r\n` });
    expect(await reader.getContext("nobody")).toMatchObject({ agentHasAssociation: false });
  });

  it("names the field and the place in the batch", async () => {
    const error = await client.send([event("c", "x"), event("c", "y", { senderId: " " })]).catch((e) => e);
    expect(error).toBeInstanceOf(HttpError);
    expect(error.problem).toMatchObject({ code: "invalid_field", field: "senderId", index: 1 });
    expect(error.message).toContain("senderId");
  });

  it("names a blank or missing id", async () => {
    await expect(client.getContext("")).rejects.toThrow("agentId");
    await expect(client.dissociate("")).rejects.toThrow("agentId");
    await expect(client.deleteChannel("")).rejects.toThrow("channelId");
    await expect(client.briefing(undefined as never)).rejects.toThrow("agentId must be a string");
  });

  it.each([-1, 1e12])("names a wait of %d ms instead of timing out", async (waitMs) => {
    await expect(client.getContext("nobody", { waitMs })).rejects.toMatchObject({ problem: { field: "waitMs" } });
  });

  it("gives 413 for a body that is too large", async () => {
    await expect(client.send(event("c", "x".repeat(9 * 2 ** 20)))).rejects.toMatchObject({ status: 413 });
  });
});
