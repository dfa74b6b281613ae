import { LRUCache } from "lru-cache";
import { LIMITS } from "../../../protocol/limits.ts";
import type { Session } from "../../../turn/session.ts";

const SUBAGENTS = 10_000;

/** What the gateway knows of one session. Losing it may repeat messages, and never skips one. */
export interface SessionState {
  sessionId?: string;
  /** Tells one compaction's summary from the next. */
  summary?: string;
  /** How often it lost its history, and how many of those times each maker of turns has surely heard of. */
  resets: number;
  resetsTold: { service: number; local: number };
  /** The last that the service gave. */
  lastTurnId?: string;
  /** The turn that the host accepted, and the time of the model's last answer before it. */
  awaitingAnswer?: { turnId: string; runId: string | undefined; previousAnswerAt: number | undefined };
  /** The model answered this turn, and the service may not know yet. */
  answeredTurnId?: string;
  /** The session that started the current run with `sessions_send`, and gets its answer. */
  askedBy?: string;
  /** OpenClaw's verdict on `channel_read` in the latest run. Before the first, whether it built the tool. */
  readTool?: { isAllowed?: boolean; isBuilt?: boolean };
  /** The latest answer given to `shareReplies`, and the number that it got. */
  sharedReply?: { runId: string; text: string; windowSeq: Promise<number | undefined> };
  /** In local mode, what the service would keep. */
  local?: Session;
}

export interface GatewayMemory {
  sessionsByAgent: Map<string, LRUCache<string, SessionState>>;
  /** By a sub-agent's session key. */
  parents: LRUCache<string, string>;
  associated: Set<string>;
  /** False until the service has shown that it gives turns. */
  hasTurnRoute: boolean;
}

// OpenClaw evaluates this module several times, gives each copy other hooks, and loads it anew when its settings change.
// An upgrade can happen in a running gateway too, so a change to these types needs a new number here.
const KEY = Symbol.for("channel-context.memory.1");
const shared = globalThis as { [KEY]?: Map<string, GatewayMemory> };

export function memoryFor(baseUrl: string): GatewayMemory {
  shared[KEY] ??= new Map();
  return getOrAdd(shared[KEY], baseUrl, () => ({
    sessionsByAgent: new Map(),
    parents: new LRUCache<string, string>({ max: SUBAGENTS }),
    associated: new Set<string>(),
    hasTurnRoute: false,
  }));
}

export function rememberedState({ sessionsByAgent }: GatewayMemory, agentId: string, sessionKey = ""): SessionState {
  const newSessions = () => new LRUCache<string, SessionState>({ max: LIMITS.sessionsPerAgent });
  const sessions = getOrAdd(sessionsByAgent, agentId, newSessions);
  return getOrAdd<SessionState>(sessions, sessionKey, blankState);
}

export function blankState(): SessionState {
  return { resets: 0, resetsTold: { service: 0, local: 0 } };
}

function getOrAdd<T>(
  map: { get(key: string): T | undefined; set(key: string, value: T): unknown },
  key: string,
  create: () => T,
): T {
  const value = map.get(key) ?? create();
  map.set(key, value);
  return value;
}
