import { pino } from "pino";
import { onTestFinished } from "vitest";
import { ChannelClient } from "../../src/client/index.ts";
import { readSettings } from "../../src/config/settings.ts";
import { Metrics } from "../../src/http/metrics.ts";
import { startService } from "../../src/server/service.ts";
import { until } from "../support/processes.ts";

/** The whole service in this process, set up by its variables. The caller stops it. */
export async function startHere(env: Record<string, string> = {}) {
  const service = await startService(
    readSettings({ CCW_PORT: "0", CCW_DATA_DIR: "off", CCW_MODEL: "off", ...env }),
    pino({ enabled: false }),
    new Metrics(),
  );
  const { url } = service;
  let stopping: Promise<void> | undefined;
  return {
    url,
    port: Number(new URL(url).port),
    env: { CCW_URL: url },
    client: new ChannelClient({ baseUrl: url, token: env.CCW_ADMIN_TOKEN, timeoutMs: 20_000 }),
    stop: () => (stopping ??= service.stop()),
  };
}

/** Stops when the current test ends. */
export async function serve(env: Record<string, string> = {}) {
  const service = await startHere(env);
  onTestFinished(service.stop);
  // After a restart on the same port, fetch may still hold a connection to the earlier service.
  if (env.CCW_PORT) await until("the service", () => service.client.health().then(() => true));
  return service;
}

/** The first free one of some ports on the Fetch standard's list of bad ports. */
export async function serveOnBlockedPort([port, ...others] = [10080, 6697, 6679, 6669, 6668, 6667]) {
  return serve({ CCW_PORT: String(port) }).catch((error) =>
    others.length > 0 ? serveOnBlockedPort(others) : Promise.reject(error),
  );
}
