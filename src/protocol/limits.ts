export const KiB = 1024;
export const MiB = 1024 * KiB;
export const LONGEST_PIN_DAYS = 90;
/** The `pinnedUntil` of a rule: a person's pin with no end. */
export const FOREVER = "9999-12-31T23:59:59.999Z";

/** Every fixed limit. The table in docs/settings.md explains them. */
export const LIMITS = {
  idChars: 256,
  contentBytes: 64 * KiB,
  bodyBytes: 8 * MiB,
  batchMessages: 1000,
  jsonDepth: 64,
  jsonValues: 200_000,
  warnings: 20,
  channelsPerAgent: 1000,
  tagsPerAgent: 100,
  agentsPerTenant: 100_000,
  grantsPerTenant: 1_000_000,
  sessionsPerAgent: 64,
  /** For each session. An older turn can still be confirmed, but its messages are then shown again. */
  unconfirmedTurns: 8,
  historyPerAgent: 1000,
  wakesPerMessage: 3,
  /** A wake that no confirmed turn has followed up in this time is given again. */
  wakeAgainMs: 5 * 60_000,
  /** How long a new session is told that the history has only just begun. */
  startNoticeMs: 86_400_000,
  /** Times that differ by no more than this are taken for the same moment on two clocks. */
  clockSkewMs: 60_000,
  filesPerAgent: 200,
  fileMs: 2 * 3_600_000,
  pathChars: 1024,
  pinsPerChannel: 20,
  pinMs: LONGEST_PIN_DAYS * 86_400_000,
  /** Of the newest messages under one id, this many are searched for the original of a late copy. */
  lateCopyDepth: 100,
  inspectedMessages: 200,
  /** How many of a tenant's channels are checked for problems, or searched by an admin. */
  surveyedChannels: 10_000,
  waitingReaders: 10_000,
  /** How long a read may queue in a flood of its own agent's. */
  queueMs: 4000,
  waitMs: 60_000,
  connections: 20_000,
  headerBytes: 16 * KiB,
  headersMs: 10_000,
  requestMs: 30_000,
  /** Longer than the idle time of common proxies, so that the proxy always closes first. */
  keepAliveMs: 620_000,
  /** For unfinished uploads, and as much again for unsent replies. */
  transferBytes: 64 * MiB,
  replyBytes: 8 * MiB,
  replyMessages: { default: 1000, max: 10_000 },
  pageItems: { default: 100, max: 1000 },
  briefingChars: { min: 500, default: 6000, max: 200_000 },
} as const;

/** The limits that are one number. Tests lower them, rather than make 100,000 agents. */
export type Limits = { [Name in keyof typeof LIMITS as (typeof LIMITS)[Name] extends number ? Name : never]: number };
