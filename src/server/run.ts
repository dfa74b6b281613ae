import type { Settings } from "../config/settings.ts";
import { tuneHeap } from "./heap.ts";
import { createLogger } from "./logger.ts";
import { type Service, startService } from "./service.ts";

/** Runs the service as this process's one job, until SIGTERM or SIGINT. */
export async function runService(settings: Settings): Promise<Service> {
  tuneHeap();
  const logger = await createLogger(settings.logLevel);
  const service = await startService(settings, logger);
  let stopping: Promise<void> | undefined;
  for (const signal of ["SIGTERM", "SIGINT"]) {
    // Under npm, one Ctrl-C arrives twice, so a second signal must not cut the shutdown short.
    process.on(signal, () => {
      if (stopping) return;
      logger.info({ signal }, "stopping");
      stopping = service.stop();
    });
  }
  return service;
}
