import { once } from "node:events";
import { beforeEach, expect, it } from "vitest";
import { times } from "../store/handle.ts";
import { startApp } from "../support/app.ts";
import { stopClock } from "../support/clock.ts";
import { event } from "../support/service.ts";

const AGENTS = 200;

beforeEach(stopClock);

/** Each request connects after the one before it. Gives their statuses and names, in the order of the replies. */
async function burst(s: Awaited<ReturnType<typeof startApp>>, requests: [string, string, object?][]) {
  const answered: string[] = [];
  const replies = requests.map(async ([name, line, body]) => {
    const text = body ? JSON.stringify(body) : "";
    const socket = s.socket();
    socket.write(`${line} HTTP/1.1\r\nHost: localhost\r\nContent-Length: ${text.length}\r\n\r\n${text}`);
    const [reply] = await once(socket, "data");
    answered.push(`${String(reply).split(" ")[1]} ${name}`);
  });
  await Promise.all(replies);
  return answered;
}

async function team(messages: number) {
  const s = await startApp({ channelCapacity: messages });
  for (let sent = 0; sent < messages; sent += 100) await s.send(times(100, (i) => event("c", `Report ${sent + i}`)));
  for (let i = 0; i < AGENTS; i++) await s.associate(`a${i}`, ["c"], ["can:post"]);
  return s;
}

it.each([
  ["turns", (i: number) => [`POST /channel-context/a${i}/turns`, { session: "main" }]],
  ["inspections", (i: number) => [`POST /channel-context/a${i}/inspection`, {}]],
])("answers a post before most of the %s that connected earlier", async (name, requestOf) => {
  const answered = await burst(await team(100), [
    ...times(AGENTS, (i) => [name, ...requestOf(i)]),
    ["post", "POST /messages", event("c", "The budget is spent.")],
  ]);
  expect(new Set(answered)).toEqual(new Set([`200 ${name}`, "200 post"]));
  expect(answered.indexOf("200 post")).toBeLessThan(AGENTS / 2);
});

it("answers an agent's post before most of the large reads that came earlier", async () => {
  const answered = await burst(await team(2100), [
    ...times(AGENTS, (i) => ["read", `GET /channel-context/a${i}?limit=10000`]),
    ["post", "POST /channel-context/a0/messages", { content: "The budget is spent." }],
  ]);
  expect(new Set(answered)).toEqual(new Set(["200 read", "200 post"]));
  expect(answered.indexOf("200 post")).toBeLessThan(AGENTS / 2);
});
