import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { contents } from "../../support/app.ts";
import { findProgram, scratchFolder, until } from "../../support/processes.ts";
import { describeNeeding } from "../../support/programs.ts";
import { serve } from "../../support/serve.ts";
import { event, type RunningService } from "../../support/service.ts";
import { VALKEY_PROGRAMS } from "../../support/valkey.ts";
import { times } from "../handle.ts";
import { describeWithValkey, serveHere, startValkey } from "./harness.ts";

const UNAVAILABLE = { status: 503, code: "store_unavailable", retryAfterMs: 1000 };

type Service = Pick<RunningService, "client">;

const recovery = ({ client }: Service) => until("recovery", () => client.ready().then(() => true));
const waitingReaders = async ({ client }: Service) =>
  Number(/^ccw_waiting_readers (\d+)$/m.exec(await client.metrics())[1]);
/** Waits longer than the test may last, so only a wake-up can end it. */
const wait = ({ client }: Service) => client.getContext("a", { waitMs: 60_000 });

describeWithValkey("the service on Valkey", (program) => {
  it("stores a message posted to two replicas once, and keeps the window through their restart", async () => {
    const url = `${(await startValkey(program)).url}/3`;
    const replicas = await Promise.all(times(2, () => serveHere(url)));
    await replicas[0].client.associate("a", ["c"]);
    await Promise.all(
      times(30, (messageId) => replicas.map(({ client }) => client.send(event("c", "x", { messageId })))).flat(),
    );
    const before = await replicas[1].client.getContext("a");
    expect(before.messages).toHaveLength(30);
    await Promise.all(replicas.map(({ store }) => store.close()));
    expect(await (await serveHere(url)).client.getContext("a")).toEqual(before);
  });

  it.each([
    ["by pub/sub", []],
    ["though every wake-up is lost", ["user default on nopass ~* resetchannels +@all"]],
  ])(
    "wakes a reader on one replica for a post to another, %s",
    async (_way, config) => {
      const server = await startValkey(program, () => config);
      const [one, two] = await Promise.all(times(2, () => serveHere(server.url)));
      await one.client.associate("a", ["c"]);
      const waiting = wait(two);
      await until("the reader", () => waitingReaders(two));
      await one.client.send(event("c", "wake"));
      expect(contents(await waiting)).toEqual(["wake"]);
    },
    45_000,
  );

  it("answers every one of many waiting readers on SIGTERM", async () => {
    const service = await serve({ CCW_STORE: (await startValkey(program)).url });
    await until("the store", () => service.client.associate("a", ["c"]));
    const waiting = Promise.all(times(100, () => wait(service)));
    await until("the readers", async () => (await waitingReaders(service)) === 100);
    await service.stop("SIGTERM");
    expect([service.child.exitCode, (await waiting).map(contents)]).toEqual([0, times(100, () => [])]);
  });

  it("starts without its store, answers 503, and recovers by itself", async () => {
    const server = await startValkey(program);
    await server.crash();
    const service = await serveHere(server.url);
    await expect(service.client.ready()).rejects.toMatchObject(UNAVAILABLE);
    await expect(service.client.send(event("c", "refused"))).rejects.toMatchObject(UNAVAILABLE);
    expect(await service.client.metrics()).toMatch(/^ccw_store_up 0$/m);
    await server.start();
    await recovery(service);
    await service.client.associate("a", ["c"]);
    expect((await service.client.getContext("a")).messages).toEqual([]);
    expect(service.output()).toMatch(/ECONNREFUSED[\s\S]*the store answers again/);
  });

  it("answers 503 while its store hangs, also to waiting readers, and stores the doubtful write at most once", async () => {
    const server = await startValkey(program);
    const service = await serveHere(server.url, { timeoutMs: 250 });
    // On a busy machine so short a timeout may also strike a healthy store, so these steps are repeated.
    await until("the store", () => service.client.associate("a", ["c"]));
    const readers: Promise<unknown>[] = [];
    await until("a waiting reader", () => {
      readers.push(wait(service).catch((error) => error));
      return waitingReaders(service);
    });
    server.signal("SIGSTOP");
    await expect(service.client.send(event("c", "private words"))).rejects.toMatchObject(UNAVAILABLE);
    await expect(service.client.ready()).rejects.toMatchObject(UNAVAILABLE);
    await service.client.health();
    for (const answer of await Promise.all(readers)) expect(answer).toMatchObject(UNAVAILABLE);
    server.signal("SIGCONT");
    expect((await until("recovery", () => service.client.getContext("a"))).messages.length).toBeLessThanOrEqual(1);
    expect(service.output()).not.toContain("private words");
  }, 45_000);

  it("refuses writes whole while its store is out of memory, and still reads and deletes", async () => {
    const server = await startValkey(program);
    const { client, call } = await serveHere(server.url);
    await client.associate("a", ["c"]);
    await client.send(event("c", "kept"));
    await server.call("CONFIG", "SET", "maxmemory", "1");
    await expect(client.send(event("c", "refused"))).rejects.toThrow("the store is out of memory");
    expect(contents(await client.getContext("a"))).toEqual(["kept"]);
    expect(await call("POST", "/channel-context/a/turns", { session: "main" })).toMatchObject({
      json: { turnId: null, shown: [1] },
    });
    await client.ready();
    await client.deleteChannel("c");
    expect(await client.getAssociation("a")).toBeNull();
  });

  it("is not ready, rather than on database 0, where the server has no such database", async () => {
    const server = await startValkey(program);
    const service = await serveHere(`${server.url}/16`);
    await expect(service.client.ready()).rejects.toMatchObject(UNAVAILABLE);
    expect(await server.call("DBSIZE")).toBe(0);
    await until("the cause", () => service.output().includes("DB index is out of range"));
  });

  it("warns of an eviction policy", async () => {
    const server = await startValkey(program, () => ["maxmemory-policy allkeys-lru"]);
    const service = await serveHere(server.url);
    expect(
      await until("the warning", () =>
        service
          .output()
          .split("\n")
          .find((line) => line.includes("noeviction")),
      ),
    ).toContain("allkeys-lru");
  });

  it("works as the user that the manual describes, and logs a wrong password without showing it", async () => {
    const rules = /^user ccw on >PASSWORD (.+)$/m.exec(readFileSync("docs/valkey.md", "utf8"))[1];
    const server = await startValkey(program, () => [`user ccw on >right-secret ${rules}`]);
    const url = (password: string) => `redis://ccw:${password}@127.0.0.1:${server.port}/1`;
    const [right, wrong] = await Promise.all([serveHere(url("right-secret")), serveHere(url("wrong-secret"))]);
    await right.client.associate("a", ["c"]);
    await right.client.send(event("c", "x", { messageId: 1 }));
    expect(contents(await right.client.getContext("a"))).toEqual(["x"]);
    const other = await serveHere(url("right-secret"));
    await Promise.all(times(20, (i) => [right, other][i % 2].client.send(event("c", "y"))));
    await right.client.deleteChannel("c");
    await expect(wrong.client.ready()).rejects.toMatchObject(UNAVAILABLE);
    await until("the log line", () => wrong.output().includes("WRONGPASS"));
    expect(right.output() + wrong.output()).not.toContain("-secret");
    expect(JSON.stringify(await server.call("ACL", "LOG"))).not.toMatch(/"reason","(command|key|channel)"/);
  });
});

const [valkey, openssl] = [findProgram(...VALKEY_PROGRAMS), findProgram("openssl")];

describeNeeding(valkey && openssl, "valkey-server and openssl on PATH", "the service on Valkey over TLS", () => {
  it("connects only where it trusts the certificate", async () => {
    const folder = scratchFolder();
    onTestFinished(folder.remove);
    const [cert, key] = [join(folder.path, "cert.pem"), join(folder.path, "key.pem")];
    const request = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=valkey -addext subjectAltName=IP:127.0.0.1";
    execFileSync(openssl, [...request.split(" "), "-keyout", key, "-out", cert], { stdio: "ignore" });
    const config = (port: number) => [
      "port 0",
      `tls-port ${port}`,
      `tls-cert-file "${cert}"`,
      `tls-key-file "${key}"`,
      "tls-auth-clients no",
    ];
    const server = await startValkey(valkey, config, { tls: { ca: readFileSync(cert) } });
    const env = { CCW_STORE: `rediss://127.0.0.1:${server.port}` };
    const [trusting, wary] = await Promise.all([serve({ ...env, NODE_EXTRA_CA_CERTS: cert }), serve(env)]);
    await recovery(trusting);
    expect((await trusting.client.send(event("c", "x"))).accepted).toBe(1);
    await expect(wary.client.ready()).rejects.toMatchObject(UNAVAILABLE);
    await until("the cause", () => /self.signed certificate/.test(wary.output()));
  });
});
