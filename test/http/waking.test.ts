import { expect, it, vi } from "vitest";
import { newFolder, openFolder } from "../store/folder.ts";
import { BOUNDS, NOON, times } from "../store/handle.ts";
import { startApp } from "../support/app.ts";
import { until } from "../support/processes.ts";
import { event } from "../support/service.ts";

const MINUTE = 60_000;

async function team(options: Parameters<typeof startApp>[0] = {}) {
  const time = { now: NOON };
  const s = await startApp({ clock: () => time.now, ...options });
  for (const agentId of ["lead", "dev"]) await s.associate(agentId, ["team", "other"], ["can:post", `role:${agentId}`]);
  const path = (agentId: string, rest: string) => `/channel-context/${agentId}/${rest}`;
  const wake = (agentId: string, body = {}, headers = {}) =>
    s.call("POST", path(agentId, "wake"), { session: "main", ...body }, headers);
  const waiting = (count: number) => until("the calls", async () => (await s.metric("ccw_waiting_readers")) === count);
  return {
    ...s,
    time,
    wake,
    waiting,
    wokenFor: async (agentId: string, body = {}) => (await wake(agentId, body)).json?.windowSeq,
    post: (agentId: string, body: object) =>
      s.call("POST", path(agentId, "messages"), { channelId: "team", content: "Order the cake.", ...body }),
    ask(body = {}) {
      return this.post("lead", { messageType: "COMMAND", target: "dev", ...body });
    },
    async turn(agentId: string, isConfirmed = true) {
      const { turnId } = (await s.call("POST", path(agentId, "turns"), { session: "any" })).json;
      if (isConfirmed) await s.call("POST", path(agentId, `turns/${turnId}/confirm`));
    },
  };
}

it.each([
  ["a request to it", (s) => s.ask()],
  ["a request to its tag", (s) => s.ask({ target: "role:dev" })],
  [
    "a person's message to it",
    (s) => s.send(event("team", "Hello", { senderId: "ana", actorType: "HUMAN", target: "dev" })),
  ],
])("gives one of two waiting sessions %s", async (_, cause) => {
  const s = await team();
  const calls = ["one", "two"].map((session) => s.wake("dev", { session, waitMs: 60_000 }));
  await s.waiting(2);
  await cause(s);
  expect((await Promise.race(calls)).json).toMatchObject({ windowSeq: 1, channelId: "team" });
  await s.waiting(1);
  await s.call("DELETE", "/associations/dev");
  expect((await Promise.all(calls)).map(({ status }) => status).sort()).toEqual([200, 204]);
});

it("wakes the asker for an answer to all, to a request that it made while it was already waiting", async () => {
  const s = await team();
  const call = s.wake("lead", { waitMs: 60_000 });
  await s.waiting(1);
  await s.ask({ target: undefined });
  await s.post("dev", { messageType: "DONE", replyTo: 1 });
  expect((await call).json.windowSeq).toBe(2);
});

it.each([null, "#1"])(
  "wakes a waiting asker whose request had no thread, for an answer in %s",
  async (correlationId) => {
    const s = await team();
    await s.send(event("team", "Any milk?", { senderId: "lead", messageType: "QUERY" }));
    const call = s.wake("lead", { waitMs: 60_000 });
    await s.waiting(1);
    await s.send(event("team", "Two litres.", { senderId: "dev", messageType: "RESPONSE", correlationId }));
    expect((await call).json.windowSeq).toBe(2);
  },
);

it("does no work for a waiting agent whom a post does not concern", async () => {
  const s = await team();
  await s.associate("docs", ["team"]);
  void s.wake("docs", { waitMs: 60_000 });
  await s.waiting(1);
  await s.turn("docs");
  const claims = vi.spyOn(s.store.tenant("default"), "claimWake");
  await s.ask();
  await s.post("dev", { messageType: "DONE", replyTo: 1 });
  await s.post("dev", {});
  await s.turn("docs");
  expect(claims).not.toHaveBeenCalled();
});

it("takes an agent that Qhorus calls a person for none", async () => {
  const s = await team();
  await s.send(event("team", "Hello", { senderId: "lead", actorType: "HUMAN", target: "dev" }));
  expect((await s.wake("dev")).status).toBe(204);
});

it("gives a wake again after five minutes, three times in all, unless a confirmed turn has shown it", async () => {
  const s = await team();
  await s.ask();
  const given = [];
  for (const minutes of [0, 4, 1, 5, 5]) {
    s.time.now += minutes * MINUTE;
    given.push(await s.wokenFor("dev"));
    await s.turn("dev", false);
  }
  expect(given).toEqual([1, undefined, 1, 1, undefined]);
  await s.ask({ content: "Book the room." });
  await s.turn("dev");
  expect(await s.wokenFor("dev")).toBeUndefined();
});

it("asks the model about the request that woke the agent, and never about one that it may not see", async () => {
  const understand = vi.fn(async () => undefined);
  const s = await team({ model: { understand, state: () => ({ state: "ready" }) } });
  await s.associate("docs", ["team"]);
  await s.ask();
  const prompt = (await s.wake("dev")).json.text;
  for (const agentId of ["dev", "docs"])
    await s.call("POST", `/channel-context/${agentId}/turns`, { session: "main", prompt });
  expect(understand.mock.calls.flat()).toEqual(["Order the cake.", prompt]);
});

it("leaves a reason on a channel that the call leaves out for another call", async () => {
  const s = await team();
  await s.ask();
  expect([await s.wokenFor("dev", { channelIds: ["other"] }), await s.wokenFor("dev")]).toEqual([undefined, 1]);
});

it("withholds wakes past the hour's limit, and counts both kinds", async () => {
  const s = await team({ wakesPerHour: 2 });
  for (const content of times(3, (i) => `Job ${i}.`)) await s.ask({ content });
  expect([await s.wokenFor("dev"), await s.wokenFor("dev"), await s.wokenFor("dev")]).toEqual([1, 2, undefined]);
  const counts = ["given", "withheld"].map((outcome) => s.metric(`ccw_wakes_total{outcome="${outcome}"}`));
  expect(await Promise.all(counts)).toEqual([2, 1]);
  s.time.now += 60 * MINUTE;
  expect(await s.wokenFor("dev")).toBe(1);
});

it("keeps what it has given, what is due and the hour's count through a restart", async () => {
  const path = newFolder();
  const open = async () => team({ store: await openFolder(path, { ...BOUNDS, wakesPerHour: 2, clock: () => NOON }) });
  const before = await open();
  for (const content of times(3, (i) => `Job ${i}.`)) await before.ask({ content });
  await before.wake("dev");
  await before.store.close();
  const s = await open();
  expect([await s.wokenFor("dev"), await s.wokenFor("dev")]).toEqual([2, undefined]);
});

it("ends a call whose token is removed, and keeps the wake for another", async () => {
  const tokens = ["admin", "reader"].map((role) => ({ token: role, role, tenant: "default" }));
  const s = await team({ tokens });
  const as = (token: string) => ({ authorization: `Bearer ${token}` });
  await s.call("POST", "/associations", { agentId: "dev", channelIds: ["team"] }, as("admin"));
  const call = s.wake("dev", { waitMs: 60_000 }, as("reader"));
  await s.waiting(1);
  s.app.gate.replaceTokens(tokens.slice(0, 1));
  await s.send(event("team", "Order the cake.", { messageType: "COMMAND", target: "dev" }), as("admin"));
  expect([(await call).status, (await s.wake("dev", {}, as("admin"))).status]).toEqual([401, 200]);
});

it("holds a call on a real connection, and keeps the wake if its caller has hung up", async () => {
  const s = await team();
  const hangUp = new AbortController();
  const body = JSON.stringify({ session: "main", waitMs: 60_000 });
  fetch(`${s.url}/channel-context/dev/wake`, { method: "POST", body, signal: hangUp.signal }).catch(() => {});
  await s.waiting(1);
  hangUp.abort();
  await s.waiting(0);
  await s.ask();
  expect(await s.wokenFor("dev")).toBe(1);
});
