import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { TOOLS } from "../../src/tools/tools.ts";
import { startApp } from "../support/app.ts";
import { event } from "../support/service.ts";

const tokens = [
  { token: "admin-secret", role: "admin", tenant: "default" },
  { token: "agent-secret", role: "agent", tenant: "default", agents: ["a"] },
  { token: "reader-secret", role: "reader", tenant: "default" },
];
const as = (role: string) => ({ authorization: `Bearer ${role}-secret` });

async function team() {
  const s = await startApp({ tokens });
  await s.call(
    "POST",
    "/associations",
    { agentId: "a", channelIds: ["team", "chat:x"], tags: ["can:post"] },
    as("admin"),
  );
  await s.send([event("team", "The boiler needs a valve."), event("chat:x", "Hello, group.")], as("admin"));
  return s;
}

describe.each([
  ["the handshake of 2025", "legacy"],
  ["the newest protocol", "auto"],
])("the official client, with %s,", (_, mode) => {
  async function connect(url: string, role: string, agentId = "a") {
    const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
    onTestFinished(() => client.close());
    const address = new URL(`${url}/channel-context/${agentId}/mcp`);
    await client.connect(new StreamableHTTPClientTransport(address, { requestInit: { headers: as(role) } }));
    const use = async (name: string, args?: object) => {
      const { content, isError } = await client.callTool({ name, arguments: args });
      return `${isError ? "Error: " : ""}${content[0].text}`;
    };
    return { client, use };
  }

  it("lists the tools as they are defined, reads and posts", async () => {
    const { client, use } = await connect((await team()).url, "agent");
    expect(client.getProtocolEra()).toBe(mode === "auto" ? "modern" : "legacy");
    const defined = TOOLS.map(({ name, description, parameters }) => ({ name, description, inputSchema: parameters }));
    expect((await client.listTools()).tools).toMatchObject(JSON.parse(JSON.stringify(defined)));
    expect(await use("channel_read")).toContain("needs a valve");
    expect(await use("channel_post", { content: "No orders.", pinFor: "7d", to: null })).toBe("Posted as #3.");
    expect(await use("channel_read", { number: "#3" })).toMatch(/pinned[\s\S]*No orders/);
  });

  it("is told to read before it acts, and when to post if it may", async () => {
    const { url } = await team();
    const [agent, reader] = [(await connect(url, "agent")).client, (await connect(url, "reader")).client];
    expect(agent.getInstructions()).toMatch(
      /^\[team\] Your id is a\. In team: .*channel_post.*\n.*channel_read before you act/,
    );
    expect(agent.getInstructions()).not.toContain("chat:x");
    expect(reader.getInstructions()).toMatch(/^You share channels.*channel_read/);
  });

  it("learns that the tools need no approval, and are to be loaded up front", async () => {
    const { client } = await connect((await team()).url, "agent");
    const hints = {
      annotations: { openWorldHint: false, destructiveHint: false },
      _meta: { "anthropic/alwaysLoad": true },
    };
    expect((await client.listTools()).tools).toMatchObject([hints, hints]);
  });

  it("is told what to do about a refusal", async () => {
    const { url } = await team();
    const [agent, reader] = [await connect(url, "agent"), await connect(url, "reader")];
    expect(await agent.use("channel_post", { text: "x" })).toMatch(/^Error: .*only arguments are content/);
    expect(await agent.use("channel_read", { channel: "news" })).toMatch(/^Error: Refused: channel must be/);
    for (const args of [{ channel: "chat:x" }, { replyTo: 2 }]) {
      expect(await agent.use("channel_post", { content: "x", ...args })).toMatch(/^Error: .*group chat/);
    }
    expect(await reader.use("channel_post", { content: "x" })).toMatch(/^Error: .*role agent.*tell the user/);
    expect(await reader.use("channel_read", { from: "a" })).not.toContain("> x");
    await expect(connect(url, "agent", "b")).rejects.toThrow();
  });

  it("gets a result when the service fails, and the log gets the cause", async () => {
    const s = await team();
    const { use } = await connect(s.url, "agent");
    vi.spyOn(s.store.tenant("default"), "view").mockRejectedValue(new Error("a loose wire"));
    expect(await use("channel_read", { query: "tangerines" })).toMatch(/^Error: The channel service is not available/);
    expect(s.log()).toContain("a loose wire");
    expect(s.log()).not.toContain("tangerines");
  });
});

it("answers broken JSON with JSON-RPC's parse error, and a wrong token as any route does", async () => {
  const s = await team();
  const call = (role) => s.call("POST", "/channel-context/a/mcp", '{"jsonrpc":', as(role));
  expect(await call("agent")).toMatchObject({
    status: 400,
    json: { jsonrpc: "2.0", id: null, error: { code: -32700 } },
  });
  expect(await call("nobody")).toMatchObject({ status: 401, json: { code: "unauthorized" } });
});

it("holds no stream open", async () => {
  const s = await team();
  const path = "/channel-context/a/mcp";
  for (const verb of ["GET", "DELETE"]) {
    expect(await s.call(verb, path, undefined, as("agent"))).toMatchObject({ status: 405, headers: { allow: "POST" } });
  }
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientInfo": { name: "test", version: "1" },
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const method = "subscriptions/listen";
  const listen = { jsonrpc: "2.0", id: 1, method, params: { _meta, notifications: { toolsListChanged: true } } };
  const headers = { "content-type": "application/json", "mcp-protocol-version": "2026-07-28", "mcp-method": method };
  expect((await s.call("POST", path, listen, { ...as("agent"), ...headers })).text).toContain("limit reached");
});
