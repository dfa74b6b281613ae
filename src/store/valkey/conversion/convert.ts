// Converts a tenant from format 1 or 2. Each step writes some records and removes the large fields that they came from,
// so the server needs little more room, and whoever comes after an interruption finds all that is left to do.
import { fieldOf, type KeyName, OLD_KEY_NAMES } from "../keys.ts";
import type { Link } from "../link.ts";
import { Attempt, AttemptOver, type Command, type Field } from "./attempt.ts";
import { type NewRecord, OldFields } from "./old-fields.ts";

/** Each hash has an index, a sorted set. The released service dropped both where it had lost one. */
const INDEXES = { agents: "agent-index", messages: "message-index", turns: "turn-index" } as const;
type Hash = keyof typeof INDEXES;

/** In order: where the fields lie, their first letter, and whether they go at once. Later steps need those that stay. */
const STEPS = [
  { hash: "agents", letter: "a", kind: "agent", moves: false },
  { hash: "messages", letter: "c", kind: "channel", moves: false },
  { hash: "messages", letter: "m", kind: "message", moves: true },
  { hash: "turns", letter: "s", kind: "session", moves: true },
  { hash: "turns", letter: "t", kind: "turn", moves: true },
] as const;

/** The attempt may end without this replica, so the caller must look at the format again. */
export async function convert(link: Link, tenant: string): Promise<void> {
  link.log.info({ tenant }, "converting the store to format 3");
  try {
    await convertIn(new Attempt(link, tenant));
    link.log.info({ tenant }, "the store is converted");
  } catch (error) {
    if (!(error instanceof AttemptOver)) throw error;
  }
}

async function convertIn(attempt: Attempt): Promise<void> {
  const exists = async (key: KeyName) => (await attempt.run(["EXISTS", key])) === 1;
  const isWhole = async (hash: Hash) => (await exists(hash)) && exists(INDEXES[hash]);
  // `x` channel marks one that was deleted and is not yet cleaned up.
  const marks = await attempt.run<Buffer[]>(["ZRANGEBYLEX", "agent-index", "[x", "(y"]);
  const old = new OldFields(attempt, new Set(marks.map((mark) => mark.toString("utf8", 1))));

  for (const { hash, letter, kind, moves } of STEPS) {
    if (!(await isWhole(hash))) continue;
    for await (const fields of attempt.scan(hash, `${letter}*`)) {
      const records = await Promise.all(fields.map(async (field) => old[kind](field)));
      if (fields.length > 0) await attempt.run(...writing(records), ...(moves ? removing(hash, fields) : []));
    }
  }

  const [epoch, start] = await attempt.run<(Buffer | null)[]>(["HMGET", "meta", "epoch", "start"]);
  const [seq, at] = await attempt.run<(Buffer | null)[]>(["HMGET", "messages", "#seq", "#clock"]);
  const hasLostKeys = !((await isWhole("agents")) && (await isWhole("messages")));
  await attempt.run(
    ...writing([
      ["counter", 0, { seq: Number(seq), at: Number(at) }],
      epoch ? ["lineage", 0, { epoch: String(epoch), startedAt: Number(start), earlierEpochs: [] }] : undefined,
    ]),
    ["HSET", "records", "#version", 1],
    // A heartbeat so long ago makes the conversion a gap, and without `replid` a new epoch begins.
    ["HSET", "meta", "version", 1, "beat", 0],
    ["HDEL", "meta", "converting", "change", "rest", ...(hasLostKeys ? ["replid"] : [])],
    ...OLD_KEY_NAMES.map((key): Command => ["UNLINK", key]),
  );
}

function writing(records: (NewRecord | undefined)[]): Command[] {
  return records
    .filter((record) => record !== undefined)
    .map(([kind, key, value]) => ["HSET", "records", fieldOf(kind, String(key)), JSON.stringify(value)]);
}

function removing(hash: Hash, fields: Field[]): Command[] {
  return fields.map(([name]) => ["HDEL", hash, name]);
}
