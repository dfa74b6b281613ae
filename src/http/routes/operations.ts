import { readFile } from "node:fs/promises";
import { Type } from "@sinclair/typebox";
import { Diagnostics, Health } from "../../protocol/schemas.ts";
import type { ModelState } from "../../protocol/types.ts";
import type { Usage } from "../../window/state/state.ts";
import type { Windows } from "../../window/windows.ts";
import type { Metrics } from "../metrics.ts";
import type { WaitingRoom } from "../waiting/waiting-room.ts";
import { type App, answer, json, problem } from "./describe.ts";

const config = { role: "public" } as const;
const OPENAPI_FILE = new URL("../../../openapi.yaml", import.meta.url);

interface Parts {
  store: Windows;
  model: { state(): ModelState };
  waitingRoom: WaitingRoom;
  metrics: Metrics;
}

export function operationRoutes(app: App, { store, model, waitingRoom, metrics }: Parts): void {
  // These routes need no token, so callers share one probe and cannot multiply the load on the store.
  let probe: Promise<Usage> | undefined;
  const probeStore = () => {
    probe ??= Promise.all(app.gate.windows.map((window) => window.usage()))
      .then(totalOf)
      .finally(() => {
        probe = undefined;
      });
    return probe;
  };

  app.get(
    "/healthz",
    {
      config,
      schema: { operationId: "health", summary: "Is the process alive?", response: { 200: json("Alive", Health) } },
    },
    async () => ({ status: "ok" }),
  );

  app.get(
    "/readyz",
    {
      config,
      schema: {
        operationId: "ready",
        summary: "Can the store be used?",
        response: { 200: json("Ready", Health), 503: problem("The store is unavailable") },
      },
    },
    async () => {
      await probeStore();
      return { status: "ok" };
    },
  );

  app.get(
    "/diagnostics",
    {
      config,
      schema: {
        operationId: "diagnostics",
        summary: "How are the model and the store?",
        response: { 200: json("Their state", Diagnostics), 503: problem("The store is unavailable") },
      },
    },
    async () => ({ model: model.state(), unembedded: (await probeStore()).unembedded, storeFault: store.fault }),
  );

  app.get(
    "/metrics",
    {
      config,
      schema: {
        operationId: "metrics",
        summary: "Prometheus metrics",
        response: { 200: answer("The text format", { "text/plain": Type.String() }) },
      },
    },
    async (_request, reply) => {
      const usage = await probeStore().catch(() => undefined);
      reply.type(metrics.contentType);
      return metrics.render({ usage, waiting: waitingRoom.size, isModelUp: model.state().state === "ready" });
    },
  );

  let description: Buffer | undefined;
  app.get(
    "/openapi.yaml",
    {
      config,
      schema: {
        operationId: "openapi",
        summary: "This description",
        response: { 200: answer("OpenAPI 3.1", { "application/yaml": Type.String() }) },
      },
    },
    async (_request, reply) => {
      description ??= await readFile(OPENAPI_FILE);
      return reply.type("application/yaml").send(description);
    },
  );
}

function totalOf(usages: Usage[]): Usage {
  const sum = (key: keyof Usage) => usages.reduce((total, usage) => total + usage[key], 0);
  return { bytes: sum("bytes"), agents: sum("agents"), channels: sum("channels"), unembedded: sum("unembedded") };
}
