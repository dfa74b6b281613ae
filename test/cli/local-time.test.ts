import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { endOfTypedTime, localTime } from "../../src/cli/history/local-time.ts";

beforeAll(() => void vi.stubEnv("TZ", "Europe/Berlin"));
afterAll(() => void vi.unstubAllEnvs());

const NOW = new Date("2026-12-25T15:30:00+01:00");

describe("a time as people type it", () => {
  it.each([
    ["14:05", "2026-12-25 14:06:00"],
    [" 9:05:30 ", "2026-12-25 09:05:31"],
    ["15:30", "2026-12-25 15:31:00"],
    ["23:10", "2026-12-24 23:11:00"],
    ["2:05 PM", "2026-12-25 14:06:00"],
    ["2pm", "2026-12-25 14:01:00"],
    ["yesterday", "2026-12-25 00:00:00"],
    ["Yesterday 14:05", "2026-12-24 14:06:00"],
    ["today 23:10", "2026-12-25 23:11:00"],
    ["2026-12-24", "2026-12-25 00:00:00"],
    ["2026-12-24 14:05", "2026-12-24 14:06:00"],
    ["2026-07-01T14:05Z", "2026-07-01 16:06:00"],
    ["2026-12-24T14:05:07-05:00", "2026-12-24 20:05:08"],
    ["2h", "2026-12-25 13:30:00"],
    ["1h30m ago", "2026-12-25 14:00:00"],
    ["10 minutes ago", "2026-12-25 15:20:00"],
    ["2 days", "2026-12-23 15:30:00"],
  ])("%j ends at %s, local time", (typed, end) => {
    expect(localTime(endOfTypedTime(typed, NOW))).toBe(end);
  });

  it("includes the turn whose time was copied from the JSON", () => {
    expect(endOfTypedTime("2026-12-24T14:05:07.123Z", NOW).toISOString()).toBe("2026-12-24T14:05:07.124Z");
  });

  it.each(["", ",", "t", "14", "25:00", "01/02/2026", "2026-02-30", "26-12-24", "teatime"])(
    "%j is refused",
    (typed) => {
      expect(() => endOfTypedTime(typed, NOW)).toThrow("is not a time like 14:05");
    },
  );
});
