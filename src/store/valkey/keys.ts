const PREFIX = "ccw";
const PARTS = ["meta", "agents", "agent-index", "messages", "message-index", "turns", "turn-index"];

export const KEY_COUNT = PARTS.length;

/** All of a tenant's keys share its hash tag. Escaping keeps braces in a name from ending the tag. */
export function keysOf(tenant: string): string[] {
  return PARTS.map((part) => `${PREFIX}:{${encodeURIComponent(tenant)}}:${part}`);
}

/** Pub/sub knows no databases, so the name holds the number. */
export function newsChannelOf(db: number, tenant: string): string {
  return `${PREFIX}:news:${db}:${encodeURIComponent(tenant)}`;
}

export function newsPattern(db: number): string {
  return `${newsChannelOf(db, "")}*`;
}
