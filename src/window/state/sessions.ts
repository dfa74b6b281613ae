import { compareIds } from "../../protocol/ids.ts";
import type { Member } from "../../protocol/view.ts";
import type { Session } from "../../turn/session.ts";
import type { TurnRecord } from "../turn-notes.ts";
import { Grouped, Sorted, Sum } from "./indexes.ts";
import { type Journal, Table } from "./table.ts";

/** What the bookkeeping around a row takes in memory, and around each id that is kept beside its JSON. */
const OVERHEAD = { row: 512, id: 128 };
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

function costOf(jsonBytes: number, ids: readonly string[]): number {
  return ids.reduce((bytes, id) => bytes + OVERHEAD.id + 2 * id.length, jsonBytes + OVERHEAD.row);
}

export interface StoredSession {
  session: Session;
  /** Rises with each save of any session of the tenant. */
  revision: number;
}

export interface SessionRecord extends StoredSession {
  agentId: string;
  sessionKey: string;
  /** When it was first and last saved, in milliseconds since 1970. Earlier formats have neither. */
  startedAt?: number;
  usedAt?: number;
}

/** Kept as JSON, which is compact and whose size is known. */
export interface HeldSession extends Readonly<Omit<SessionRecord, "session">> {
  readonly turns: number;
  readonly json: string;
  readonly cost: number;
}

export function holdSession(record: SessionRecord, json = JSON.stringify(record)): HeldSession {
  const { session, ...rest } = record;
  return { ...rest, turns: session.turns, json, cost: costOf(Buffer.byteLength(json), []) };
}

export const sessionIn = ({ json }: HeldSession): SessionRecord => JSON.parse(json);

export function sessionTable(journal: Journal) {
  const byUse = (a: HeldSession, b: HeldSession) => a.revision - b.revision;
  const index = {
    byUse: new Sorted(byUse),
    byAgent: new Grouped<HeldSession>(({ agentId }) => [agentId], byUse),
    bytes: new Sum<HeldSession>(({ cost }) => cost),
  };
  return new Table<HeldSession, typeof index>("session", journal, index, {
    encode: ({ json }) => json,
    decode: (json) => holdSession(JSON.parse(json), json),
  });
}

export interface HistoryRecord {
  /** Rises with each turn of the tenant. */
  place: number;
  agentId: string;
  at: number;
  confirmed: boolean;
  /** Those that its text quotes or may name. */
  channelIds: readonly string[];
  turn: Omit<TurnRecord, "at" | "confirmed">;
}

/** Kept as UTF-8, since one character beyond Latin-1 would double the size of a string. */
export interface HeldTurn extends Readonly<Omit<HistoryRecord, "turn">> {
  readonly turnId: string;
  readonly json: Uint8Array;
  readonly cost: number;
}

export function holdTurn(record: HistoryRecord, text = JSON.stringify(record)): HeldTurn {
  const { turn, ...rest } = record;
  const json = encoder.encode(text);
  return { ...rest, turnId: turn.turnId, json, cost: costOf(json.length, rest.channelIds) };
}

export const turnIn = ({ json }: HeldTurn): HistoryRecord => JSON.parse(decoder.decode(json));

export function historyTable(journal: Journal) {
  type Placed = Pick<HeldTurn, "place">;
  const byPlace = (a: Placed, b: Placed) => a.place - b.place;
  const index = {
    byAge: new Sorted<HeldTurn>((a, b) => a.at - b.at || byPlace(a, b)),
    byAgent: new Grouped<HeldTurn, Placed>(({ agentId }) => [agentId], byPlace),
    bytes: new Sum<HeldTurn>(({ cost }) => cost),
  };
  return new Table<HeldTurn, typeof index>("turn", journal, index, {
    encode: ({ json }) => decoder.decode(json),
    decode: (json) => holdTurn(JSON.parse(json), json),
  });
}

/** The files that an agent has changed lately. `at` is the time of the newest. */
export interface ChangedFiles extends Pick<Member, "agentId" | "files"> {
  readonly at: number;
}

export function filesTable(journal: Journal) {
  const pathsIn = ({ files }: ChangedFiles) => files.map(({ path }) => path);
  const index = {
    byAge: new Sorted<ChangedFiles>((a, b) => a.at - b.at || compareIds(a.agentId, b.agentId)),
    bytes: new Sum<ChangedFiles>((row) => costOf(0, pathsIn(row))),
  };
  return new Table<ChangedFiles, typeof index>("files", journal, index);
}
