/** The stable `code` of each refusal, with its HTTP status. */
export const PROBLEM_STATUS = {
  invalid_request: 400,
  invalid_field: 400,
  invalid_json: 400,
  invalid_encoding: 400,
  limit_exceeded: 400,
  unauthorized: 401,
  invalid_signature: 401,
  wrong_role: 403,
  wrong_agent: 403,
  cannot_post: 403,
  foreign_origin: 403,
  not_found: 404,
  not_associated: 404,
  method_not_allowed: 405,
  request_timeout: 408,
  body_too_large: 413,
  unsupported_encoding: 415,
  rate_limited: 429,
  too_many_waiting: 429,
  too_busy: 429,
  headers_too_large: 431,
  internal_error: 500,
  store_unavailable: 503,
} as const;

export type ProblemCode = keyof typeof PROBLEM_STATUS;

/** Where in a request the fault lies. `index` counts a batch from 0; `line` counts the body from 1. */
interface ProblemPlace {
  field?: string;
  index?: number;
  line?: number;
}

/** A refusal whose message is fit to show to the caller: it never holds secrets, prompts or message content. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly code: ProblemCode;
  readonly place: ProblemPlace;

  constructor(code: ProblemCode, detail: string, place: ProblemPlace = {}) {
    super(detail);
    this.code = code;
    this.place = place;
  }
}

export function invalidField(field: string, expectation: string): Refusal {
  return new Refusal("invalid_field", `${field} ${expectation}`, { field });
}

/** A caller's key, made safe to name in an error or a log. */
export function printableKey(key: string): string {
  return key.slice(0, 64).replace(/[^\p{L}\p{N} -~]/gu, "?") || '""';
}
