import { isIP } from "node:net";
import { Cluster, Redis, type RedisOptions } from "ioredis";
import type { StoreAddress } from "./address.ts";

export type Connection = Redis | Cluster;

/** Leaves time to answer 503 within two seconds. */
export const COMMAND_TIMEOUT_MS = 1500;

const SENTINELS_REFUSED = /^All sentinels .*(NOAUTH|WRONGPASS|NOPERM)/;

const retryDelay = (attempt: number) => Math.min(50 * attempt, 500);

/** A connection that fails fast, reconnects for ever, and never sends a command a second time. */
export function connect(address: StoreAddress, timeoutMs = COMMAND_TIMEOUT_MS): Connection {
  const { topology, nodes, username, password } = address;
  const host = nodes[0]?.host ?? "";
  // Managed services route by the name in the TLS handshake, which Node sends only when told to.
  const tls = address.tls ? { ...(topology !== "sentinel" && !isIP(host) && { servername: host }) } : undefined;
  const common = {
    username,
    password,
    tls,
    protocol: 2,
    connectTimeout: timeoutMs,
    commandTimeout: timeoutMs,
    // Drops a hung connection, so that commands do not pile up on it and a new primary is looked for.
    socketTimeout: timeoutMs,
    disconnectTimeout: 200,
    maxLoadingRetryTime: 500,
    autoResendUnfulfilledCommands: false,
    maxRetriesPerRequest: 0,
    // Its relaxed timeouts would outlast ours.
    maintNotifications: "disabled",
  } satisfies RedisOptions;

  if (topology === "cluster") {
    return new Cluster(nodes, {
      redisOptions: common,
      enableOfflineQueue: false,
      clusterRetryStrategy: retryDelay,
      // Above 0, a command whose connection closed is sent again, though it may have run.
      retryDelayOnFailover: 0,
      retryDelayOnClusterDown: 0,
      maxRedirections: 5,
      slotsRefreshInterval: 5000,
    });
  }
  const single = {
    ...common,
    enableOfflineQueue: false,
    autoResubscribe: false,
    retryStrategy: retryDelay,
    // The server was demoted, and the name or the Sentinels now lead to another.
    reconnectOnError: (error: Error) => error.message.includes("READONLY"),
  } satisfies RedisOptions;
  if (topology === "standalone") return new Redis({ ...single, ...nodes[0] });
  const logins = sentinelLogins(address);
  let attempt = 0;
  const redis = new Redis({
    ...single,
    ...logins[attempt],
    sentinels: nodes,
    name: address.masterName,
    sentinelTLS: tls,
    enableTLSForSentinelMode: address.tls,
    sentinelCommandTimeout: timeoutMs,
    sentinelRetryStrategy: retryDelay,
    sentinelReconnectStrategy: () => 1000,
    failoverDetector: true,
  });
  return redis.on("error", ({ message }) => {
    if (SENTINELS_REFUSED.test(message)) Object.assign(redis.options, logins[++attempt % logins.length]);
  });
}

/** In the order to try them. Sentinels have users of their own: often none, and often the same as the store's. */
function sentinelLogins({ username, password, sentinelUsername, sentinelPassword }: StoreAddress): RedisOptions[] {
  const secret = sentinelPassword ?? password;
  if (sentinelUsername) return [{ sentinelUsername, sentinelPassword: secret }];
  return [
    // No guess at first, since ioredis prints a warning when it sends a password that was not asked for.
    { sentinelUsername: undefined, sentinelPassword },
    { sentinelUsername: username, sentinelPassword: secret },
    { sentinelUsername: undefined, sentinelPassword: secret },
  ];
}
