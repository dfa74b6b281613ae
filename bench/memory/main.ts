// Floods a service with ten times its byte bound, and fails if its resident memory passes the promised ceiling. Needs Linux.
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { request } from "undici";
import { MiB } from "../../src/protocol/limits.ts";
import { launchService, type RunningService } from "../../test/support/service.ts";
import { printTable, whole } from "../table.ts";

const BOUND = 64 * MiB;
const CEILING = 2 * BOUND + 150 * MiB;
const STALLED_PEERS = 200;

const line = (channel: string, id: number, chars: number) =>
  `{"channelId":"${channel}","messageId":${id},"senderId":"s","messageType":"STATUS","content":"${"x".repeat(chars)}"}\n`;

/** Posts ten times the bound from four senders, in batches of up to 1,000 messages or `batchBytes`. */
async function flood({ url }: RunningService, lineOf: (id: number) => string, batchBytes = MiB): Promise<void> {
  let [id, sent] = [0, 0];
  const sender = async () => {
    while (sent < 10 * BOUND) {
      let body = "";
      for (let count = 0; count < 1000 && body.length < batchBytes; count++) body += lineOf(id++);
      sent += body.length;
      const reply = await request(`${url}/messages`, { method: "POST", body });
      const text = await reply.body.text();
      if (reply.statusCode !== 200 || JSON.parse(text).duplicates > 0)
        throw new Error(`a post was not stored: ${text}`);
    }
  };
  await Promise.all([sender(), sender(), sender(), sender()]);
}

/** Opens connections that write these parts and then neither send nor read. */
async function stall({ port }: RunningService, ...parts: (string | Buffer)[]): Promise<void> {
  const sockets = Array.from({ length: STALLED_PEERS }, () =>
    connect(port, "127.0.0.1")
      .on("error", () => {})
      .pause(),
  );
  for (const socket of sockets) for (const part of parts) socket.write(part);
  await sleep(8000);
  for (const socket of sockets) socket.destroy();
}

const SCENARIOS: Record<string, (service: RunningService) => Promise<void>> = {
  "200 characters each, ever-new channels and ids": (service) => flood(service, (id) => line(`c${id}`, id, 200)),
  "The same with empty messages": (service) => flood(service, (id) => line(`c${id}`, id, 0)),
  "The same with 60,000 characters, in bodies of 7 MiB": (service) =>
    flood(service, (id) => line(`c${id}`, id, 60_000), 7 * MiB),
  "One long-lived message among 50 short-lived": (service) =>
    flood(service, (id) => line(id % 50 ? "busy" : `c${id}`, id, 200)),
  "200 senders that stall after 7 MiB": (service) =>
    stall(
      service,
      `POST /messages HTTP/1.1\r\nHost: localhost\r\nContent-Length: ${8 * MiB}\r\n\r\n`,
      Buffer.alloc(7 * MiB, " "),
    ),
  "200 readers that stall in a window of 6 MB": async (service) => {
    await service.client.associate("a", ["c"]);
    await service.client.send(Array.from({ length: 100 }, (_, id) => JSON.parse(line("c", id, 60_000))));
    await stall(service, "GET /channel-context/a HTTP/1.1\r\nHost: localhost\r\n\r\n");
  },
};

function residentBytes({ child }: RunningService, field: "VmRSS" | "VmHWM"): number {
  return 1024 * Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))?.[1]);
}

const rows: string[][] = [];
for (const [name, run] of Object.entries(SCENARIOS)) {
  const service = await launchService({ CCW_MAX_BYTES: String(BOUND), CCW_LOG_LEVEL: "error" });
  try {
    const idle = residentBytes(service, "VmRSS");
    await run(service);
    const peak = residentBytes(service, "VmHWM");
    const held = Number(/^ccw_bytes_held (\d+)/m.exec(await service.client.metrics())?.[1]);
    const perByte = held > BOUND / 2 ? ((peak - idle) / held).toFixed(1) : "";
    rows.push([name, whole(idle / MiB), whole(peak / MiB), (peak / CEILING).toFixed(2), perByte]);
    if (peak >= CEILING) process.exitCode = 1;
  } finally {
    await service.stop();
  }
}
const header = ["Traffic", "Idle, MiB", "Peak, MiB", "Peak ÷ ceiling", "Growth for each byte held"];
printTable(
  `Resident memory on Node ${process.version}, with a bound of ${BOUND / MiB} MiB and a ceiling of ${CEILING / MiB} MiB`,
  header,
  rows,
);
