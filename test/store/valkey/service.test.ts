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
import { describeWithValkey, startValkey } from "./harness.ts";

const UNAVAILABLE = { status: 503, code: "store_unavailable", retryAfterMs: 1000 };

const recovery = (service: RunningService) => until("recovery", () => service.client.ready().then(() => true));
const isHolding = (service: RunningService) =>
  until("the waiting reader", async () => /^ccw_waiting_readers 1$/m.test(await service.client.metrics()));

describeWithValkey("the service on Valkey", (program) => {
  it("stores a message posted to two replicas once, and keeps the window through their restart", async () => {
    const env = { CCW_STORE: `${(await startValkey(program)).url}/3` };
    const replicas = await Promise.all([serve(env), serve(env)]);
    await replicas[0].client.associate("a", ["c"]);
    await Promise.all(
      times(30, (messageId) => replicas.map(({ client }) => client.send(event("c", "x", { messageId })))).flat(),
    );
    const before = await replicas[1].client.getContext("a");
    expect(before.messages).toHaveLength(30);
    await Promise.all(replicas.map((replica) => replica.stop("SIGTERM")));
    expect(replicas.map((replica) => replica.child.exitCode)).toEqual([0, 0]);
    expect(await (await serve(env)).client.getContext("a")).toEqual(before);
  });

  it.each([
    ["by pub/sub", []],
    ["though every wake-up is lost", ["user default on nopass ~* resetchannels +@all"]],
  ])(
    "wakes a reader on one replica for a post to another, %s",
    async (_way, config) => {
      const env = { CCW_STORE: (await startValkey(program, () => config)).url };
      const [one, two] = await Promise.all([serve(env), serve(env)]);
      await one.client.associate("a", ["c"]);
      // Longer than the test may last, so only a wake-up can end it.
      const waiting = two.client.getContext("a", { waitMs: 60_000 });
      await isHolding(two);
      await one.client.send(event("c", "wake"));
      expect(contents(await waiting)).toEqual(["wake"]);
    },
    45_000,
  );

  it("starts without its store, answers 503, and recovers by itself", async () => {
    const server = await startValkey(program);
    await server.crash();
    const service = await serve({ CCW_STORE: server.url });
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
    const service = await serve({ CCW_STORE: server.url });
    await service.client.associate("a", ["c"]);
    const waiting = expect(service.client.getContext("a", { waitMs: 60_000 })).rejects.toMatchObject(UNAVAILABLE);
    await isHolding(service);
    server.signal("SIGSTOP");
    await expect(service.client.send(event("c", "private words"))).rejects.toMatchObject(UNAVAILABLE);
    await expect(service.client.ready()).rejects.toMatchObject(UNAVAILABLE);
    await service.client.health();
    await waiting;
    server.signal("SIGCONT");
    await recovery(service);
    expect((await service.client.getContext("a")).messages.length).toBeLessThanOrEqual(1);
    expect(service.output()).not.toContain("private words");
  }, 45_000);

  it("refuses writes whole while its store is out of memory, and still reads and deletes", async () => {
    const server = await startValkey(program);
    const { client } = await serve({ CCW_STORE: server.url });
    await client.associate("a", ["c"]);
    await client.send(event("c", "kept"));
    await server.call("CONFIG", "SET", "maxmemory", "1");
    await expect(client.send(event("c", "refused"))).rejects.toThrow("the store is out of memory");
    expect(contents(await client.getContext("a"))).toEqual(["kept"]);
    await client.deleteChannel("c");
    expect(await client.getAssociation("a")).toBeNull();
  });

  it("is not ready, rather than on database 0, where the server has no such database", async () => {
    const server = await startValkey(program);
    const service = await serve({ CCW_STORE: `${server.url}/16` });
    await expect(service.client.ready()).rejects.toMatchObject(UNAVAILABLE);
    expect(await server.call("DBSIZE")).toBe(0);
    await until("the cause", () => service.output().includes("DB index is out of range"));
  });

  it("serves a burst of large reads, and posts during it", async () => {
    const { client } = await serve({ CCW_STORE: (await startValkey(program)).url });
    await client.associate("a", ["c"]);
    await client.send(times(100, () => event("c", "x".repeat(30_000))));
    const reads = times(80, async () => (await client.getContext("a", { timeoutMs: 55_000 })).messages.length);
    const posts = times(20, async () => (await client.send(event("other", "x"))).accepted);
    expect(await Promise.all([...reads, ...posts])).toEqual([...times(80, () => 100), ...times(20, () => 1)]);
  });

  it("warns of an eviction policy", async () => {
    const server = await startValkey(program, () => ["maxmemory-policy allkeys-lru"]);
    const service = await serve({ CCW_STORE: server.url });
    expect(await until("the warning", () => /.*noeviction.*/.exec(service.output())?.[0])).toContain("allkeys-lru");
  });

  it("works as the user that the production page describes, and logs a wrong password without showing it", async () => {
    const rules = /^user ccw on >PASSWORD (.+)$/m.exec(readFileSync("docs/production.md", "utf8"))[1];
    const server = await startValkey(program, () => [`user ccw on >right-secret ${rules}`]);
    const url = (password: string) => `redis://ccw:${password}@127.0.0.1:${server.port}/1`;
    const [right, wrong] = await Promise.all([
      serve({ CCW_STORE: url("right-secret") }),
      serve({ CCW_STORE: url("wrong-secret") }),
    ]);
    await right.client.associate("a", ["c"]);
    await right.client.send(event("c", "x", { messageId: 1 }));
    expect(contents(await right.client.getContext("a"))).toEqual(["x"]);
    await right.client.listChannels();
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
    expect(wary.output()).toMatch(/self.signed certificate/);
  });
});
