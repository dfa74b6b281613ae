import assert from "node:assert/strict";
import type { RunningService } from "../../test/support/service.ts";
import { printTable, whole } from "../table.ts";
import { type Call, type Comparison, compare, Load, sample } from "./load.ts";
import { metricOf, startOurs } from "./machine.ts";
import { startBare, startNchan } from "./peers.ts";
import { mixed, populate, posts, qhorusEvent, range, shortEvent } from "./traffic.ts";

const HEADER = ["Work", "Ours, a second", "× bare Fastify", "× Nchan"];

export const windowAfter = (since: number): Call => ({ path: `/channel-context/agent-0?since=${since}` });

function row(work: string, result: Comparison<"ours" | "bare" | "nchan">, perRequest = 1): string[] {
  const toNchan = result.ratio("ours", "nchan") * perRequest;
  return [work, whole(result.rate("ours") * perRequest), result.ratio("ours", "bare").toFixed(2), toNchan.toFixed(2)];
}

async function countIn(url: string, call: Call): Promise<number> {
  return (await (await sample(url, call)).text()).split('"messageType"').length - 1;
}

/** Fills Nchan as `populate` fills our service, and gives the call that reads each number of new messages. */
async function populateNchan(url: string): Promise<Record<number, Call>> {
  const publishThenRead = async (ids: number[]) => {
    for (const id of ids) await sample(url, { path: `/pub/${id % 3}`, body: JSON.stringify(qhorusEvent(id, id % 3)) });
    const { headers } = await sample(url, { path: "/sub" });
    return { "If-Modified-Since": headers.get("last-modified") ?? "", "If-None-Match": headers.get("etag") ?? "" };
  };
  const [at290, at300] = [await publishThenRead(range(290)), await publishThenRead(range(10, 290))];
  return { 0: { path: "/poll", headers: at300 }, 10: { path: "/sub", headers: at290 }, 300: { path: "/sub" } };
}

export async function readsBesidePeers(): Promise<void> {
  const [ours, nchan] = [await startOurs(), await startNchan()];
  await populate(ours, 3, 100);
  const nchanReads = await populateNchan(nchan);
  const rows = [];
  for (const [work, count] of [
    ["Read, nothing new", 0],
    ["Read, 10 new", 10],
    ["Read, all 300", 300],
  ] as const) {
    const [read, nchanRead] = [windowAfter(300 - count), nchanReads[count] as Call];
    assert.deepEqual([await countIn(ours.url, read), await countIn(nchan, nchanRead)], [count, count]);
    const bare = await startBare(ours.url, read);
    const loads = {
      ours: new Load(ours.url, [read]),
      bare: new Load(bare, [read]),
      nchan: new Load(nchan, [nchanRead]),
    };
    rows.push(row(work, await compare(loads)));
  }
  printTable("Reads by one agent with 3 channels of 100 messages", HEADER, rows);
}

export async function postsBesidePeers(): Promise<void> {
  const [ours, nchan] = [await startOurs(), await startNchan()];
  await populate(ours, 3, 100);
  const rows = [];
  for (const [fields, event] of [
    ["12 fields", qhorusEvent],
    ["4 fields", shortEvent],
  ] as const) {
    const singles = posts(30_000, 3, 1, event);
    const nchanLoad = new Load(
      nchan,
      singles.map(({ body }, n) => ({ path: `/pub/${n % 3}`, body })),
    );
    for (const [work, size] of [
      ["Post one", 1],
      ["Post batches of 100, in messages", 100],
    ] as const) {
      const calls = size === 1 ? singles : posts(300, 3, size, event);
      const bare = await startBare(ours.url, windowAfter(0), calls[0]);
      const result = await compare({ ours: new Load(ours.url, calls), bare: new Load(bare, calls), nchan: nchanLoad });
      rows.push(row(`${work}: ${fields}`, result, size));
    }
  }
  await assertPostsWereStored(ours);
  assert.equal(await countIn(nchan, { path: "/sub" }), 300);
  printTable("Posts to those channels", HEADER, rows);
}

export async function spreadBesideBare(): Promise<void> {
  const ours = await startOurs();
  await populate(ours, 1000, 100);
  const rows = [];
  for (const [work, count] of [
    ["The newest 10", 10],
    ["All 300", 300],
  ] as const) {
    const calls = mixed(1000, `limit=${count}`);
    const [post, read] = calls as [Call, Call];
    assert.equal(await countIn(ours.url, read), count);
    const bare = await startBare(ours.url, read, post);
    const result = await compare({ ours: new Load(ours.url, calls), bare: new Load(bare, calls) });
    rows.push([work, whole(result.rate("ours")), result.ratio("ours", "bare").toFixed(2)]);
  }
  printTable("Reads spread over 1,000 agents, with every tenth request a post", HEADER.slice(0, 3), rows);
}

/** A duplicate is cheaper than a stored message, so many of them would flatter the rate. */
export async function assertPostsWereStored(service: RunningService): Promise<void> {
  const count = (outcome: string) => metricOf(service, `ccw_messages_total{outcome="${outcome}"}`);
  assert.ok((await count("duplicate")) < (await count("accepted")) / 100, "over 1% of the posts were duplicates");
}
