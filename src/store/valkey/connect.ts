import { isIP } from "node:net";
import { Cluster, Redis, type RedisOptions } from "ioredis";
import type { StoreAddress } from "./address.ts";

export type Connection = Redis | Cluster;

/** Leaves time to answer 503 within two seconds. */
export const COMMAND_TIMEOUT_MS = 1500;

const retryDelay = (attempt: number) => Math.min(50 * attempt, 500);

/** A connection that fails fast, reconnects for ever, and never sends a command a second time. */
export function connect(address: StoreAddress): Connection {
  const { topology, nodes, username, password } = address;
  const host = nodes[0]?.host ?? "";
  // Managed services route by the name in the TLS handshake, which Node sends only when told to.
  const tls = address.tls ? { ...(topology !== "sentinel" && !isIP(host) && { servername: host }) } : undefined;
  const common = {
    username,
    password,
    tls,
    protocol: 2,
    connectTimeout: COMMAND_TIMEOUT_MS,
    commandTimeout: COMMAND_TIMEOUT_MS,
    // Drops a hung connection, so that commands do not pile up on it and a new primary is looked for.
    socketTimeout: COMMAND_TIMEOUT_MS,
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
  const redis = new Redis({
    ...single,
    sentinels: nodes,
    name: address.masterName,
    sentinelPassword: address.sentinelPassword,
    sentinelTLS: tls,
    enableTLSForSentinelMode: address.tls,
    sentinelCommandTimeout: COMMAND_TIMEOUT_MS,
    sentinelRetryStrategy: retryDelay,
    sentinelReconnectStrategy: () => 1000,
    failoverDetector: true,
  });
  // Sentinels often have no password, and ioredis prints a warning when it sends one that was not asked for.
  return redis.on("error", (error) => {
    if (error.message.includes("NOAUTH")) redis.options.sentinelPassword ??= password;
  });
}
