import { setFlagsFromString } from "node:v8";
import { createLogger } from "./logger.ts";
import { type Service, startService } from "./service.ts";
import type { Settings } from "./settings.ts";

/** Runs the service as this process's one job, until SIGTERM or SIGINT. */
export async function runService(settings: Settings): Promise<Service> {
  // By default V8 lets the heap grow to four times what is live, which would make CCW_MAX_BYTES a poor guide.
  setFlagsFromString("--heap-growing-percent=40");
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
