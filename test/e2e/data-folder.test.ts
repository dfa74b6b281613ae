// The built service on its data folder, through what happens to a machine.
import { cpSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import type { ChannelClient } from "../../src/client/index.ts";
import { digest } from "../../src/turn/digest.ts";
import { startServing } from "../support/clean-room.ts";
import { end, freePort, scratchFolder, until } from "../support/processes.ts";
import { serve } from "../support/serve.ts";
import { CCW, event } from "../support/service.ts";

function newFolder() {
  const scratch = scratchFolder();
  onTestFinished(scratch.remove);
  const path = join(scratch.path, "data");
  return { path, env: { CCW_DATA_DIR: path, CCW_CHANNEL_CAPACITY: "10000" } };
}

const filesIn = (folder: string) => readdirSync(folder).map((name) => join(folder, name));
const fingerprint = (folder: string) => filesIn(folder).map((file) => [file, digest(readFileSync(file, "latin1"))]);
const held = async (client: ChannelClient) =>
  (await client.getContext("a", { limit: 10_000 })).messages.map(({ content }) => content);
const reports = (count: number, name = "Report") => Array.from({ length: count }, (_, n) => event("c", `${name} ${n}`));
const ONE_LINE = /exited with [1-9]: [^\n]*CCW_DATA_DIR[^\n]*\n$/;

async function stoppedAfter(count: number) {
  const folder = newFolder();
  const service = await serve(folder.env);
  await service.client.associate("a", ["c"]);
  await service.client.send(reports(count));
  await service.stop("SIGTERM");
  return folder;
}

it("keeps all that it acknowledged through kill -9 in mid-traffic, and shows it in a confirmed turn", async () => {
  const { env } = await stoppedAfter(1);
  const acknowledged = ["Report 0"];
  const shown = new Set<number>();
  async function takeTurn(client: ChannelClient) {
    const turn = await client.turn("a", { session: "main", maxChars: 200_000 });
    expect(turn.text).not.toMatch(/^\[restart\]/m);
    for (const windowSeq of turn.shown) shown.add(windowSeq);
    await client.confirm("a", turn.turnId);
  }

  let sent = 0;
  for (const goal of [20, 60, 120]) {
    const { client, stop } = await serve(env);
    const post = async () => {
      const content = `Message ${sent++}`;
      await client.send(event("c", content));
      acknowledged.push(content);
    };
    const repeat = async (step: () => Promise<void>) => {
      for (;;) await step();
    };
    const traffic = Promise.allSettled([post, post, post, () => takeTurn(client)].map(repeat));
    await until("traffic", () => acknowledged.length >= goal);
    await stop("SIGKILL");
    for (const { reason } of (await traffic) as PromiseRejectedResult[]) expect(reason.name).not.toBe("AssertionError");
  }

  const { client } = await serve(env);
  const { messages } = await client.getContext("a", { limit: 10_000 });
  expect(messages.map(({ content }) => content)).toEqual(expect.arrayContaining(acknowledged));
  expect(messages.map(({ windowSeq }) => windowSeq)).toEqual(messages.map((_, index) => index + 1));
  await takeTurn(client);
  expect(shown.size).toBe(messages.length);
});

it("refuses writes whole while it cannot grow, and goes on reading and giving turns", async () => {
  const { path, env } = await stoppedAfter(1);
  const limited = ["sh", "-c", 'ulimit -f 1024 && exec "$0" "$@"', process.execPath, CCW, "serve"];
  const { client, child } = await startServing(path, limited, { ...env, CCW_PORT: `${await freePort()}` });
  const accepted = ["Report 0"];
  const refusal = await until("a refusal", () => {
    const batch = [0, 1].map((n) => `${accepted.length + n} ${"x".repeat(20_000)}`);
    return client.send(batch.map((content) => event("c", content))).then(
      () => void accepted.push(...batch),
      (error) => error,
    );
  });
  expect(refusal).toMatchObject({ status: 503 });
  expect(await held(client)).toEqual(accepted);
  expect((await client.turn("a", { session: "main" })).text).toContain("xxx");
  await end(child);

  const withRoom = await serve(env);
  await withRoom.client.send(event("c", "Room again"));
  expect(await held(withRoom.client)).toEqual([...accepted, "Room again"]);
});

it.each([
  ["cut in half", (file: string) => truncateSync(file, Math.floor(statSync(file).size / 2))],
  ["cut to nothing", (file: string) => truncateSync(file, 0)],
  ["overwritten", (file: string) => writeFileSync(file, "Something else\n".repeat(1000))],
])("does not start on a database that was %s, and leaves it as it is", async (_case, damage) => {
  const { path, env } = await stoppedAfter(500);
  damage(filesIn(path).sort((a, b) => statSync(b).size - statSync(a).size)[0]);
  const before = fingerprint(path);
  await expect(serve(env)).rejects.toThrow(ONE_LINE);
  expect(fingerprint(path)).toEqual(before);
});

it("does not start on a damaged log, leaves it as it is, and starts once that is moved away", async () => {
  const { path, env } = await stoppedAfter(1);
  const { client, stop } = await serve(env);
  for (const report of reports(10, "Logged")) await client.send(report);
  await stop("SIGKILL");
  const log = join(path, "window.db-wal");
  const bytes = readFileSync(log);
  bytes[bytes.length >> 1] ^= 1;
  writeFileSync(log, bytes);
  const before = fingerprint(path);
  const { message } = await serve(env).catch((error) => error);
  expect(message).toMatch(ONE_LINE);
  expect(message).toMatch(/damaged window.db-wal.*move that file away/);
  expect(fingerprint(path)).toEqual(before);
  rmSync(log);
  expect(await held((await serve(env)).client)).toEqual(["Report 0"]);
});

it("tells a session that was further on than a restored copy, also after the counter has passed it", async () => {
  const [{ path, env }, backup] = [await stoppedAfter(2), newFolder()];
  cpSync(path, backup.path, { recursive: true });
  const later = await serve(env);
  await later.client.send(reports(3, "Lost"));
  const { turnId } = await later.client.turn("a", { session: "main" });
  await later.client.confirm("a", turnId);
  const { epoch, lastWindowSeq: since } = await later.client.getContext("a");
  await later.stop("SIGTERM");

  rmSync(path, { recursive: true });
  cpSync(backup.path, path, { recursive: true });
  const { client } = await serve(env);
  await client.send(reports(5, "Since"));
  expect(await client.getContext("a", { since, epoch })).toMatchObject({ cursorReset: true, messages: { length: 7 } });
  const turn = await client.turn("a", { session: "main", after: turnId, recap: false });
  expect(turn).toMatchObject({ text: expect.stringMatching(/^\[restart\]/m), shown: { length: 7 } });
});

it("keeps a second service out, without harm to the first", async () => {
  const { env } = newFolder();
  const { client, stop } = await serve(env);
  await client.associate("a", ["c"]);
  await expect(serve(env)).rejects.toThrow(ONE_LINE);
  await client.send(event("c", "Still ours"));
  await stop("SIGKILL");
  expect(await held((await serve(env)).client)).toEqual(["Still ours"]);
});
