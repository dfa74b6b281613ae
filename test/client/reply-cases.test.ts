import { describe, expect, it, onTestFinished, vi } from "vitest";
import { directFetch } from "../../src/client/direct-fetch.ts";
import { ChannelClient, type FollowEvent, HttpError, InvalidReplyError } from "../../src/client/index.ts";
import { event } from "../support/service.ts";
import { mockServer } from "./mock-server.ts";
import { bodyOf, CASES, type CaseReply } from "./reply-cases.ts";

async function scripted(replies: CaseReply[]) {
  const queue = [...replies];
  const { url, requests } = await mockServer((_request, response) => {
    const reply = queue.shift() ?? { status: 401, text: "" };
    response.writeHead(reply.status ?? 200, reply.headers).end(bodyOf(reply));
  });
  return { client: new ChannelClient({ baseUrl: url, timeoutMs: 20_000, fetch: directFetch }), requests };
}

const CALLS = {
  getContext: (client) => client.getContext("grocer"),
  briefing: (client) => client.briefing("grocer"),
  turn: (client) => client.turn("grocer", { session: "main" }),
  confirm: (client) => client.confirm("grocer", "t1"),
  history: (client) => client.history("grocer"),
  search: (client) => client.search("grocer"),
  post: (client) => client.post("grocer", { content: "x" }),
  send: (client) => client.send(event("pantry", "x")),
  associate: (client) => client.associate("grocer", ["pantry"]),
  dissociate: (client) => client.dissociate("grocer"),
  deleteChannel: (client) => client.deleteChannel("pantry"),
} satisfies Record<string, (client: ChannelClient) => Promise<unknown>>;

function withPlainTimes(result: unknown): unknown {
  const plain = (key: string, value: string) => (/(At|Activity)$/.test(key) ? new Date(value).toISOString() : value);
  return JSON.parse(JSON.stringify(result), plain);
}

function lineOf(followed: FollowEvent): string {
  const detail = followed.type === "message" ? followed.message.content : followed.type === "loss" && followed.cause;
  return [followed.type, detail, `${followed.cursor.since}@${followed.cursor.epoch ?? ""}`].filter(Boolean).join(" ");
}

/** Time runs a hundred times as fast for the pauses between reads. A call's deadline is not such a timer. */
function skipPauses(): void {
  const real = setTimeout;
  vi.stubGlobal("setTimeout", (done: () => void, ms: number) => real(done, ms / 100));
  onTestFinished(() => void vi.unstubAllGlobals());
}

describe("given a reply, the client", () => {
  for (const { name, call, reply, gives, unreadable, refused } of CASES.replies) {
    it(name, async () => {
      const { client, requests } = await scripted([reply]);
      const outcome = await CALLS[call](client).catch((error) => error);
      if (gives) {
        expect(withPlainTimes(outcome)).toMatchObject(gives);
      } else if (refused) {
        expect(outcome).toBeInstanceOf(HttpError);
        expect({ status: outcome.status, code: outcome.code ?? null }).toEqual(refused);
      } else {
        expect(outcome).toBeInstanceOf(InvalidReplyError);
        expect(outcome.message).toContain(unreadable);
      }
      expect(requests).toHaveLength(1);
    });
  }
});

describe("given a series of replies, follow", () => {
  for (const { name, reads, events } of CASES.follows) {
    it(name, async () => {
      const { client, requests } = await scripted(reads.map((read) => read.reply));
      skipPauses();
      const [since, epoch] = reads[0]?.cursor.split("@") ?? [];
      const lines: string[] = [];
      const following = async () => {
        for await (const followed of client.follow("grocer", { since: Number(since), epoch: epoch || null })) {
          lines.push(lineOf(followed));
        }
      };
      await expect(following()).rejects.toMatchObject({ status: 401 });
      expect(lines).toEqual(events);
      const queries = requests.slice(0, -1).map(({ url }) => new URLSearchParams(url?.split("?")[1]));
      const cursors = queries.map((query) => `${query.get("since")}@${query.get("epoch") ?? ""}`);
      expect(cursors).toEqual(reads.map((read) => read.cursor));
    });
  }
});
