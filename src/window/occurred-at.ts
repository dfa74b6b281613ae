const DATE_TIME =
  /^(\d{4})-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])[Tt ]([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:[.,](\d{1,12}))?)? ?(?:([Zz]|UTC)|([+-](?:[01]\d|2[0-3]))(?::?([0-5]\d))?)?$/;
/** What Qhorus writes, on a day that every year has. It needs no taking apart. */
const PLAIN_UTC =
  /^\d{4}-(?!02-(?:29|3)|(?:0[469]|11)-31)(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3,9}Z$/;
const EPOCH_TEXT = /^\d{9,13}(\.\d{1,9})?$/;
/** As seconds this is 1973. Smaller numbers are something else, such as 20261225 or a spreadsheet's day count. */
const FIRST_EPOCH_SECONDS = 1e8;
/** As milliseconds this is 1973, and as seconds the year 5138, so the two units cannot be confused. */
const FIRST_EPOCH_MS = 1e11;
const END_OF_YEAR_9999_MS = 253_402_300_800_000;

/** Gives the time in UTC to the millisecond, however the sender's JSON library wrote it. */
export function readOccurredAt(value: unknown, warn: (warning: string) => void): string | undefined {
  if (typeof value === "string" && PLAIN_UTC.test(value)) return `${value.slice(0, 23)}Z`;
  const given = typeof value === "string" ? value.trim() : value;
  if (given === undefined || given === null || given === "") return undefined;
  let time: string | undefined;
  if (typeof given === "number") time = fromEpoch(given);
  if (typeof given === "string") time = EPOCH_TEXT.test(given) ? fromEpoch(Number(given)) : fromDateTime(given, warn);
  if (time === undefined) {
    warn("occurredAt was dropped: expected a time like 2026-12-25T10:00:00Z, or epoch seconds or milliseconds");
  }
  return time;
}

function fromEpoch(value: number): string | undefined {
  if (value < FIRST_EPOCH_SECONDS) return undefined;
  // The nudge undoes binary rounding, which puts .123 seconds just below 123 milliseconds.
  return fromMs(value < FIRST_EPOCH_MS ? value * 1000 + 0.001 : value);
}

function fromMs(ms: number): string | undefined {
  return ms >= 0 && ms < END_OF_YEAR_9999_MS ? new Date(ms).toISOString() : undefined;
}

function fromDateTime(text: string, warn: (warning: string) => void): string | undefined {
  const parts = DATE_TIME.exec(text);
  if (!parts) return undefined;
  const [, year, month, day, hour, minute, second = "00", fraction = "", utc, offsetHours, offsetMinutes = "00"] =
    parts;
  if (Number(day) > 28 && Number(day) > new Date(Date.UTC(Number(year), Number(month), 0)).getUTCDate())
    return undefined;
  const local = `${year}-${month}-${day}T${hour}:${minute}:${second}.${fraction.slice(0, 3).padEnd(3, "0")}`;
  if (offsetHours) return fromMs(Date.parse(`${local}${offsetHours}:${offsetMinutes}`));
  if (!utc) warn("occurredAt has no offset and was read as UTC");
  return `${local}Z`;
}
