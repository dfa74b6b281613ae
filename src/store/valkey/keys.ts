const PREFIX = "ccw";

/** Only formats 1 and 2 have these. */
export const OLD_KEY_NAMES = ["agents", "agent-index", "messages", "message-index", "turns", "turn-index"] as const;
/** In the order in which the scripts get them. */
export const KEY_NAMES = ["meta", "records", "changes", "line", ...OLD_KEY_NAMES] as const;

export type KeyName = (typeof KEY_NAMES)[number];

/** All of a tenant's keys share its hash tag. Escaping keeps braces in a name from ending the tag. */
export function keyOf(tenant: string, name: KeyName): string {
  return `${PREFIX}:{${encodeURIComponent(tenant)}}:${name}`;
}

/** A record's field in the hash. A kind is one word, so the first colon ends it. */
export function fieldOf(kind: string, key: string): string {
  return `${kind}:${key}`;
}

/** Pub/sub knows no databases, so the name holds the number. */
export function newsChannelOf(db: number, tenant: string): string {
  return `${PREFIX}:news:${db}:${encodeURIComponent(tenant)}`;
}

export function newsPattern(db: number): string {
  return `${newsChannelOf(db, "")}*`;
}
