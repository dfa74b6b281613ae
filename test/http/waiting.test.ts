import { expect, it } from "vitest";
import { times } from "../store/handle.ts";
import { contents, startApp } from "../support/app.ts";
import { until } from "../support/processes.ts";
import { event } from "../support/service.ts";

/** Starts a read that only news can end within the test's time. */
async function held(s, agentId: string, query = "") {
  const reply = fetch(`${s.url}/channel-context/${agentId}?waitMs=60000&${query}`).then((response) => response.json());
  await until("the reader to wait", async () => (await s.metric("ccw_waiting_readers")) === 1);
  return { reply };
}

it("holds a read through hidden and foreign messages, until a visible one", async () => {
  const s = await startApp();
  await s.associate("a", ["c"]);
  const { reply } = await held(s, "a");
  await s.send([event("c", "hidden", { target: "b" }), event("d", "foreign")]);
  expect(await s.metric("ccw_waiting_readers")).toBe(1);
  await s.send(event("c", "visible"));
  expect(contents(await reply)).toEqual(["visible"]);
});

it("wakes for a channel that the agent gains while it waits, even its first", async () => {
  const s = await startApp();
  const { reply } = await held(s, "a");
  await s.associate("a", ["c"]);
  await s.associate("a", ["d"]);
  await s.send(event("d", "x"));
  expect(contents(await reply)).toEqual(["x"]);
});

it("shows nothing from a channel that was removed while it waited", async () => {
  const s = await startApp();
  await s.associate("a", ["c", "d"]);
  const { reply } = await held(s, "a");
  await s.call("DELETE", "/associations/a?channelId=c");
  await s.send([event("c", "removed"), event("d", "kept")]);
  expect(contents(await reply)).toEqual(["kept"]);
});

it("ends when the agent loses its last channel", async () => {
  const s = await startApp();
  await s.associate("a", ["c"]);
  const { reply } = await held(s, "a");
  await s.call("DELETE", "/channels/c");
  expect((await reply).agentHasAssociation).toBe(false);
});

it("answers at once with a loss or a reset, and with an empty window when the time is up", async () => {
  const s = await startApp({ channelCapacity: 1 });
  await s.associate("a", ["c"]);
  await s.send([event("c", "lost"), event("c", "hidden", { target: "b" })]);
  expect(await s.read("a", "waitMs=60000")).toMatchObject({ messages: [], lastEvictionWindowSeq: 1 });
  expect(await s.read("a", "waitMs=60000&since=9")).toMatchObject({ messages: [], cursorReset: true });
  expect(await s.read("a", "waitMs=20&since=2")).toMatchObject({ messages: [], lastWindowSeq: 2 });
});

it("releases readers that hang up, also those behind another on one connection", async () => {
  const s = await startApp();
  const socket = s.socket();
  socket.write("GET /channel-context/a?waitMs=60000 HTTP/1.1\r\nHost: localhost\r\n\r\n".repeat(3));
  await until("three readers", async () => (await s.metric("ccw_waiting_readers")) === 3);
  socket.destroy();
  expect(await until("their release", async () => (await s.metric("ccw_waiting_readers")) === 0)).toBe(true);
});

it("does not sleep through a post that lands while its first read is on the way back", async () => {
  const s = await startApp();
  await s.associate("a", ["c"]);
  const window = s.store.tenant("default");
  const read = window.read.bind(window);
  window.read = async (...args) => {
    window.read = read;
    const stale = await read(...args);
    await s.send(event("c", "x"));
    return stale;
  };
  expect(contents(await s.read("a", "waitMs=60000"))).toEqual(["x"]);
});

it("refuses the reader after the last place, but not one that has news, and lets all go at shutdown", async () => {
  const s = await startApp({ limits: { waitingReaders: 20 } });
  await s.associate("lucky", ["c"]);
  await s.send(event("c", "x"));
  const waiting = times(20, (i) => s.read(`a${i % 10}`, "waitMs=60000"));
  await until("all to wait", async () => (await s.metric("ccw_waiting_readers")) === 20);
  expect((await s.read("late", "waitMs=60000")).code).toBe("too_many_waiting");
  expect(contents(await s.read("lucky", "waitMs=60000"))).toEqual(["x"]);
  await s.app.close();
  expect((await Promise.all(waiting)).map(contents)).toEqual(times(20, () => []));
});
