const DAY_MS = 86_400_000;
const TWO_DIGITS = Array.from({ length: 100 }, (_, value) => String(value).padStart(2, "0"));

let cached = { day: Number.NaN, date: "" };

/** As `Date.prototype.toISOString`, which was the costliest step of an idle read. Only the date is left to it. */
export function isoTime(ms: number): string {
  const day = Math.floor(ms / DAY_MS);
  if (day !== cached.day) cached = { day, date: new Date(ms).toISOString().slice(0, 11) };
  const inDay = (ms - day * DAY_MS) | 0;
  const seconds = (inDay / 1000) | 0;
  const clock = `${TWO_DIGITS[(seconds / 3600) | 0]}:${TWO_DIGITS[((seconds / 60) | 0) % 60]}:${TWO_DIGITS[seconds % 60]}`;
  return `${cached.date}${clock}.${TWO_DIGITS[((inDay % 1000) / 10) | 0]}${inDay % 10}Z`;
}
