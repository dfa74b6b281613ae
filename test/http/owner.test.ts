import { describe, expect, it, onTestFinished, vi } from "vitest";
import { ChannelClient } from "../../src/client/index.ts";
import { FOREVER } from "../../src/protocol/limits.ts";
import { times } from "../store/handle.ts";
import { contents, startApp } from "../support/app.ts";
import { event } from "../support/service.ts";

const tokens = [
  ...["admin", "reader", "provisioner"].map((role) => ({ token: role, role, tenant: "default" })),
  { token: "stranger", role: "admin", tenant: "other" },
];
const HOUR = 3_600_000;
const DANA = { senderId: "dana", actorType: "HUMAN" };
const ask = (content: string, target?: string, rest = {}) =>
  event("team", content, { senderId: "lead", messageType: "COMMAND", target, correlationId: content, ...rest });

async function start(options = {}) {
  const app = await startApp({ tokens, ttlMs: 30 * 24 * HOUR, ...options });
  const clients = Object.fromEntries(
    tokens.map(({ token }) => [token, new ChannelClient({ baseUrl: app.url, token })]),
  );
  for (const agentId of ["lead", "tester"]) await clients.admin.associate(agentId, ["team"], { tags: ["can:post"] });
  return { ...app, ...clients };
}

function pass(ms: number) {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + ms });
  onTestFinished(() => void vi.useRealTimers());
}

it("is for an admin alone, and within its tenant", async () => {
  const { admin, reader, provisioner, stranger } = await start();
  await admin.send(ask("Secret", "tester", { pinnedUntil: new Date(Date.now() + HOUR).toISOString() }));
  for (const client of [reader, provisioner]) {
    for (const call of [client.status(), client.channelMessages("team"), client.unpin(1), client.erase(1)].map((each) =>
      each.catch((error) => error),
    )) {
      expect(await call).toMatchObject({ code: "wrong_role" });
    }
  }
  expect(JSON.stringify([await stranger.status(), await stranger.channelMessages("team")])).not.toMatch(
    /Secret|tester/,
  );
  await expect(stranger.erase(1)).rejects.toMatchObject({ code: "not_found" });
  await expect(stranger.unpin(1)).rejects.toMatchObject({ code: "not_found" });
  expect((await admin.status()).pins).toHaveLength(1);
});

it("lets no foreign page erase a message, where there are no tokens", async () => {
  const { call, send } = await startApp();
  await send(event("team", "Hello"));
  expect((await call("DELETE", "/messages/1", undefined, { origin: "https://elsewhere.example" })).json).toMatchObject({
    code: "foreign_origin",
  });
  expect(contents((await call("GET", "/channels/team/messages")).json)).toEqual(["Hello"]);
});

describe("the status", () => {
  it("covers many full channels in steps, and reads no other channel for one", async () => {
    const { admin, store, send } = await start({ channelCapacity: 1000 });
    for (const channelId of ["a", "b", "c", "d", "e"]) {
      const requests = times(1000, (i) => ask(`${channelId} ${i}`, "tester", { channelId }));
      await send(requests, { authorization: "Bearer admin" });
    }
    await admin.send(event("e", "Done.", { messageType: "DONE", correlationId: "a 0" }));
    const state = await store.tenant("default").rounds.read((state) => state);
    const parsed = vi.spyOn(state, "parseUncached");
    expect((await admin.status({ channelId: "a" })).totals.requests).toBe(999);
    expect(parsed.mock.calls.length).toBeLessThan(1010);
    const { totals, requests } = await admin.status();
    expect([totals.requests, requests[0].message.content]).toEqual([4998, "a 1"]);
  });

  it("follows a request from open to seen to overdue, and drops it once it is closed", async () => {
    const { admin } = await start();
    const states = async () => (await admin.status()).requests.map(({ state, seenBy }) => [state, ...seenBy]);
    await admin.send(ask("Run the suite.", "tester"));
    expect(await states()).toEqual([["open"]]);
    await admin.confirm("tester", (await admin.turn("tester", { session: "main" })).turnId);
    expect(await states()).toEqual([["seen", "tester"]]);
    pass(HOUR);
    expect(await states()).toEqual([["overdue", "tester"]]);
    await admin.post("tester", { content: "Green.", messageType: "DONE", replyTo: 1 });
    expect(await states()).toEqual([]);
  });

  it("puts what waits for a person first and what is a week old last, and takes no agent for a person", async () => {
    const { admin } = await start();
    await admin.send(ask("Stale", "tester"));
    pass(8 * 24 * HOUR);
    await admin.send([
      event("team", "Hello", DANA),
      event("team", "Hi", { senderId: "tester", actorType: "HUMAN" }),
      ask("For an agent", "tester"),
      ask("For a person", "dana"),
    ]);
    expect((await admin.status()).requests.map(({ message, isForPerson }) => [message.content, isForPerson])).toEqual([
      ["For a person", true],
      ["For an agent", false],
      ["Stale", false],
    ]);
  });

  it("lists the last active first, counts beyond its limit, and can keep to one channel", async () => {
    const { admin } = await start();
    await admin.associate("cook", ["kitchen"]);
    await admin.send([event("kitchen", "Soup"), event("unread", "Anyone?")]);
    pass(1000);
    await admin.send([ask("One"), event("team", "🛒".repeat(400), { ...DANA, pinnedUntil: FOREVER })]);
    await admin.turn("tester", { session: "main" });
    expect(await admin.status({ limit: 1 })).toMatchObject({
      teams: [{ channelId: "team", agentIds: ["tester", "lead"], unanswered: 1, pins: 1, newest: { windowSeq: 4 } }],
      agents: [{ agentId: "tester", lastActiveAt: expect.any(String) }],
      pins: [{ content: `${"🛒".repeat(250)}…`, pinnedUntil: FOREVER }],
      totals: { teams: 2, agents: 3, requests: 1, pins: 1 },
    });
    expect(await admin.status({ channelId: "kitchen" })).toMatchObject({
      agents: [{ agentId: "cook", lastActiveAt: null, tags: [] }],
      senders: [{ senderId: "finance-agent", isPerson: false }],
      totals: { teams: 1, agents: 1, requests: 0, pins: 0 },
    });
  });
});

describe("a channel's messages", () => {
  it("are paged in both directions, targeted ones too", async () => {
    const { admin } = await start();
    for (const content of "abcde") await admin.send([event("team", content, { target: "lead" }), event("other", "x")]);
    async function page(query: object) {
      const { previous, next, ...rest } = await admin.channelMessages("team", { limit: 2, ...query });
      return [previous, contents(rest).join(""), next];
    }
    expect(await page({})).toEqual([null, "ab", 3]);
    expect(await page({ after: 3 })).toEqual([5, "cd", 7]);
    expect(await page({ newest: true })).toEqual([7, "de", null]);
    expect(await page({ before: 7 })).toEqual([3, "bc", 5]);
    expect(await page({ after: 9 })).toEqual([10, "", null]);
    expect(await page({ before: 1 })).toEqual([null, "", 0]);
  });

  it("bring the request that a reply on the page belongs to", async () => {
    const { admin } = await start();
    await admin.send([ask("Run the suite.", "tester", { correlationId: null }), ask("Another")]);
    await admin.post("tester", { content: "Started.", messageType: "STATUS", replyTo: 1 });
    await admin.post("tester", { content: "Green.", messageType: "DONE", replyTo: 1 });
    expect((await admin.channelMessages("team", { after: 2, limit: 1 })).requests).toMatchObject([
      { message: { windowSeq: 1 }, state: "closed", replies: [3, 4], closedBy: { content: "Green." } },
    ]);
  });

  it("show a request as closed by an answer on another channel", async () => {
    const { admin } = await start();
    await admin.send([ask("Run"), event("other", "Done.", { messageType: "DONE", correlationId: "Run" })]);
    expect((await admin.channelMessages("team")).requests).toMatchObject([{ state: "closed" }]);
    expect((await admin.status({ channelId: "team" })).requests).toEqual([]);
  });

  it("are waited for, until one comes on that channel", async () => {
    const { admin, metric } = await start();
    const following = admin.channelMessages("team", { waitMs: 50_000 });
    await expect.poll(() => metric("ccw_waiting_readers")).toBe(1);
    await admin.send(event("other", "Elsewhere"));
    await admin.send(event("team", "Here", { target: "lead" }));
    expect(contents(await following)).toEqual(["Here"]);
  });
});

it("lifts a pin and keeps its message, and erases a message once", async () => {
  const { admin } = await start();
  await admin.send([
    event("team", "Use pnpm.", { ...DANA, pinnedUntil: FOREVER }),
    event("team", "The key is tangerine."),
  ]);
  await admin.unpin(1);
  await admin.unpin(1);
  await admin.erase(2);
  await expect(admin.erase(2)).rejects.toMatchObject({ code: "not_found" });
  expect(contents(await admin.channelMessages("team"))).toEqual(["Use pnpm."]);
  expect((await admin.status()).pins).toEqual([]);
});

it.each([
  ["windowSeq", "DELETE", "/messages/0"],
  ["windowSeq", "DELETE", "/messages/first/pin"],
  ["channelId", "DELETE", "/messages/1?channelId=team"],
  ["channelId", "GET", "/status?channelId="],
  ["before", "GET", "/channels/team/messages?after=1&before=5"],
  ["newest", "GET", "/channels/team/messages?after=0&newest=true"],
])("names %s as the fault of %s %s", async (field, method, path) => {
  const { call } = await startApp();
  expect(await call(method, path)).toMatchObject({ status: 400, json: { field } });
});
