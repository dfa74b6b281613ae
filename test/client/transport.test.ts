import { getEventListeners } from "node:events";
import type { RequestListener } from "node:http";
import { inspect } from "node:util";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { directFetch } from "../../src/client/direct-fetch.ts";
import { ChannelClient, ConnectionError, InvalidReplyError, TimeoutError } from "../../src/client/index.ts";
import { freePort, until } from "../support/processes.ts";
import { mockServer } from "./mock-server.ts";
import { bodyOf } from "./reply-cases.ts";
import { serveOnBlockedPort } from "./service.ts";

const WINDOW = bodyOf({ like: "ours" });
const SECRET = "s3cret-of-this-test";

const STALLS: Record<string, RequestListener> = {
  "never answers": () => {},
  "stalls halfway through the body": (_request, response) => response.write(WINDOW.slice(0, 50)),
  "drips bytes without end": (_request, response) => {
    const drip = setInterval(() => response.write(" "), 10);
    response.on("close", () => clearInterval(drip));
  },
};

const FETCHES = { "the default fetch": undefined, directFetch };
const STALLED = Object.entries(STALLS).flatMap(([name, stall]) =>
  Object.entries(FETCHES).map(([via, fetch]) => [name, via, stall, fetch] as const),
);

describe.each(STALLED)("when the server %s to %s", (_name, _via, stall, fetch) => {
  it("times out and hangs up", async () => {
    const { url, requests } = await mockServer(stall);
    const reading = new ChannelClient({ baseUrl: url, timeoutMs: 100, fetch }).getContext("grocer");
    await expect(reading).rejects.toEqual(new TimeoutError(`${url} did not answer in 100 ms`));
    await until("the hang-up", () => requests.every((request) => request.socket.destroyed));
  });

  it("rejects with the reason of the caller's abort", async () => {
    const { url, requests } = await mockServer(stall);
    const abort = new AbortController();
    const reading = new ChannelClient({ baseUrl: url, timeoutMs: 50_000, fetch }).getContext("a", {
      signal: abort.signal,
    });
    await until("the request", () => requests[0]);
    abort.abort(new Error("enough"));
    await expect(reading).rejects.toBe(abort.signal.reason);
  });
});

describe("the deadline", () => {
  const hanging = new ChannelClient({ baseUrl: "http://127.0.0.1", fetch: () => new Promise(() => {}) });

  it("is the call's own timeout plus its wait, even with a fetch that ignores signals", async () => {
    await expect(hanging.getContext("a", { timeoutMs: 20, waitMs: 30 })).rejects.toThrow("did not answer in 50 ms");
  });

  it.each([2 ** 31, Number.POSITIVE_INFINITY])("does not strike at once when it is %d", async (timeoutMs) => {
    const { url } = await mockServer((_request, response) => setTimeout(() => response.end(WINDOW), 20));
    expect(await new ChannelClient({ baseUrl: url, timeoutMs }).getContext("a")).toMatchObject({ epoch: "a" });
  });

  it.each([0, -1, Number.NaN, "5000"])("cannot be %j", async (timeoutMs) => {
    const options = { baseUrl: "http://127.0.0.1", timeoutMs: timeoutMs as number };
    expect(() => new ChannelClient(options)).toThrow("timeoutMs must be");
    await expect(hanging.health(options)).rejects.toThrow("timeoutMs must be");
  });
});

describe("a signal", () => {
  it("stops the request from being sent when already aborted", async () => {
    const { url, requests } = await mockServer((_request, response) => response.end());
    const signal = AbortSignal.abort();
    await expect(new ChannelClient({ baseUrl: url }).dissociate("a", undefined, { signal })).rejects.toBe(
      signal.reason,
    );
    expect(requests).toEqual([]);
  });

  it("keeps no listener after the call", async () => {
    const { url } = await mockServer((_request, response) => response.end(WINDOW));
    const { signal } = new AbortController();
    await new ChannelClient({ baseUrl: url }).getContext("a", { signal });
    expect(getEventListeners(signal, "abort")).toEqual([]);
  });
});

describe.each(Object.entries(FETCHES))("a failed exchange by %s", (_via, fetch) => {
  it("names the address and the cause, but not the token, when nothing listens", async () => {
    const baseUrl = `http://127.0.0.1:${await freePort()}`;
    const client = new ChannelClient({ baseUrl, token: SECRET, fetch });
    const error = await client.health().catch((e) => e);
    expect(error).toBeInstanceOf(ConnectionError);
    expect(error.message).toBe(`cannot reach ${baseUrl} (ECONNREFUSED)`);
    expect(inspect([client, error], { depth: null, showHidden: true })).not.toContain(SECRET);
  });

  it("is a connection error when the body breaks off", async () => {
    const { url } = await mockServer((_request, response) => response.write("{", () => response.destroy()));
    await expect(new ChannelClient({ baseUrl: url, fetch }).getContext("a")).rejects.toBeInstanceOf(ConnectionError);
  });

  it("stops reading a reply that has no end", async () => {
    const { url } = await mockServer((_request, response) => {
      const pour = () => response.write(Buffer.alloc(2 ** 20));
      response.on("drain", pour);
      pour();
    });
    const reading = new ChannelClient({ baseUrl: url, timeoutMs: 50_000, fetch }).getContext("a");
    await expect(reading).rejects.toEqual(new InvalidReplyError(`the reply from ${url} is over 64 MiB`));
  });

  it("gives Retry-After in milliseconds", async () => {
    const { url } = await mockServer((_request, response) => response.writeHead(429, { "retry-after": "3" }).end());
    await expect(new ChannelClient({ baseUrl: url, fetch }).health()).rejects.toMatchObject({ retryAfterMs: 3000 });
  });
});

describe("a rate limit", () => {
  async function limited(refusals: number, retryAfter: string, retryRateLimited = true) {
    const { url, requests } = await mockServer((_request, response) => {
      if (requests.length > refusals) response.end(WINDOW);
      else response.writeHead(429, { "retry-after": retryAfter }).end();
    });
    return { client: new ChannelClient({ baseUrl: url, retryRateLimited }), requests };
  }

  it.each([
    ["is waited out where the client was told to", 9, "0.001", true, { epoch: "a" }, 10],
    ["ends the call after ten tries", 10, "0.001", true, { status: 429 }, 10],
    ["ends the call at once when the wait would be very long", 1, "3600", true, { status: 429 }, 1],
    ["ends the call at once by default", 1, "0.001", false, { status: 429 }, 1],
  ])("%s", async (_, refusals, retryAfter, retries, outcome, tries) => {
    const { client, requests } = await limited(refusals, retryAfter, retries);
    expect(await client.getContext("a").catch((error) => error)).toMatchObject(outcome);
    expect(requests).toHaveLength(tries);
  });
});

describe("the way to the service", () => {
  it("is the global fetch of the moment, and a direct one where that refuses the port", async () => {
    const { client } = await serveOnBlockedPort();
    await expect(fetch(client.baseUrl)).rejects.toMatchObject({ cause: { message: "bad port" } });
    await client.associate("grocer", ["pantry"]);
    await client.dissociate("grocer");
    expect(await client.getAssociation("grocer")).toBeNull();
    stubFetch();
    expect(await client.getContext("grocer")).toMatchObject({ epoch: "a" });
  });

  it("leaves the global fetch, and so its proxy, out for loopback only, with directFetch", async () => {
    const { url, requests } = await mockServer((_request, response) => response.end(WINDOW));
    const proxied = stubFetch();
    for (const baseUrl of [url, "http://ccw.invalid"]) {
      await new ChannelClient({ baseUrl, fetch: directFetch }).getContext("a");
    }
    expect(requests).toHaveLength(1);
    expect(proxied.mock.calls).toEqual([["http://ccw.invalid/channel-context/a?since=0", expect.anything()]]);
  });

  function stubFetch() {
    const stub = vi.spyOn(globalThis, "fetch").mockImplementation(async () => new Response(WINDOW));
    onTestFinished(() => stub.mockRestore());
    return stub;
  }
});

describe("the options", () => {
  it("keep a path in the address as a prefix, and send the token as a bearer", async () => {
    const { url, requests } = await mockServer((_request, response) => response.end(WINDOW));
    await new ChannelClient({ baseUrl: `${url}/ccw/`, token: SECRET }).getContext("a/b");
    expect(requests[0]?.url).toBe("/ccw/channel-context/a%2Fb?since=0");
    expect(requests[0]?.headers.authorization).toBe(`Bearer ${SECRET}`);
  });

  it.each([
    [{ baseUrl: "localhost:8080" }, "must look like http://127.0.0.1:8080"],
    [{ baseUrl: `http://me:${SECRET}@127.0.0.1` }, "no password"],
    [{ baseUrl: `http://127.0.0.1/?token=${SECRET}` }, "no password or query"],
    [{ baseUrl: "http://127.0.0.1", token: `${SECRET}\nmore` }, "printable ASCII"],
  ])("are refused without being quoted: %j", (options, words) => {
    expect(() => new ChannelClient(options)).toThrow(words);
    expect(() => new ChannelClient(options)).not.toThrow(SECRET);
  });
});
