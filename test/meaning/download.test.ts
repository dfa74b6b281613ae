import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { DEFAULT_MODEL, fetchModel } from "../../src/meaning/download.ts";
import { freePort } from "../support/processes.ts";
import { startHub } from "./support.ts";
import { TINY_FILES } from "./tiny-model.ts";

const { "tokenizer.json": TOKENIZER, "onnx/model.onnx": WEIGHTS } = TINY_FILES;
const sha256 = (bytes: Buffer) => createHash("sha256").update(bytes).digest("hex");
const NAMED = { name: "acme/tiny", revision: "main" };
const PINNED = { ...NAMED, revision: "abc123", sha256: { tokenizer: sha256(TOKENIZER), weights: sha256(WEIGHTS) } };

const filesUnder = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => name)
    .sort();

it("fetches a model once, with plain GETs, into the user's cache", async () => {
  const hub = await startHub();
  const files = await fetchModel(PINNED);
  expect(files.weights).toBe(join(hub.cache, "ccw/models/acme/tiny/onnx/model.onnx"));
  expect(readFileSync(files.weights)).toEqual(WEIGHTS);
  expect(await fetchModel(PINNED)).toEqual(files);
  expect(hub.asked).toEqual(
    ["tokenizer.json", "onnx/model_quantized.onnx", "onnx/model.onnx"].map(
      (file) => `GET /acme/tiny/resolve/abc123/${file}`,
    ),
  );
});

it("asks for the default model by its commit, and takes no other bytes", async () => {
  const hub = await startHub();
  await expect(fetchModel()).rejects.toThrow("the download of tokenizer.json is damaged");
  expect(hub.asked).toEqual([`GET /Xenova/all-MiniLM-L6-v2/resolve/${DEFAULT_MODEL.revision}/tokenizer.json`]);
  expect(filesUnder(hub.cache)).toEqual([]);
});

it("follows the hub's redirects, and takes an HF_ENDPOINT that ends in a slash", async () => {
  const hub = await startHub();
  vi.stubEnv("HF_ENDPOINT", `${hub.url}/`);
  hub.answer = (request, reply) => {
    if (request.url?.startsWith("/cdn")) hub.serveFile(request, reply);
    else reply.writeHead(302, { location: request.url?.replace(/^\/acme/, "/cdn") }).end();
  };
  expect(readFileSync((await fetchModel(PINNED)).weights)).toEqual(WEIGHTS);
});

it.each([
  ["a web page", (reply) => reply.writeHead(200, { "content-type": "text/html" }).end("<html>"), /a web page came/],
  [
    "half a file",
    (reply) => reply.writeHead(200, { "content-length": 99 }).write("{", () => reply.destroy()),
    /failed/,
  ],
  ["an error", (reply) => reply.writeHead(503).end("later"), /the hub answered 503/],
  ["no such file", (reply) => reply.writeHead(404).end(), /the hub has no tokenizer.json/],
])("keeps nothing of %s, says so, and succeeds later", async (_, answer, cause) => {
  const hub = await startHub();
  hub.answer = (_request, reply) => answer(reply);
  await expect(fetchModel(NAMED)).rejects.toThrow(cause);
  expect(filesUnder(hub.cache)).toEqual([]);
  hub.answer = hub.serveFile;
  expect(readFileSync((await fetchModel(NAMED)).tokenizer)).toEqual(TOKENIZER);
});

it("replaces a file that was damaged in the cache", async () => {
  await startHub();
  const { weights } = await fetchModel(PINNED);
  writeFileSync(weights, WEIGHTS.subarray(0, 10));
  await fetchModel(PINNED);
  expect(readFileSync(weights)).toEqual(WEIGHTS);
});

it("lets several services fill one cache at once", async () => {
  const hub = await startHub();
  const fetched = await Promise.all([1, 2, 3].map(async () => readFileSync((await fetchModel(PINNED)).weights)));
  expect(fetched).toEqual([WEIGHTS, WEIGHTS, WEIGHTS]);
  expect(filesUnder(hub.cache)).toEqual(["model.onnx", "tokenizer.json"]);
});

it("uses the cache alone under HF_HUB_OFFLINE", async () => {
  const hub = await startHub();
  vi.stubEnv("HF_HUB_OFFLINE", "1");
  await expect(fetchModel(PINNED)).rejects.toThrow("HF_HUB_OFFLINE is set");
  expect(hub.asked).toEqual([]);
  vi.stubEnv("HF_HUB_OFFLINE", "0");
  const files = await fetchModel(PINNED);
  vi.stubEnv("HF_HUB_OFFLINE", "TRUE");
  expect(await fetchModel(PINNED)).toEqual(files);
});

it("goes through HTTPS_PROXY", async () => {
  const proxy = await startHub();
  const endpoint = `127.0.0.1:${await freePort()}`;
  vi.stubEnv("HF_ENDPOINT", `https://${endpoint}`);
  vi.stubEnv("HTTPS_PROXY", proxy.url);
  const tunnels: string[] = [];
  proxy.server.on("connect", (request, socket) => {
    tunnels.push(request.url ?? "");
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await expect(fetchModel(NAMED)).rejects.toThrow("the download of tokenizer.json failed");
  expect(tunnels).toEqual([endpoint]);
});

it("names no host, password or path in a cause", async () => {
  const hub = await startHub();
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${await freePort()}`);
  await expect(fetchModel(NAMED)).rejects.toThrow(/^the download of tokenizer.json failed \(ECONNREFUSED\)$/);
  vi.stubEnv("HF_ENDPOINT", hub.url.replace("//", "//me:secret@"));
  const fault = await fetchModel(NAMED).catch((error) => error);
  expect([fault.message, fault.cause]).toEqual(["the download of tokenizer.json failed", undefined]);
  writeFileSync(join(hub.cache, "file"), "");
  vi.stubEnv("XDG_CACHE_HOME", join(hub.cache, "file"));
  await expect(fetchModel(NAMED)).rejects.toThrow(/^the cache cannot be used \(ENOTDIR\)$/);
});

it("gives up a download that hangs when it is told to", async () => {
  const hub = await startHub();
  const stop = new AbortController();
  hub.answer = () => stop.abort();
  await expect(fetchModel(NAMED, { signal: stop.signal })).rejects.toThrow("failed");
});
