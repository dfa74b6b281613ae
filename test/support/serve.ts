import { onTestFinished } from "vitest";
import { launchService, type RunningService } from "./service.ts";

/** A real service that stops when the current test ends. */
export async function serve(env: Record<string, string> = {}, args: string[] = []): Promise<RunningService> {
  const service = await launchService(env, args);
  onTestFinished(() => service.stop());
  return service;
}
