import { add } from "date-fns/add";
import { lightFormat } from "date-fns/lightFormat";
import { parse } from "date-fns/parse";
import { parseDuration } from "../../protocol/duration.ts";
import { EXIT, Failure } from "../../terminal/failure.ts";

const DAY = "yyyy-MM-dd";
/** Each way to write a time of day, and how long the time so written lasts. */
const CLOCKS = [
  ["", { days: 1 }],
  ...["H:mm", "H:mmXXX", "h:mma", "ha"].map((clock) => [clock, { minutes: 1 }] as const),
  ...["H:mm:ss", "H:mm:ssXXX", "h:mm:ssa"].map((clock) => [clock, { seconds: 1 }] as const),
  ["H:mm:ss.SSSXXX", { seconds: 0.001 }],
] as const;

export function localTime(time: Date | string): string {
  return lightFormat(time, `${DAY} HH:mm:ss`);
}

/** The first instant after a typed time, so that 14:05 includes 14:05:30. A bare time of day is never in the future. */
export function endOfTypedTime(typed: string, now: Date): Date {
  const text = typed.trim().toLowerCase();
  const agoMs = parseDuration(text.replace(/ ago$/, "").replace(/(d)ays?|(h)ours?|(m)in(?:ute)?s?/g, "$1$2$3"));
  if (agoMs !== undefined) return new Date(now.getTime() - agoMs);

  const [lead = "", day] = /^(today|yesterday|\d{4}-\d\d?-\d\d?)?[ t,]*/.exec(text) ?? [];
  const rest = text.slice(lead.length);
  const date = day && /^\d/.test(day) ? day : lightFormat(add(now, { days: day === "yesterday" ? -1 : 0 }), DAY);
  for (const [clock, span] of day || rest ? CLOCKS : []) {
    const start = parse(`${date} ${rest.replaceAll(" ", "").toUpperCase()}`, `${DAY} ${clock}`, now);
    if (Number.isNaN(start.getTime())) continue;
    return add(add(start, { days: !day && start > now ? -1 : 0 }), span);
  }
  throw new Failure(`--at "${typed}" is not a time like 14:05, "2026-12-24 14:05", yesterday or 2h`, EXIT.usage);
}
