import { Refusal } from "../protocol/problem.ts";
import type { Problem } from "../protocol/types.ts";

const CHANGE_IT = "Change that and call again.";
const TELL_THE_USER = "Calling again will not help. Go on without this tool, and tell the user.";
const WAIT = "Wait a moment and call once more, or go on without it.";

const ADVICE: Record<string, string | undefined> = {
  invalid_request: CHANGE_IT,
  invalid_field: CHANGE_IT,
  body_too_large: "Make it shorter and call again.",
  cannot_post: "Nothing was posted. If no channel open to you suits, tell the user instead.",
  unauthorized: TELL_THE_USER,
  wrong_role: TELL_THE_USER,
  wrong_agent: TELL_THE_USER,
  foreign_origin: TELL_THE_USER,
  not_found: TELL_THE_USER,
  rate_limited: WAIT,
  too_busy: WAIT,
};

/** Only the service's own refusals are repeated: another error's text could hold an address or a proxy's page. */
export function explainFailure(error: unknown, argumentOf: Record<string, string>, onOutage: string): string {
  const { code = "", detail = "", field = "" } = problemOf(error) ?? {};
  const advice = ADVICE[code];
  if (!advice) return `The channel service is not available. ${onOutage}`;
  return `Refused: ${detail.replace(field, argumentOf[field] ?? field)}. ${advice}`;
}

function problemOf(error: unknown): Pick<Problem, "code" | "detail" | "field"> | undefined {
  if (error instanceof Refusal) return { code: error.code, detail: error.message, field: error.place.field };
  return (error as { problem?: Problem } | undefined)?.problem;
}
