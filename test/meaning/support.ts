import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished, vi } from "vitest";
import type { ChannelClient } from "../../src/client/index.ts";
import type { Embedded } from "../../src/window/embeddings.ts";
import { scratchFolder, until } from "../support/processes.ts";
import { TINY_FILES } from "./tiny-model.ts";

export function scratch(): string {
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  return folder.path;
}

/** A stand-in for Hugging Face, and an empty cache, for the current test. */
export async function startHub(files: Record<string, Buffer | string> = TINY_FILES) {
  const serveFile: RequestListener = (request, reply) => {
    const bytes = hub.files[request.url?.split("/").slice(5).join("/") ?? ""];
    reply.writeHead(bytes ? 200 : 404).end(bytes);
  };
  const server = createServer((request, reply) => {
    hub.asked.push(`${request.method} ${request.url}`);
    hub.answer(request, reply);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const hub = { server, url, files, asked: [] as string[], cache: scratch(), serveFile, answer: serveFile };

  for (const name of Object.keys(process.env).filter((name) => /^HF_|_PROXY$/i.test(name))) vi.stubEnv(name, undefined);
  vi.stubEnv("HF_ENDPOINT", url);
  for (const name of ["HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"]) vi.stubEnv(name, hub.cache);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close().closeAllConnections();
  });
  return hub;
}

/** As much of a tenant's window as the backlog uses. */
export function standInWindow(...contents: string[]) {
  const messages = [];
  const vectors = new Map<string, Int8Array>();
  const listeners = [];
  const window = {
    vectors,
    post(...more: string[]) {
      for (const content of more) messages.unshift({ windowSeq: messages.length + 1, content });
      for (const listener of listeners) listener();
    },
    watch: (listener) => void listeners.push(listener),
    unembedded: vi.fn(async (limit: number) => messages.filter(({ content }) => !vectors.has(content)).slice(0, limit)),
    keepVectors: vi.fn(async (embedded: readonly Embedded[]) => {
      for (const each of embedded) vectors.set(each.message.content, each.vectors);
    }),
  };
  window.post(...contents);
  return window;
}

export function useFakeTimeouts(): void {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
}

/** A service's model, once it is ready or missing. */
export function modelOnceLoaded(client: ChannelClient) {
  const probe = () => client.diagnostics().then(({ model }) => model.state !== "loading" && model);
  return until("the model", probe, 120_000);
}
