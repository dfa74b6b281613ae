import { expect, it, onTestFinished, vi } from "vitest";
import { startApp } from "../support/app.ts";
import { until } from "../support/processes.ts";
import { event } from "../support/service.ts";

const admin = { token: "admin", role: "admin", tenant: "default" };
const reader = { token: "reader", role: "reader", tenant: "default", agents: ["a", "b"] };
const as = (token: string) => ({ authorization: `Bearer ${token}` });

async function withWaitingReader() {
  const s = await startApp({ tokens: [admin, reader] });
  await s.call("POST", "/associations", { agentId: "a", channelIds: ["c"] }, as("admin"));
  const waiting = s.call("GET", "/channel-context/a?waitMs=60000", undefined, as("reader"));
  await until("the reader", async () => (await s.metric("ccw_waiting_readers")) === 1);
  return { s, waiting };
}

it.each([
  ["removed", [], 401],
  ["moved to another tenant", [{ ...reader, tenant: "other" }], 401],
  ["confined to other agents", [{ ...reader, agents: ["b"] }], 403],
  ["given a role that cannot read", [{ ...reader, role: "ingest", agents: undefined }], 403],
  ["still allowed this agent", [{ ...reader, agents: ["a"] }], 200],
])("ends a waiting read whose token is %s", async (_case, changed, status) => {
  const { s, waiting } = await withWaitingReader();
  s.app.gate.replaceTokens([admin, ...changed]);
  expect((await waiting).status).toBe(status);
  expect(await s.metric("ccw_waiting_readers")).toBe(0);
});

it("lets a read wait on while other tokens change", async () => {
  const { s, waiting } = await withWaitingReader();
  s.app.gate.replaceTokens([{ ...reader }, { ...admin, token: "next" }]);
  await s.send(event("c", "Still here"), as("next"));
  expect((await waiting).json.messages).toMatchObject([{ content: "Still here" }]);
});

it("serves and measures a tenant that a new token names", async () => {
  const s = await startApp({ tokens: [admin] });
  s.app.gate.replaceTokens([admin, { token: "new", role: "admin", tenant: "new" }]);
  await s.call("POST", "/associations", { agentId: "a", channelIds: ["c"] }, as("new"));
  expect(await s.metric("ccw_agents")).toBe(1);
  expect((await s.call("GET", "/channel-context/a", undefined, as("admin"))).json.agentHasAssociation).toBe(false);
});

it("keeps each token's own allowance when the entries move or change", async () => {
  const s = await startApp({ tokens: [reader, admin], rateLimit: 1000 });
  const remaining = async (token: string) =>
    Number((await s.call("GET", "/channel-context/a", undefined, as(token))).headers["x-ratelimit-remaining"]);
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  expect([await remaining("reader"), await remaining("reader")]).toEqual([999, 998]);
  s.app.gate.replaceTokens([{ ...admin, token: "next" }, admin, { ...reader, agents: ["a"] }]);
  expect([await remaining("reader"), await remaining("next")]).toEqual([997, 999]);
});

it("lets nobody in when no token is left", async () => {
  const s = await startApp({ tokens: [admin] });
  s.app.gate.replaceTokens([]);
  expect((await s.call("GET", "/channels")).status).toBe(401);
});
