import { afterAll, beforeAll, onTestFinished } from "vitest";
import { ChannelClient } from "../../../src/client/index.ts";
import { parseStoreAddress } from "../../../src/store/valkey/address.ts";
import { type Timing, ValkeyStore } from "../../../src/store/valkey/valkey-store.ts";
import type { WindowOptions } from "../../../src/window/options.ts";
import { Windows } from "../../../src/window/windows.ts";
import { startApp } from "../../support/app.ts";
import { findProgram } from "../../support/processes.ts";
import { describeNeeding } from "../../support/programs.ts";
import { VALKEY_PROGRAMS, ValkeyServer } from "../../support/valkey.ts";
import { BOUNDS, handle, type OpenStore } from "../handle.ts";

const SILENT = { info(_details: object, _message: string) {}, warn(_details: object, _message: string) {} };

/** Longer than any test may last. */
export const NEVER_MS = 600_000;

export function describeWithValkey(name: string, suite: (program: string) => void) {
  describeNeeding(findProgram(...VALKEY_PROGRAMS), "valkey-server or redis-server on PATH", name, suite);
}

/** A suite on one server, which is emptied for each engine that is not a restart. */
export function describeOnValkey(name: string, suite: (open: OpenStore, server: () => ValkeyServer) => void) {
  describeWithValkey(name, (program) => {
    let server: ValkeyServer;
    beforeAll(async () => {
      server = await (await ValkeyServer.create(program)).start();
    });
    afterAll(() => server.dispose());
    suite(
      async (options, isRestart) => {
        if (!isRestart) await server.call("FLUSHALL");
        return new Windows(await openStore(server.url, { beatMs: 500 }), options);
      },
      () => server,
    );
  });
}

/** A server that ends with the current test. */
export async function startValkey(...args: Parameters<typeof ValkeyServer.create>) {
  const server = await ValkeyServer.create(...args);
  onTestFinished(() => server.dispose());
  return server.start();
}

/** Closed when the current test ends. Nothing in it times out or repeats unless the test asks for that. */
export async function openStore(url: string, timing: Partial<Timing> = {}, log = SILENT) {
  const store = await ValkeyStore.open(parseStoreAddress(url), log, {
    timeoutMs: NEVER_MS,
    beatMs: NEVER_MS,
    ...timing,
  });
  onTestFinished(() => store.close());
  return store;
}

/** One replica's window of tenant "t". */
export async function openReplica(url: string, options: Partial<WindowOptions> = {}) {
  const windows = new Windows(await openStore(url, { beatMs: 500 }), { ...BOUNDS, ...options });
  onTestFinished(() => windows.close());
  return handle(windows.tenant("t"), options.clock);
}

/** The API on Valkey in this process. */
export async function serveHere(
  url: string,
  timing: Partial<Timing> = {},
  options: Parameters<typeof startApp>[0] = {},
) {
  let output = "";
  const note = (details: object, message: string) => (output += `${message} ${JSON.stringify(details)}\n`);
  const records = await openStore(url, { beatMs: 50, ...timing }, { info: note, warn: note });
  const app = await startApp({ ...options, store: new Windows(records, { ...BOUNDS, ttlMs: NEVER_MS, ...options }) });
  const client = new ChannelClient({ baseUrl: app.url, timeoutMs: NEVER_MS });
  return { ...app, client, output: () => output + app.log() };
}
