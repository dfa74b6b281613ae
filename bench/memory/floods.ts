// Fails if the service's memory or its data folder passes what the manual promises.
import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { parseBytes } from "../../src/config/values.ts";
import { LIMITS, MiB } from "../../src/protocol/limits.ts";
import type { RunningService } from "../../test/support/service.ts";
import { newDataDir, residentMiB, startOurs, startValkey, stopAll } from "../speed/machine.ts";
import { messageText } from "../speed/text.ts";
import { postBody, range, takeTurn } from "../speed/traffic.ts";
import { printTable, whole } from "../table.ts";

const BOUND = parseBytes(process.env.CCW_MAX_BYTES ?? "") ?? 32 * MiB;
const CEILING_MIB = Math.max(600, (4 * BOUND) / MiB + 200);
/** The least that a message counts against the bound beyond its JSON. */
const MESSAGE_OVERHEAD = 512;

const TEXTS = range(5000).map(messageText);
const usual = (id: number) => TEXTS[id % TEXTS.length] ?? "";
const LONG = TEXTS.join("\n").slice(0, 60_000);

/** Posts ten times the bound from four senders, in batches of up to 1,000 messages or 7 MiB. */
async function flood(service: RunningService, channels: number, contentOf: (id: number) => string): Promise<void> {
  let [id, sent] = [0, 0];
  const sender = async () => {
    while (sent < 10 * BOUND) {
      let [body, count] = ["", 0];
      for (; count < LIMITS.batchMessages && body.length < 7 * MiB; count++, id++) {
        const place = { channelId: `c${id % channels}`, messageId: id, senderId: `worker-${id % 7}` };
        body += `${JSON.stringify({ ...place, messageType: "STATUS", content: contentOf(id) })}\n`;
      }
      sent += body.length + count * MESSAGE_OVERHEAD;
      await postBody(service, body, count);
    }
  };
  await Promise.all(range(4).map(sender));
}

const FLOODS: Record<string, (service: RunningService) => Promise<void>> = {
  "Usual messages, and then turns that read them all": async (service) => {
    const agents = range(Math.ceil((12 * BOUND) / MiB));
    await flood(service, agents.length, usual);
    for (const agent of agents) {
      await service.client.associate(`agent-${agent}`, [`c${agent}`]);
      for (const _ of range(3)) await takeTurn(service, agent);
    }
  },
  "Empty messages, on ever-new channels": (service) => flood(service, Number.POSITIVE_INFINITY, () => ""),
  "Messages of 60,000 characters": (service) => flood(service, Number.POSITIVE_INFINITY, () => LONG),
};

export async function floods(): Promise<void> {
  const results = [];
  for (const [traffic, run] of Object.entries(FLOODS)) {
    const folder = newDataDir();
    const peaks = [];
    for (const env of [{ CCW_DATA_DIR: folder }, (await startValkey()).env]) {
      const service = await startOurs({ CCW_MAX_BYTES: String(BOUND), ...env });
      await run(service);
      peaks.push(residentMiB(service).peak);
      // A kill, so that the database's log is counted too.
      await service.stop("SIGKILL");
    }
    const disk = readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
    results.push({ traffic, peaks, disk: disk / BOUND });
    await stopAll();
  }
  printTable(
    `Peak resident memory without the model, at a bound of ${whole(BOUND / MiB)} MiB and a ceiling of ${whole(CEILING_MIB)}`,
    ["Ten times the bound in", "With a data folder, MiB", "A replica on Valkey, MiB", "The folder, × bound"],
    results.map(({ traffic, peaks, disk }) => [traffic, ...peaks.map(whole), disk.toFixed(1)]),
  );
  assert.ok(Math.max(...results.flatMap(({ peaks }) => peaks)) <= CEILING_MIB, "the memory passed its ceiling");
  assert.ok(Math.max(...results.map(({ disk }) => disk)) <= 3, "the folder passed three times the bound");
}
