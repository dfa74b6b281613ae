import { describe, expect, it, onTestFinished, vi } from "vitest";
import { ChannelClient } from "../../src/client/index.ts";
import { NO_STORE } from "../../src/store/unshared.ts";
import { pastMarks } from "../../src/window/inspection/marks.ts";
import { Windows } from "../../src/window/windows.ts";
import { BOUNDS, type OpenStore, times } from "../store/handle.ts";
import { describeOnValkey } from "../store/valkey/harness.ts";
import { startApp } from "../support/app.ts";
import { event } from "../support/service.ts";

const tokens = [
  ...["admin", "reader", "provisioner"].map((role) => ({ token: role, role, tenant: "default" })),
  { token: "stranger", role: "admin", tenant: "other" },
];
const marksIn = ({ messages }) => Object.fromEntries(messages.map(({ message, mark }) => [message.windowSeq, mark]));

function inspectionRoutes(open: OpenStore) {
  async function start(options = {}) {
    const { url } = await startApp({ tokens, store: await open({ ...BOUNDS, historyMs: 60_000, ...options }) });
    return Object.fromEntries(tokens.map(({ token }) => [token, new ChannelClient({ baseUrl: url, token })]));
  }

  it("tells only an admin of this tenant about hidden messages, tags, turns and sessions", async () => {
    const { admin, reader, provisioner, stranger } = await start({ channelCapacity: 1 });
    await admin.associate("grocer", ["work", "secret-channel"], { tags: ["secret-tag"] });
    await admin.send(event("work", "Hello"));
    await admin.send(times(2, (n) => event("secret-channel", `secret ${n}`, { target: "secret-agent" })));
    await admin.send(event("secret-elsewhere", "secret"));
    await admin.turn("grocer", { session: "secret-session" });

    expect(marksIn(await admin.inspect("grocer", { search: "secret" }))).toEqual({ 3: "hidden", 4: "elsewhere" });
    for (const request of [{}, { search: "secret" }, { search: "#3" }, { turnId: "newest" }]) {
      expect(JSON.stringify(await reader.inspect("grocer", request))).not.toContain("secret");
      expect(JSON.stringify(await stranger.inspect("grocer", request))).not.toContain("secret");
    }
    expect(await reader.inspect("grocer")).toMatchObject({ total: 1, losses: [{ cause: "dropped", upTo: 2 }] });
    await expect(reader.inspect("grocer", { session: "main" })).rejects.toMatchObject({ code: "wrong_role" });
    expect(JSON.stringify(await admin.listProblems())).toContain("secret-agent");
    expect(JSON.stringify(await provisioner.listProblems())).not.toContain("secret-agent");
    expect(await stranger.listProblems()).toEqual({ channels: [], total: 0, checked: 0 });
  });

  it("previews exactly the session's next turn, and stores nothing", async () => {
    const { admin } = await start();
    await admin.associate("grocer", ["work"]);
    await admin.send(event("work", "The budget is spent."));
    await admin.confirm("grocer", (await admin.turn("grocer", { session: "main" })).turnId);
    await admin.send(event("work", "The freezer is broken."));
    const request = { session: " main ", recap: false };
    const preview = await admin.inspect("grocer", request);
    expect(marksIn(preview)).toEqual({ 1: "seen", 2: "shown" });
    const { admin: after } = await admin.inspect("grocer", { session: "unknown" });
    expect(after).toMatchObject({ sessions: ["main"], turns: [{ session: "main", confirmed: true }] });
    expect((await admin.turn("grocer", request)).text).toBe(preview.text);
  });

  it("tells two long messages with the same text apart, in a preview and in a past turn", async () => {
    const { admin } = await start();
    await admin.associate("grocer", ["work"]);
    const list = times(90, (n) => `Item ${n} costs ${n * 7} crowns.`).join(" ");
    await admin.send([event("work", list, { senderId: "baker" }), event("work", list, { senderId: "cook" })]);
    const { text, turnId } = await admin.turn("grocer", { session: "main", maxChars: 3500 });
    expect(text.split(list)).toHaveLength(2);
    for (const request of [{ maxChars: 3500 }, { turnId }]) {
      const marks = Object.values(marksIn(await admin.inspect("grocer", request)));
      expect(marks.filter((mark) => mark === "shown")).toHaveLength(1);
    }
  });

  it("still lists the turns that showed a message which is gone", async () => {
    const { admin } = await start({ channelCapacity: 1 });
    await admin.associate("grocer", ["work"]);
    await admin.send(event("work", "The budget is spent."));
    const { turnId, text } = await admin.turn("grocer", { session: "main" });
    await admin.send(event("work", "Payday"));
    await admin.turn("grocer", { session: "main" });
    expect(await admin.inspect("grocer", { search: "#1", turnId: "newest" })).toMatchObject({
      text,
      messages: [],
      losses: [{ cause: "dropped", upTo: 1, channel: { channelId: "work" } }],
      admin: { turns: [{ turnId }] },
    });
  });

  it("does not call a person who has written there a target that matches nobody", async () => {
    const { admin } = await start();
    await admin.associate("buyer", ["work"]);
    await admin.send([
      event("work", "Hello", { senderId: "dana", actorType: "HUMAN" }),
      event("work", "May I?", { senderId: "buyer", target: "dana" }),
    ]);
    expect((await admin.listProblems()).channels).toEqual([]);
  });

  it("lists problems worst first, for the tenant or for one agent", async () => {
    const { admin } = await start();
    await admin.associate("buyer", ["a-silent", "WORK", "work", "fine"]);
    await admin.associate("auditor", ["work", "fine"], { tags: ["*"] });
    await admin.send([
      event("b-unread", "Anyone?", { target: "nobody" }),
      ...times(2, (n) => event("work", `Order ${n}`, { target: "Buyer" })),
      event("fine", "For the buyer", { target: "instance:buyer" }),
      event("fine", "For whoever reads all", { target: "role:archive" }),
    ]);
    const nearReader = { agentId: "buyer", spelling: "buyer" };
    expect(await admin.listProblems()).toMatchObject({
      channels: [
        {
          channelId: "work",
          problem: "stray_target",
          strayTargets: [{ target: "Buyer", count: 2, windowSeq: 3, nearReader }],
        },
        { channelId: "WORK", problem: "misspelt", meant: ["work"] },
        { channelId: "b-unread", problem: "unread" },
        { channelId: "a-silent", problem: "silent" },
      ],
      checked: 5,
    });
    expect(await admin.listProblems({ agentId: "buyer", limit: 1 })).toMatchObject({
      channels: [{ channelId: "work" }],
      total: 3,
    });
    expect((await admin.listReaders(" fine ")).associations.map(({ agentId }) => agentId)).toEqual([
      "auditor",
      "buyer",
    ]);
  });
}

describe("the inspection routes on memory", () => inspectionRoutes(async (options) => new Windows(NO_STORE, options)));

describeOnValkey("the inspection routes on Valkey", inspectionRoutes);

it("names the field of a bad request", async () => {
  const { call } = await startApp();
  const inspect = (body: object) => call("POST", "/channel-context/grocer/inspection", body);
  for (const [field, reply] of [
    ["session", await inspect({ session: " " })],
    ["maxChars", await inspect({ maxChars: 3 })],
    ["search", await inspect({ search: "x".repeat(1001) })],
    ["serach", await inspect({ serach: "x" })],
    ["agentId", await call("GET", "/channel-problems?agentId=")],
    ["limit", await call("GET", "/channels/work/readers?limit=0")],
  ]) {
    expect(reply).toMatchObject({ status: 400, json: { field } });
  }
});

it("normalises a long run of combining marks in short pieces, since a whole one takes quadratic time", async () => {
  const { call, associate, send } = await startApp();
  await associate("grocer", ["work"]);
  await send(event("work", `Zoe${"\u0316\u0301".repeat(16_000)} called`));
  const normalize = vi.spyOn(String.prototype, "normalize");
  onTestFinished(() => normalize.mockRestore());
  const { json } = await call("POST", "/channel-context/grocer/inspection", { search: "zoe called" });
  expect(json.matches).toBe(1);
  expect(Math.max(...normalize.mock.contexts.map((text) => String(text).length))).toBeLessThan(1000);
});

it("marks a turn that release 0.1 stored, and claims no cause that it did not record", () => {
  const turn = { at: "2026-01-02T00:00:00.000Z", shown: [3], shortened: [], unquoted: [], leftOut: [2] };
  const markOf = pastMarks("grocer", turn);
  const marks = [1, 2, 3].map((windowSeq) =>
    markOf({ windowSeq, channelId: "work", receivedAt: "2026-01-01T00:00:00.000Z" }),
  );
  expect(marks).toEqual(["absent", "left_out", "shown"]);
});
