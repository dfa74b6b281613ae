// Two tenants differ only in messages that the agent "me" may not see. Whatever it does, it must be given the same words.
import fc from "fast-check";
import { expect, it, onTestFinished, vi } from "vitest";
import { NOON } from "../store/handle.ts";
import { startApp } from "../support/app.ts";

const oneOf = fc.constantFrom;
const maybe = <Value>(arbitrary: fc.Arbitrary<Value>) => fc.option(arbitrary, { nil: undefined, freq: 2 });

const content = oneOf("Buy milk.", "The budget is spent.", "Never deploy on Friday.", "A report. ".repeat(60));
const messageType = oneOf("STATUS", "QUERY", "COMMAND", "PROPOSE", "RESPONSE", "DONE", "HANDOFF");
const number = maybe(fc.integer({ min: 1, max: 12 }));
const pinnedUntil = maybe(fc.constant(new Date(NOON + 30 * 86_400_000).toISOString()));
const said = {
  content,
  messageType,
  pinnedUntil,
  replaces: number,
  senderId: oneOf("bob", "eve", "ana"),
  actorType: maybe(fc.constant("HUMAN")),
  correlationId: maybe(oneOf("k", "l", "#1", "#2")),
  channelName: maybe(oneOf("home", "vault")),
};
const visible = fc.record({ ...said, channelId: oneOf("team", "news"), target: maybe(fc.constant("me")) });
const hidden = fc.oneof(
  fc.record({ ...said, channelId: oneOf("team", "news"), target: oneOf("bob", "ana", "role:cook") }),
  fc.record({ ...said, channelId: fc.constant("elsewhere"), target: maybe(oneOf("me", "role:qa")) }),
);
const asking = (route: string, body: object) => fc.record({ route: fc.constant(route), body: fc.record(body) });
const step = fc.oneof(
  fc.record({ events: visible.map((event) => [event, event]) }),
  fc.record({ events: fc.tuple(hidden, hidden) }),
  fc.record({ minutes: oneOf(6, 70, 1500) }),
  asking("wake", { session: fc.constant("main") }),
  asking("search", { query: maybe(content), windowSeq: number, senderId: maybe(oneOf("@Ana", "eve")) }),
  asking("turns", {
    session: oneOf("main", "other"),
    prompt: maybe(content),
    maxChars: oneOf(500, 6000),
    recap: fc.boolean(),
    quiet: fc.boolean(),
    tools: fc.boolean(),
  }),
  asking("messages", {
    content,
    messageType: maybe(messageType),
    channelId: maybe(oneOf("team", "home", "vault")),
    target: maybe(oneOf("Bob", "ana", "role:cook")),
    replyTo: number,
    replaces: number,
  }),
);

it("gives an agent no word that depends on a message which it may not see", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const tokens = [{ token: "first", role: "admin", tenant: "first" }];
  const s = await startApp({ tokens, ttlMs: 60 * 86_400_000 });

  async function world() {
    const name = `t${tokens.length}`;
    tokens.push({ token: name, role: "admin", tenant: name });
    s.app.gate.replaceTokens(tokens.slice(-2));
    const authorization = `Bearer ${name}`;
    const call = async (path: string, body?: object) => (await s.call("POST", path, body, { authorization })).json;
    await call("/associations", { agentId: "me", channelIds: ["news"] });
    await call("/associations", { agentId: "me", channelIds: ["team"], tags: ["can:post", "role:qa"] });
    await call("/associations", { agentId: "bob", channelIds: ["team", "elsewhere"], tags: ["can:post"] });
    return {
      send: (event: object) => call("/messages", event),
      async ask(route: string, body: object) {
        const { turnId, ...words } = (await call(`/channel-context/me/${route}`, body)) ?? {};
        if (turnId) await call(`/channel-context/me/turns/${turnId}/confirm`);
        return words;
      },
    };
  }

  const property = fc.asyncProperty(fc.array(step, { minLength: 25, maxLength: 40 }), async (steps) => {
    vi.setSystemTime(NOON);
    const [one, other] = [await world(), await world()];
    for (const { events, minutes, route, body } of steps) {
      if (events) await Promise.all([one.send(events[0]), other.send(events[1])]);
      else if (minutes) vi.setSystemTime(Date.now() + minutes * 60_000);
      else expect(await one.ask(route, body)).toEqual(await other.ask(route, body));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 25, endOnFailure: true });
});
