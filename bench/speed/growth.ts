import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { LIMITS } from "../../src/protocol/limits.ts";
import { until } from "../../test/support/processes.ts";
import type { RunningService } from "../../test/support/service.ts";
import { printTable, whole } from "../table.ts";
import { assertPostsWereStored } from "./beside-peers.ts";
import { compare, Load, rawRequest } from "./load.ts";
import { metricOf, startOurs, stopLater } from "./machine.ts";
import { populate, posts, reads } from "./traffic.ts";

/** Keeps 10,000 full channels within the default byte bound. */
const PER_CHANNEL = 10;

async function filled(count: number): Promise<RunningService> {
  const service = await startOurs({ CCW_CHANNEL_CAPACITY: String(PER_CHANNEL) });
  await populate(service, count, PER_CHANNEL);
  assert.equal((await service.client.getContext(`agent-${count - 1}`)).messages.length, 3 * PER_CHANNEL);
  return service;
}

async function holdReaders(service: RunningService): Promise<void> {
  for (let agent = 0; agent < LIMITS.waitingReaders; agent++) {
    const socket = connect(service.port, "127.0.0.1").on("error", () => {});
    stopLater(async () => socket.destroy());
    await once(socket, "connect");
    socket.write(
      rawRequest({ path: `/channel-context/agent-${agent}?since=${10_000 * PER_CHANNEL}&waitMs=${LIMITS.waitMs}` }),
    );
  }
  await until("the readers", async () => (await metricOf(service, "ccw_waiting_readers")) === LIMITS.waitingReaders);
}

export async function growth(): Promise<void> {
  const rows: string[][] = [];
  async function measure(work: string, small: Load, large: Load): Promise<void> {
    const result = await compare({ small, large });
    rows.push([
      work,
      whole(result.rate("small")),
      whole(result.rate("large")),
      result.ratio("large", "small").toFixed(2),
    ]);
  }
  const [small, large] = [await filled(1000), await filled(10_000)];
  const readsOf = ({ url }: RunningService, agents: number) => new Load(url, reads(10_000, agents, "limit=10"));
  await measure("Read 10: 1,000, then 10,000 agents and channels", readsOf(small, 1000), readsOf(large, 10_000));

  const [quiet, crowded] = [await filled(10_000), await filled(10_000)];
  await holdReaders(crowded);
  const elsewhere = posts(3000, 3).map(({ path, body }) => ({ path, body: body?.replace("00000000-", "ffffffff-") }));
  await measure(
    "Post one: no readers, then 10,000 waiting on other channels",
    new Load(quiet.url, elsewhere),
    new Load(crowded.url, elsewhere),
  );
  assert.equal(await metricOf(crowded, "ccw_waiting_readers"), LIMITS.waitingReaders);

  const postsTo = ({ url }: RunningService, channels: number) => new Load(url, posts(120_000, channels));
  await measure("Post one: 1,000, then 10,000 agents and channels", postsTo(small, 1000), postsTo(large, 10_000));
  for (const service of [small, large, crowded]) await assertPostsWereStored(service);
  printTable("Growth", ["Work", "Small, a second", "Large, a second", "Large ÷ small"], rows);
}
