import { createHmac } from "node:crypto";
import { describe, expect, it } from "vitest";
import { ROLES } from "../../src/http/access/policy.ts";
import { contents, startApp } from "../support/app.ts";
import { event } from "../support/service.ts";

const tokens = [
  ...ROLES.map((role) => ({ token: `${role}-secret`, role, tenant: "default" })),
  { token: "confined-secret", role: "reader", tenant: "default", agents: ["team/a"] },
  { token: "speaker-secret", role: "agent", tenant: "default", agents: ["a"] },
  { token: "other-secret", role: "admin", tenant: "other" },
];
const as = (name: string) => ({ authorization: `Bearer ${name}-secret` });

const NEEDED_ROLE = {
  "POST /messages": "ingest",
  "GET /channel-context/:agentId": "reader",
  "POST /channel-context/:agentId/briefing": "reader",
  "POST /channel-context/:agentId/turns": "reader",
  "POST /channel-context/:agentId/turns/:turnId/confirm": "reader",
  "POST /channel-context/:agentId/wake": "reader",
  "POST /channel-context/:agentId/inspection": "reader",
  "GET /channel-problems": "provisioner",
  "GET /channels/:channelId/readers": "provisioner",
  "POST /channel-context/:agentId/search": "reader",
  "POST /channel-context/:agentId/messages": "agent",
  "POST /channel-context/:agentId/mcp": "reader",
  "GET /channel-context/:agentId/mcp": "reader",
  "DELETE /channel-context/:agentId/mcp": "reader",
  "POST /associations": "provisioner",
  "GET /associations": "provisioner",
  "GET /associations/:agentId": "provisioner",
  "DELETE /associations/:agentId": "provisioner",
  "GET /channels": "provisioner",
  "DELETE /channels/:channelId": "provisioner",
};
const ALLOWED = {
  reader: ["reader", "agent", "admin"],
  agent: ["agent", "admin"],
  ingest: ["ingest", "admin"],
  provisioner: ["provisioner", "admin"],
  admin: ["admin"],
};
const PUBLIC = /^GET \/(healthz|readyz|diagnostics|metrics|openapi\.yaml|inspector\.(js|css)|icon\.svg)?$/;

describe("with tokens", () => {
  it("lets each role use its own routes and no others, and a route that names no role is for admins", async () => {
    const routes = [];
    const s = await startApp({
      tokens,
      beforeRoutes: async (app) => {
        app.addHook("onRoute", ({ method: methods, url }) => {
          for (const method of [methods].flat()) routes.push({ method, url });
        });
        app.get("/forgotten", async () => "x");
      },
    });
    expect(routes.map(({ method, url }) => `${method} ${url}`)).toEqual(
      expect.arrayContaining(Object.keys(NEEDED_ROLE)),
    );
    for (const { method, url } of routes) {
      const route = `${method === "HEAD" ? "GET" : method} ${url}`;
      for (const caller of [...ROLES, "wrong", undefined]) {
        const { status } = await s.call(method, url.replace(/:\w+/, "x"), undefined, caller ? as(caller) : {});
        const isAllowed = PUBLIC.test(route) || (caller && ALLOWED[NEEDED_ROLE[route] ?? "admin"].includes(caller));
        const expected = isAllowed ? "allowed" : ROLES.includes(caller) ? 403 : 401;
        expect([401, 403].includes(status) ? status : "allowed", `${caller} on ${method} ${url}`).toBe(expected);
      }
    }
  });

  it("tells a missing token, a wrong role and a wrong agent apart", async () => {
    const s = await startApp({ tokens });
    const read = (agent: string, headers) => s.call("GET", `/channel-context/${agent}`, undefined, headers);
    expect(await read("b", {})).toMatchObject({
      json: { code: "unauthorized" },
      headers: { "www-authenticate": "Bearer" },
    });
    expect((await read("b", { authorization: "Basic reader-secret" })).json.code).toBe("unauthorized");
    expect((await read("b", as("ingest"))).json.code).toBe("wrong_role");
    expect((await read("b", as("confined"))).json.code).toBe("wrong_agent");
    expect((await s.call("POST", "/channel-context/b/briefing", {}, as("confined"))).json.code).toBe("wrong_agent");
    expect((await read("%20team%2Fa", { authorization: "bearer confined-secret" })).status).toBe(200);
  });

  it("lets an agent's token read and act as its own agents only", async () => {
    const s = await startApp({
      tokens,
      beforeRoutes: async (app) => void app.post("/act/:agentId", { config: { role: "agent" } }, async () => ({})),
    });
    expect((await s.call("POST", "/act/a", undefined, as("speaker"))).status).toBe(200);
    expect((await s.call("GET", "/channel-context/a", undefined, as("speaker"))).status).toBe(200);
    expect((await s.call("POST", "/act/b", undefined, as("speaker"))).json.code).toBe("wrong_agent");
    expect((await s.call("GET", "/channel-context/b", undefined, as("speaker"))).json.code).toBe("wrong_agent");
    expect((await s.call("POST", "/act/a", undefined, as("reader"))).json.code).toBe("wrong_role");
  });

  it("takes the tenant from the token and never from the payload", async () => {
    const s = await startApp({ tokens });
    for (const name of ["admin", "other"])
      await s.call("POST", "/associations", { agentId: "a", channelIds: ["c"] }, as(name));
    await s.send({ ...event("c", "ours"), tenancyId: "other" }, as("ingest"));
    const read = async (name: string) => (await s.call("GET", "/channel-context/a", undefined, as(name))).json;
    expect(contents(await read("reader"))).toEqual(["ours"]);
    expect(await read("other")).toMatchObject({ messages: [], currentWindowSeq: 0 });
  });

  it("keeps tokens, prompts and content out of the log and out of errors", async () => {
    const s = await startApp({ tokens });
    const replies = [
      await s.send(event("c", "private words"), as("ingest")),
      await s.send('{"content": private words}', as("ingest")),
      await s.send(event("c", "private words"), as("mistyped")),
      await s.call("POST", "/channel-context/a/briefing", { prompt: "private words", since: -1 }, as("reader")),
      await s.call("GET", "/nowhere?token=reader-secret"),
    ];
    expect(s.log()).toContain("invalid_json");
    expect(s.log() + replies.map((reply) => reply.text).join()).not.toMatch(/-secret|private/);
  });

  it("limits the rate of each token apart, and never that of probes", async () => {
    const s = await startApp({ tokens, rateLimit: 2 });
    const burst = (path: string, headers = {}) =>
      Promise.all(Array.from({ length: 12 }, () => s.call("GET", path, undefined, headers)));
    const refused = (await burst("/channel-context/a", as("reader"))).find((reply) => reply.status === 429);
    expect(refused).toMatchObject({ json: { code: "rate_limited" }, headers: { "retry-after": "1" } });
    expect((await s.call("GET", "/channel-context/a", undefined, as("admin"))).status).toBe(200);
    expect((await burst("/healthz")).every((reply) => reply.status === 200)).toBe(true);
  });
});

describe("with a webhook secret", () => {
  const webhookSecret = "signing-key";
  const body = Buffer.from(`\uFEFF${JSON.stringify(event("c", "Grüße"), null, 3)}\r\n`);
  const signed = (bytes: Buffer) => ({
    "x-qhorus-signature": createHmac("sha256", webhookSecret).update(bytes).digest("hex"),
  });

  it.each([
    ["a signature of the raw bytes", signed(body), 200],
    ["a token", as("ingest"), 200],
    ["neither", {}, 401],
    ["the signature of other bytes", signed(body.subarray(3)), 401],
    ["a signature that is not hex", { "x-qhorus-signature": "sha256=zz" }, 401],
    ["a token and a wrong signature", { ...as("ingest"), ...signed(Buffer.from("x")) }, 401],
    ["a reader's token and a signature", { ...as("reader"), ...signed(body) }, 403],
  ])("answers a post with %s with %j", async (_case, headers, status) => {
    const s = await startApp({ tokens, webhookSecret });
    expect((await s.send(body, headers)).status).toBe(status);
    expect(await s.metric('ccw_messages_total{outcome="accepted"}')).toBe(status === 200 ? 1 : 0);
  });

  it("checks the signature before it says anything about the body, and accepts it on no other route", async () => {
    const s = await startApp({ tokens, webhookSecret });
    expect((await s.send("not json", signed(body))).json.code).toBe("invalid_signature");
    expect((await s.send(undefined, signed(body))).json.code).toBe("invalid_signature");
    expect((await s.call("GET", "/channels", undefined, signed(Buffer.alloc(0)))).status).toBe(401);
  });

  it("needs the signature where there are no tokens, and then lets a foreign Host pass", async () => {
    const s = await startApp({ webhookSecret });
    expect((await s.send(body, as("any"))).status).toBe(401);
    expect((await s.send(body, { ...signed(body), host: "tunnel.example" })).status).toBe(200);
    expect((await s.send(body, { ...signed(Buffer.from("x")), host: "tunnel.example" })).status).toBe(401);
  });
});

describe("without tokens", () => {
  it.each([
    [{ host: "127.0.0.1:8080" }, 200],
    [{ host: "[::1]:8080" }, 200],
    [{ host: "localhost:8080", origin: "http://localhost:8080" }, 200],
    [{ host: "127.0.0.1:8080", origin: "http://localhost:8080" }, 200],
    [{ host: "127.0.0.1:8080", origin: "http://localhost:3000" }, 403],
    [{ host: "127.0.0.1:8080", origin: "https://page.example" }, 403],
    [{ host: "127.0.0.1:8080", origin: "null" }, 403],
    [{ host: "page.example:8080", origin: "http://page.example:8080" }, 403],
    [{ host: "127.0.0.1.page.example" }, 403],
    [{ host: "localhost.page.example", "x-qhorus-signature": "0".repeat(64) }, 403],
  ])("answers %j with %i", async (headers, status) => {
    expect((await (await startApp()).send(event("c", "x"), headers)).status).toBe(status);
  });

  it("takes any Host where it was opened to the network, and still refuses other sites' pages", async () => {
    const s = await startApp({ isLoopback: false });
    expect((await s.send(event("c", "x"), { host: "ccw.example" })).status).toBe(200);
    expect((await s.send(event("c", "x"), { host: "ccw.example", origin: "https://page.example" })).status).toBe(403);
  });
});
