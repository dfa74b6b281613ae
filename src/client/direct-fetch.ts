// Node's http module is neither imported nor typed from Node, so that the client still builds for a browser.
declare const process: { getBuiltinModule(id: string): Http };
type Incoming = ReadableStream & { statusCode: number; headers: Record<string, string>; resume(): void };
type Outgoing = { on(event: "error", listener: (error: Error) => void): Outgoing; end(body: unknown): void };
type Http = { request(url: string, options: object, onReply: (reply: Incoming) => void): Outgoing };

const BODILESS = [204, 205, 304];
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** For Node: a loopback address is reached directly, whatever the proxy variables say, and no port is blocked. */
export const directFetch: typeof fetch = (url, init) =>
  LOOPBACK.test(new URL(String(url)).hostname) ? plainRequest(String(url), init) : anyPortFetch(url, init);

/** The global fetch, but also to the ports that Node's refuses for the sake of browsers, such as 10080. */
export const anyPortFetch: typeof fetch = (url, init) =>
  fetch(url, init).catch((error) =>
    error?.cause?.message === "bad port" ? plainRequest(String(url), init) : Promise.reject(error),
  );

/** As much of fetch as the client uses: a text body, and no redirects. */
async function plainRequest(url: string, { method, headers, body, signal }: RequestInit = {}): Promise<Response> {
  const { request } = process.getBuiltinModule(url.startsWith("https:") ? "node:https" : "node:http");
  // The global agent may be a proxy's.
  const options = { method, headers: Object.fromEntries(new Headers(headers)), signal, agent: false };
  const reply = await new Promise<Incoming>((resolve, reject) => {
    request(url, options, resolve).on("error", reject).end(body);
  });
  const head = { status: reply.statusCode, headers: reply.headers };
  if (!BODILESS.includes(head.status)) return new Response(reply, head);
  reply.resume();
  return new Response(null, head);
}
