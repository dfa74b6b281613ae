import { parseISO } from "date-fns/parseISO";

/** Sets the zone apart, since the library would read a time without one as local, and rounds what lies below 1 ms. */
const DATE_TIME =
  /^(\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d{1,3})?)?)(?:(?<=[.,]\d{3})\d+)? ?(?:(Z|UTC)|([+-][\d:]{2,5}))?$/;
const EPOCH = /^\d{9,15}(\.\d+)?$/;
/** As milliseconds this is 1973, and as seconds the year 5138, so the two units cannot be confused. */
const FIRST_EPOCH_MS = 1e11;

/** Gives the time in UTC to the millisecond, however the sender's JSON library wrote it. */
export function readTime(
  value: string | number | null | undefined,
  field: string,
  warn: (warning: string) => void,
): string | undefined {
  const text = String(value ?? "")
    .trim()
    .toUpperCase();
  if (text === "") return undefined;
  const [, local = "", utc, offset] = DATE_TIME.exec(text) ?? [];
  const time = EPOCH.test(text) ? fromEpoch(Number(text)) : parseISO(local + (offset ?? "Z"));
  if (!(time.getUTCFullYear() <= 9999)) {
    warn(`${field} was dropped: expected a time like 2026-12-25T10:00:00Z`);
    return undefined;
  }
  if (local && !utc && !offset) warn(`${field} has no offset and was read as UTC`);
  return time.toISOString();
}

function fromEpoch(value: number): Date {
  // The nudge undoes binary rounding, which puts .123 seconds just below 123 milliseconds.
  return new Date(value < FIRST_EPOCH_MS ? value * 1000 + 0.001 : value);
}
