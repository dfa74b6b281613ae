import { describe, expect, it, onTestFinished, vi } from "vitest";
import { ChannelClient, ConnectionError, type FollowEvent, InvalidReplyError } from "../../src/client/index.ts";
import { scratchFolder } from "../support/processes.ts";
import { event } from "../support/service.ts";
import { bodyOf, type CaseReply } from "./reply-cases.ts";
import { serve } from "./service.ts";

const next = async (events: AsyncGenerator<FollowEvent, void>) => (await events.next()).value;
const message = (content: string) => ({ type: "message", message: { content } });

describe("following the real service", () => {
  it("waits for an association, then gives held and live messages", async () => {
    const { client } = await serve();
    await client.send(event("pantry", "held"));
    const events = client.follow("grocer");
    expect(await next(events)).toMatchObject({ type: "unassociated" });
    await client.associate("grocer", ["pantry"]);
    expect(await next(events)).toMatchObject(message("held"));
    const live = next(events);
    await client.send(event("pantry", "live"));
    expect(await live).toMatchObject(message("live"));
  });

  it("reports an overflow once, and resumes from a saved cursor", async () => {
    const { client } = await serve({ CCW_CHANNEL_CAPACITY: "2" });
    await client.associate("grocer", ["pantry"]);
    await client.send(["1", "2", "3"].map((content) => event("pantry", content)));
    const events = client.follow("grocer");
    expect(await next(events)).toMatchObject({ type: "loss", cause: "overflow" });
    const survivor = await next(events);
    expect(survivor).toMatchObject(message("2"));
    expect(await next(client.follow("grocer", { ...survivor?.cursor }))).toMatchObject(message("3"));
  });

  it("rides out an outage, and notices a restart whose counter has passed the cursor", async () => {
    const first = await serve();
    await first.client.associate("grocer", ["pantry"]);
    await first.client.send(event("pantry", "before"));
    const events = first.client.follow("grocer");
    expect(await next(events)).toMatchObject(message("before"));
    await first.stop();
    expect(await next(events)).toMatchObject({ type: "disconnected", error: expect.any(ConnectionError) });

    const { client } = await serve({ CCW_PORT: String(first.port) });
    await client.associate("grocer", ["pantry"]);
    await client.send([event("pantry", "1"), event("pantry", "2")]);
    for (const expected of [{ type: "reconnected" }, { type: "reset" }, message("1"), message("2")]) {
      expect(await next(events)).toMatchObject(expected);
    }
  });

  it("goes on without a reset or a repeat when the service restarts on its data folder", async () => {
    const folder = scratchFolder();
    onTestFinished(folder.remove);
    const first = await serve({ CCW_DATA_DIR: folder.path });
    await first.client.associate("grocer", ["pantry"]);
    await first.client.send(event("pantry", "before"));
    const { cursor } = await next(first.client.follow("grocer"));
    await first.stop();

    const { client } = await serve({ CCW_DATA_DIR: folder.path });
    await client.send(event("pantry", "after"));
    expect(await next(client.follow("grocer", cursor))).toMatchObject(message("after"));
  });

  it("ends without an error when aborted, between messages or while waiting", async () => {
    const { client } = await serve();
    await client.associate("grocer", ["pantry"]);
    await client.send([event("pantry", "1"), event("pantry", "2")]);
    for (const taken of [1, 2]) {
      const abort = new AbortController();
      const events = client.follow("grocer", { signal: abort.signal });
      for (let count = 0; count < taken; count++) await events.next();
      if (taken === 1) abort.abort();
      else setTimeout(() => abort.abort(), 50);
      expect(await events.next()).toEqual({ done: true, value: undefined });
    }
  });
});

describe("following a server that answers at once", () => {
  const answering = (reply: CaseReply) => {
    const fetch = vi.fn(async () => new Response(bodyOf(reply), reply));
    return { client: new ChannelClient({ baseUrl: "http://127.0.0.1", fetch }), fetch };
  };

  async function readsInAMinute(reply: CaseReply): Promise<number> {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const { client, fetch } = answering(reply);
    const abort = new AbortController();
    const following = (async () => {
      // A follower that spins would never let the clock move.
      for await (const _ of client.follow("grocer", { signal: abort.signal })) if (fetch.mock.calls.length > 500) break;
    })();
    await vi.advanceTimersByTimeAsync(60_000);
    abort.abort();
    await following;
    return fetch.mock.calls.length;
  }

  it.each<[string, CaseReply]>([
    ["the Java original has nothing new", { like: "java", with: { messages: [] } }],
    ["every reply is a reset", { like: "ours", with: { cursorReset: true } }],
  ])("reads about once a second when %s", async (_name, reply) => {
    const reads = await readsInAMinute(reply);
    expect(reads).toBeGreaterThan(55);
    expect(reads).toBeLessThan(65);
  });

  it("backs off in an outage, but keeps trying", async () => {
    const reads = await readsInAMinute({ status: 503, text: "" });
    expect(reads).toBeGreaterThan(8);
    expect(reads).toBeLessThan(16);
  });

  it("waits as long as Retry-After asks", async () => {
    expect(await readsInAMinute({ status: 429, headers: { "retry-after": "9" }, text: "" })).toBe(7);
  });

  it("ends with the error when the reply is not a window", async () => {
    await expect(answering({ text: "<html>" }).client.follow("a").next()).rejects.toBeInstanceOf(InvalidReplyError);
  });
});
