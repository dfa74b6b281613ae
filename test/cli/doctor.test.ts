import { rmSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { serve } from "../client/service.ts";
import { freePort } from "../support/processes.ts";
import { event } from "../support/service.ts";
import { scratchFile, standIn } from "./ccw.ts";
import { ccw } from "./run.ts";

const CHANNEL = "6f1c2d9e-8a41-4b7e-9c55-0d2f3a7b1e10";
const TOKENS = [
  { token: "reader-token", role: "reader" },
  { token: "confined-token", role: "reader", agents: ["planner"] },
  { token: "ingest-token", role: "ingest" },
];

async function doctor(args, env) {
  const { status, stdout } = await ccw(["doctor", ...args, "--json"], env);
  const { findings } = JSON.parse(stdout);
  const having = (wanted) => findings.filter((finding) => finding.status === wanted);
  return { status, faults: having("fault"), warnings: having("warning"), skipped: having("skipped") };
}

const only = (check, detail, fix = /./) => [
  expect.objectContaining({ check, detail: expect.stringMatching(detail), fix: expect.stringMatching(fix) }),
];

async function serveCase(env = {}) {
  const service = await serve(env);
  await service.client.associate("grocer", [CHANNEL]);
  await service.client.send(event(CHANNEL, "hello", { channelName: "household/work" }));
  return { ...service, env: { CCW_URL: service.url } };
}

const serveWithTokens = () =>
  serveCase({ CCW_ADMIN_TOKEN: "admin-token", CCW_TOKENS_FILE: scratchFile("tokens", JSON.stringify(TOKENS)) });

describe("ccw doctor", () => {
  it("passes a working set-up, and changes nothing", async () => {
    const { env, client } = await serveCase();
    const state = () => Promise.all([client.listAssociations(), client.listChannels(), client.getContext("grocer")]);
    const before = await state();
    expect(await doctor(["grocer"], env)).toMatchObject({ status: 0, faults: [], warnings: [] });
    expect(await doctor([], env)).toMatchObject({ status: 0, faults: [], warnings: [] });
    expect(await state()).toEqual(before);
  });

  it("tells an address where nothing listens from one where another program does", async () => {
    const closed = `http://127.0.0.1:${await freePort()}`;
    expect(await doctor([], { CCW_URL: closed })).toMatchObject({
      status: 1,
      faults: only("service", closed, /ccw serve/),
    });
    const other = await standIn((_, response) => response.end("<html>"));
    expect((await doctor([], { CCW_URL: other })).faults).toEqual(only("service", /not JSON/, /another program/));
  });

  it.each([
    ["", /CCW_TOKEN is not set/],
    ["unknown-token", /refused/],
    ["ingest-token", /wrong role.*ingest/],
    ["confined-token", /other agents than grocer/],
  ])("says what is wrong with the token %j", async (token, cause) => {
    const { env } = await serveWithTokens();
    expect(await doctor(["grocer"], { ...env, CCW_TOKEN: token })).toMatchObject({
      status: 1,
      faults: only("token", cause),
    });
  });

  it("checks what it can with a reader's token, and says what it cannot", async () => {
    const { env, client } = await serveWithTokens();
    await client.associate("planner", ["unused"]);
    const asReader = (agentId) => doctor([agentId], { ...env, CCW_TOKEN: "reader-token" });
    expect(await asReader("grocer")).toMatchObject({ status: 0, skipped: [{ check: "ids" }, { check: "plugin" }] });
    expect((await asReader("stranger")).faults).toEqual(only("agent", /not associated/));
    expect((await asReader("planner")).warnings).toEqual(only("channels", /no message has come/));
    expect((await doctor([], { ...env, CCW_TOKEN: "confined-token" })).status).toBe(0);
  });

  it("names an associated agent whose id differs only in case", async () => {
    const { env, client } = await serveCase();
    await client.associate("Chief-Planner", [CHANNEL]);
    await client.associate("Planner", [CHANNEL]);
    expect((await doctor(["planner"], env)).faults).toEqual(only("agent", /but Planner is/));
  });

  it("names the channel whose name was given for its id, with commands that mend it", async () => {
    const { env, client } = await serveCase();
    await client.associate("grocer", ["household/work"], { tags: ["*"] });
    const { faults } = await doctor(["grocer"], env);
    expect(faults).toEqual(only("channels", `name, not the id, of the channel ${CHANNEL}`));
    expect(faults[0].fix).toBe(`ccw associate grocer ${CHANNEL} --tag '*' && ccw dissociate grocer household/work`);
    expect((await doctor([], env)).faults).toEqual(only("channels", CHANNEL));
  });

  it("does not choose between channels that share the name", async () => {
    const { env, client } = await serveCase();
    await client.send(event("another-case", "hello", { channelName: "household/work" }));
    await client.associate("grocer", ["household/work"]);
    expect((await doctor(["grocer"], env)).faults).toEqual(only("channels", `${CHANNEL}, another-case`, /right one/));
  });

  it("warns of one unused channel, and fails when all are unused or one differs in case", async () => {
    const { env, client } = await serveCase();
    for (const agentId of ["grocer", "planner"]) await client.associate(agentId, ["oversight"]);
    expect(await doctor(["grocer"], env)).toMatchObject({ status: 0, warnings: only("channels", /oversight/) });
    expect(await doctor(["planner"], env)).toMatchObject({ status: 1, faults: only("channels", /oversight/) });
    await client.send(event("Oversight", "hello"));
    expect((await doctor(["grocer"], env)).faults).toEqual(only("channels", /only in case from the channel Oversight/));
  });

  it("names a target that no reader matches, with a command that lets the agent see it", async () => {
    const { env, client } = await serveCase();
    await client.associate("buyer", [CHANNEL]);
    await client.send(event(CHANNEL, "Order milk.", { messageType: "COMMAND", target: "Buyer" }));
    const named = only("targets", /matches the target Buyer \(1 message, the newest #2\)/, /sender write buyer/);
    expect(await doctor([], env)).toMatchObject({ status: 1, faults: named });
    expect(await doctor(["grocer"], env)).toMatchObject({ status: 0, warnings: named });
    const { faults } = await doctor(["buyer"], env);
    expect(faults).toEqual(named);

    await ccw(faults[0].fix.split(": ccw ")[1].split(" "), env);
    expect((await client.briefing("buyer")).text).toContain("Order milk.");
    expect(await doctor(["buyer"], env)).toMatchObject({ faults: [], warnings: [] });
  });

  it("takes an instance: tag for the agent's name on that channel, and on no other", async () => {
    const { env, client } = await serveCase();
    const target = "instance:claude:grocery@v1";
    await client.associate("grocer", [CHANNEL], { tags: [target] });
    await client.associate("grocer", ["other"]);
    await client.send([CHANNEL, "other"].map((channelId) => event(channelId, "Order milk.", { target })));
    const { faults, warnings } = await doctor(["grocer"], env);
    expect([...faults, ...warnings]).toEqual(only("targets", /no reader of other/, /name on this channel/));
  });

  it("passes a team or a shared chat in which nobody has spoken yet", async () => {
    const { env, client } = await serveCase();
    await client.associate("planner", ["team"], { tags: ["can:post"] });
    await client.associate("planner", ["chat:telegram:-100500"]);
    expect(await doctor(["planner"], env)).toMatchObject({ status: 0, faults: [], warnings: [] });
  });

  it("warns of channels that nobody reads, naming a few", async () => {
    const { env, client } = await serveCase();
    await client.send(Array.from({ length: 7 }, (_, n) => event(`unread-${n}`, "hello")));
    expect(await doctor([], env)).toMatchObject({ status: 0, warnings: only("channels", /unread-4 and 2 more/) });
  });

  async function withDiagnostics(diagnostics) {
    const { url } = await serveCase();
    const CCW_URL = await standIn(async (request, response) => {
      if (request.url === "/diagnostics") return response.end(JSON.stringify({ unembedded: 0, ...diagnostics }));
      response.end(await (await fetch(url + request.url)).text());
    });
    return doctor(["grocer"], { CCW_URL });
  }

  it("warns of a missing model with its cause, and of one that is still loading", async () => {
    const missing = await withDiagnostics({ model: { state: "missing", name: "mini", cause: "no network" } });
    expect(missing).toMatchObject({
      status: 0,
      warnings: only("model", /mini is missing \(no network\)/, /CCW_MODEL/),
    });
    expect((await withDiagnostics({ model: { state: "loading" } })).warnings).toMatchObject([{ check: "model" }]);
    expect((await withDiagnostics({ model: { state: "ready" } })).warnings).toEqual([]);
  });

  it("finds a fault when the data folder is deleted under the service", async () => {
    const folder = scratchFile("data");
    const { env } = await serveCase({ CCW_DATA_DIR: folder });
    rmSync(folder, { recursive: true });
    expect(await doctor([], env)).toMatchObject({ status: 1, faults: only("service", /folder/) });
  });
});
