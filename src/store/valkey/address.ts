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
  sentinelUsername?: string;
  sentinelPassword?: string;
}

// A URL parser refuses a list of hosts.
const STORE_URL =
  /^redis(s?)(?:\+(sentinel|cluster))?:\/\/(?:([^:@/]*)(?::(.*))?@)?([^@/?#]+)(?:\/([^@?#]*))?(?:\?([^#@]+))?$/i;
const OPTION = /^(sentinelUsername|sentinelPassword)=(.+)$/i;
const NODE = /^(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::(\d{1,5}))?$/i;
const PATH = { standalone: /^()(\d{0,4})\/?$/, sentinel: /^([^/]+)\/?(\d{0,4})$/, cluster: /^()(0?)$/ };

/** Gives undefined for anything that is not a store URL. */
export function parseStoreAddress(text: string): StoreAddress | undefined {
  const [, secure, kind, username, password, hosts, path = "", query] = STORE_URL.exec(text) ?? [];
  if (hosts === undefined || (username && password === undefined)) return undefined;
  const topology = (kind?.toLowerCase() ?? "standalone") as StoreAddress["topology"];
  const nodes = hosts.split(",").map((node) => parseNode(node.trim(), topology === "sentinel" ? 26_379 : 6379));
  const [, masterName, db] = PATH[topology].exec(path) ?? [];
  if (db === undefined || !nodes.every((node) => node !== undefined)) return undefined;
  if (topology === "standalone" && nodes.length > 1) return undefined;
  const options = query?.split("&").map((option) => OPTION.exec(option)) ?? [];
  if (options.includes(null) || (topology !== "sentinel" && options.length > 0)) return undefined;
  const option = (name: string) => options.find((match) => match?.[1]?.toLowerCase() === name.toLowerCase())?.[2];
  // Not URLSearchParams, which would read a password's "+" as a space.
  const decoded = (part: string | undefined) => (part ? decodeURIComponent(part) : undefined);
  try {
    return {
      topology,
      nodes,
      tls: secure !== "",
      db: Number(db),
      masterName: decoded(masterName),
      username: decoded(username),
      password: decoded(password),
      sentinelUsername: decoded(option("sentinelUsername")),
      sentinelPassword: decoded(option("sentinelPassword")),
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
