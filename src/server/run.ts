import type { Settings } from "../config/settings.ts";
import { Metrics } from "../http/metrics.ts";
import { openLog } from "./logger.ts";
import { type Service, startService } from "./service.ts";

/** Runs the service as this process's one job, until SIGTERM or SIGINT. */
export async function runService(settings: Settings): Promise<Service> {
  const metrics = new Metrics().includeProcess();
  const log = await openLog(settings.logLevel, () => metrics.countDroppedLogLine());
  const service = await startService(settings, log.logger, metrics);
  let stopping: Promise<void> | undefined;
  const stop = () => (stopping ??= service.stop().finally(log.close));
  for (const signal of ["SIGTERM", "SIGINT"]) {
    // Under npm, one Ctrl-C arrives twice, so a second signal must not cut the shutdown short.
    process.on(signal, () => {
      if (!stopping) log.logger.info({ signal }, "stopping");
      void stop();
    });
  }
  return { ...service, stop };
}
