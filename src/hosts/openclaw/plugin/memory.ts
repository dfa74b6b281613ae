import { LRUCache } from "lru-cache";
import type { Session } from "../../../turn/session.ts";
import type { Delivery } from "../../delivery/delivery.ts";
import type { Access, Place } from "./access.ts";
import { agentOfSession, type Scheduler } from "./host.ts";

const REMEMBERED = { max: 10_000 };

/** One attempt at an answer. A session has one at a time. */
export interface Run {
  id: string | undefined;
  place: Place;
  /** Its answer also reaches someone whom its place does not show, and who may not know as much. */
  isOverheard: boolean;
  /** The time of the model's last answer before it. */
  previousAnswerAt: number | undefined;
}

/** What the gateway knows of one session. Losing it may repeat messages, and never skips one. */
export interface SessionState {
  delivery: Delivery;
  /** The latest. */
  run?: Run;
  /** Settles once the service has been told of the latest run's answer. */
  confirming?: Promise<unknown>;
  /** For a sub-agent, the access of the run that started it. */
  inherited?: Access;
  sessionId?: string;
  /** Tells one compaction's summary from the next. */
  summary?: string;
  /** OpenClaw's verdict on `channel_read` in the latest run. Before the first, whether it built the tool. */
  readTool?: { isAllowed?: boolean; isBuilt?: boolean };
  /** The latest answer given to `shareReplies`, and the number that it got. */
  sharedReply?: { runId: string; text: string; windowSeq: Promise<number | undefined> };
  /** In local mode, what the service would keep. */
  local?: Session;
}

export interface GatewayMemory {
  sessions: LRUCache<string, SessionState>;
  /** The ids that the log has named. */
  refused: LRUCache<string, true>;
  briefed: Map<string, boolean>;
  /** By id: runs in which the model has not been called since news was added to a tool's result. */
  runsWithUnsentNews: LRUCache<string, true>;
  callsWithNews: LRUCache<string, true>;
  /** By a post's number, the session that made it. */
  askers: LRUCache<number, Place>;
  /** By agent. */
  wokenRuns: Map<string, { runId: string; sessionKey: string; startedAt: number }>;
  /** False until the service has shown that it gives turns. */
  hasTurnRoute: boolean;
  scheduler?: () => Scheduler | undefined;
}

// OpenClaw evaluates this module several times, gives each copy other hooks, and loads it anew when its settings change.
// An upgrade can happen in a running gateway too, so a change to these types needs a new number here.
const KEY = Symbol.for("channel-context.memory.2");
const shared = globalThis as { [KEY]?: Map<string, GatewayMemory> };

export function memoryFor(baseUrl: string): GatewayMemory {
  shared[KEY] ??= new Map();
  const memory = shared[KEY].get(baseUrl) ?? {
    sessions: new LRUCache(REMEMBERED),
    refused: new LRUCache(REMEMBERED),
    briefed: new Map(),
    runsWithUnsentNews: new LRUCache(REMEMBERED),
    callsWithNews: new LRUCache(REMEMBERED),
    askers: new LRUCache(REMEMBERED),
    wokenRuns: new Map(),
    hasTurnRoute: false,
  };
  shared[KEY].set(baseUrl, memory);
  return memory;
}

/** The agent is part of a session's name, because all agents can have the key `global`. */
export function stateOf({ sessions }: GatewayMemory, { agentId, sessionKey = "" }: Place): SessionState {
  const name = `${agentId ?? agentOfSession(sessionKey)} ${sessionKey}`;
  const state = sessions.get(name) ?? { delivery: {} };
  sessions.set(name, state);
  return state;
}
