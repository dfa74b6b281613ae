export interface Node {
  host: string;
  port: number;
}

export interface StoreAddress {
  topology: "standalone" | "sentinel" | "cluster";
  /** The server, the Sentinels, or some of the Cluster's nodes. */
  nodes: Node[];
  tls: boolean;
  db: number;
  masterName?: string;
  username?: string;
  password?: string;
  sentinelPassword?: string;
}

// A URL parser refuses a list of hosts.
const STORE_URL =
  /^redis(s?)(?:\+(sentinel|cluster))?:\/\/(?:([^:@/]*)(?::(.*))?@)?([^@/?#]+)(?:\/([^@?#]*))?(?:\?sentinelPassword=([^&#@]+))?$/i;
const NODE = /^(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::(\d{1,5}))?$/i;
const PATH = { standalone: /^()(\d{0,4})\/?$/, sentinel: /^([^/]+)\/?(\d{0,4})$/, cluster: /^()(0?)$/ };

/** Gives undefined for anything that is not a store URL. */
export function parseStoreAddress(text: string): StoreAddress | undefined {
  const [, secure, kind, username, password, hosts, path = "", sentinelPassword] = STORE_URL.exec(text) ?? [];
  if (hosts === undefined || (username && password === undefined)) return undefined;
  const topology = (kind?.toLowerCase() ?? "standalone") as StoreAddress["topology"];
  const nodes = hosts.split(",").map((node) => parseNode(node.trim(), topology === "sentinel" ? 26_379 : 6379));
  const [, masterName, db] = PATH[topology].exec(path) ?? [];
  if (db === undefined || !nodes.every((node) => node !== undefined)) return undefined;
  if (topology === "standalone" && nodes.length > 1) return undefined;
  if (topology !== "sentinel" && sentinelPassword !== undefined) return undefined;
  const decoded = (part: string | undefined) => (part ? decodeURIComponent(part) : undefined);
  try {
    const names = { masterName: decoded(masterName), username: decoded(username), password: decoded(password) };
    return {
      topology,
      nodes,
      tls: secure !== "",
      db: Number(db),
      ...names,
      sentinelPassword: decoded(sentinelPassword),
    };
  } catch {
    return undefined;
  }
}

function parseNode(text: string, defaultPort: number): Node | undefined {
  const [, ipv6, name, portText] = NODE.exec(text) ?? [];
  const [host, port] = [ipv6 ?? name, Number(portText ?? defaultPort)];
  return host !== undefined && port >= 1 && port <= 65_535 ? { host, port } : undefined;
}
