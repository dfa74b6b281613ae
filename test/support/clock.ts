import { onTestFinished, vi } from "vitest";

/** For the current test, work takes no time but what the test lets pass, however slow the machine. Timers still run. */
export function stopClock(): void {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
}
