import { describe, expect, it } from "vitest";
import { ChannelClient } from "../../src/client/index.ts";
import { mockServer } from "./mock-server.ts";

describe("wake", () => {
  it("gives the reason that the service found", async () => {
    const reason = { windowSeq: 7, channelId: "pantry", text: "Request #7 is waiting for you." };
    const { url } = await mockServer((_request, response) => response.end(JSON.stringify(reason)));
    expect(await new ChannelClient({ baseUrl: url }).wake("grocer", { session: "main" })).toEqual(reason);
  });

  it("gives null when no reason came", async () => {
    const { url } = await mockServer((_request, response) => response.writeHead(204).end());
    expect(await new ChannelClient({ baseUrl: url }).wake("grocer", { session: "main" })).toBeNull();
  });

  it("adds its wait to the timeout", async () => {
    const hanging = new ChannelClient({ baseUrl: "http://127.0.0.1", fetch: () => new Promise(() => {}) });
    await expect(hanging.wake("grocer", { session: "main", waitMs: 30, timeoutMs: 20 })).rejects.toThrow("in 50 ms");
  });
});
