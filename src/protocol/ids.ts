import { LIMITS } from "./limits.ts";
import { invalidField } from "./problem.ts";

const UUID = /^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$/i;
/** Normalising shrinks no text this long to an id, and takes quadratic time on a long run of combining marks. */
const HOPELESS_CHARS = 8 * LIMITS.idChars;
const INSTANCE = "instance:";

/** The one spelling of an id: trimmed, NFC, well formed, and lower-cased if it is a UUID. */
export function canonicalId(raw: string): string {
  const text = trimmed(raw);
  if (text.length > HOPELESS_CHARS) return text;
  return UUID.test(text) ? text.toLowerCase() : text.normalize("NFC");
}

/** Also well formed, and a copy: V8's substrings keep their whole source alive, which may be megabytes of spaces. */
export function trimmed(raw: string): string {
  const text = raw.trim().toWellFormed();
  return text.length === raw.length ? text : structuredClone(text);
}

/** The one spelling of a target or tag, in which the id after `instance:` is an id like any other. */
export function canonicalTarget(raw: string): string {
  const target = canonicalId(raw);
  return target.startsWith(INSTANCE) ? INSTANCE + canonicalId(target.slice(INSTANCE.length)) : target;
}

/** Whether a canonical target names this very agent, as opposed to a role or capability. */
export function namesAgent(target: string, agentId: string): boolean {
  return target === agentId || target === INSTANCE + agentId;
}

/** The target that reaches this id alone. With a colon, a bare id could be taken for a tag. */
export function targetFor(id: string): string {
  return id.includes(":") ? INSTANCE + id : id;
}

/** Counts characters as code points, so that every script has the same room. */
export function isOverlong(text: string): boolean {
  if (text.length <= LIMITS.idChars) return false;
  return text.length > 2 * LIMITS.idChars || [...text].length > LIMITS.idChars;
}

export function parseId(raw: string, field: string, canonical = canonicalId): string {
  const id = canonical(raw);
  if (id === "") throw invalidField(field, "must not be blank");
  if (isOverlong(id)) throw invalidField(field, `must be at most ${LIMITS.idChars} characters`);
  return id;
}

/** Without repeats. */
export function parseIds(raw: readonly string[], field: string, canonical = canonicalId): string[] {
  return [...new Set(raw.map((id, index) => parseId(id, `${field}[${index}]`, canonical)))];
}

export function parseOptionalId(raw: string | undefined, field: string): string | undefined {
  return raw === undefined ? undefined : parseId(raw, field);
}

/** The field that narrows a call to some of an agent's channels. */
export function parseChannelIds(raw: readonly string[] | null | undefined): string[] | undefined {
  return raw ? parseIds(raw, "channelIds") : undefined;
}

/** Orders ids by code point, which is also the order of their UTF-8 bytes. */
export function compareIds(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let i = 0; i < shared; i++) {
    if (a.charCodeAt(i) !== b.charCodeAt(i)) return (a.codePointAt(i) ?? 0) - (b.codePointAt(i) ?? 0);
  }
  return a.length - b.length;
}
