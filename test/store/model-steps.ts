import fc from "fast-check";

export const AGENTS = ["a", "ab", "é/b"];
export const SESSIONS = ["main", "side"];
export const REPLICAS = 3;

const agentId = fc.constantFrom(...AGENTS);
const channelId = fc.constantFrom("c", "c1", "c\u00001", "{ü}");
const channelIds = fc.uniqueArray(channelId, { minLength: 1, maxLength: 3 });
const rarely = <T>(value: fc.Arbitrary<T>) => fc.oneof({ weight: 5, arbitrary: fc.constant(undefined) }, value);
const message = fc.record({
  channelId,
  senderId: fc.constantFrom("a", "s", "s"),
  messageType: fc.constantFrom("STATUS", "STATUS", "STATUS", "FAILURE", "COMMAND", "COMMAND", "DONE"),
  // NOTE becomes a word that no other message has.
  content: fc.constantFrom("", 'x"', "ü".repeat(600), "NOTE", `NOTE ${"y".repeat(150)}`),
  messageId: fc.constantFrom(null, 1, 2),
  occurredAt: fc.constantFrom(undefined, "2026-12-25T10:00:00.000Z"),
  target: fc.constantFrom(null, null, null, "a", "ab", "instance:é/b", "role:x", "role:y"),
  pinForMs: rarely(fc.constantFrom(500, 3000)),
  /** Counts back among the earlier messages of its sender on its channel. */
  replacesBack: rarely(fc.nat(2)),
  /** For a DONE, counts back among all requests. */
  closesBack: fc.nat(2),
});
const limit = fc.constantFrom(1, 2, 1000, 1000);
const session = { agentId: fc.constantFrom("a", "a", "ab"), session: fc.constantFrom("main", ...SESSIONS) };
const kind = (weight: number, name: string, fields = {}) => ({
  weight,
  arbitrary: fc.record({ do: fc.constant(name), replica: fc.nat(REPLICAS - 1), ...fields }),
});

const KINDS = [
  kind(4, "associate", {
    agentId,
    channelIds,
    tags: fc.subarray(["role:x", "role:y", "*", "instance:ab"], { maxLength: 2 }),
  }),
  kind(1, "dissociate", { agentId, channelIds: fc.option(channelIds, { nil: undefined }) }),
  kind(1, "deleteChannel", { channelId }),
  kind(10, "ingest", { events: fc.array(message, { maxLength: 5 }) }),
  kind(3, "wait", { ms: fc.constantFrom(1, 499, 500, 1000) }),
  kind(5, "follow", { agentId, limit }),
  kind(2, "peek", { agentId, limit, since: fc.nat(30), isOtherEpoch: fc.boolean() }),
  kind(1, "list"),
  kind(10, "turn", {
    ...session,
    recap: fc.boolean(),
    maxChars: fc.constantFrom(500, 6000),
    fresh: rarely(fc.boolean()),
    quiet: rarely(fc.boolean()),
    channelIds: rarely(channelIds),
    isAnswered: fc.constantFrom(true, true, false),
  }),
  kind(2, "confirmLate", { ...session, back: fc.nat(3) }),
  kind(1, "restart"),
  kind(1, "erase", { back: fc.nat(3) }),
  kind(4, "wake", { agentId }),
  kind(1, "converse"),
];
const FAULTS = [
  kind(3, "race", { channelId }),
  kind(2, "loseAnswer", { channelId }),
  kind(3, "dropStream"),
  kind(1, "save"),
  kind(2, "goBack", { channelId }),
];

const stepsOf = (kinds: typeof KINDS) => fc.array(fc.oneof(...kinds), { minLength: 20, maxLength: 70, size: "max" });

export const steps = stepsOf(KINDS);
export const replicaSteps = stepsOf([...KINDS, ...FAULTS]);
export const bounds = fc.record({
  channelCapacity: fc.constantFrom(1, 3, 100),
  maxBytes: fc.constantFrom(2000, 9000, 1e6, 1e6),
  ttlMs: fc.constant(1000),
  historyMs: fc.constantFrom(0, 2000),
});
