import type { FastifyRequest } from "fastify";
import { LIMITS } from "../../protocol/limits.ts";
import { IngestBody, IngestResult } from "../../protocol/schemas.ts";
import { type Batch, readBatch } from "../body/events.ts";
import { bodyBytes, bodyText } from "../body/receive.ts";
import type { Metrics } from "../metrics.ts";
import { type App, json, REFUSALS } from "./describe.ts";

export function messageRoutes(app: App, metrics: Metrics): void {
  app.post<{ Body: Batch }>(
    "/messages",
    {
      config: { role: "ingest" },
      schema: {
        operationId: "send",
        summary: "Post one Qhorus event, or a batch",
        description: "A batch is stored whole and in order, or not at all. The reply comes once it is readable.",
        body: IngestBody,
        response: { 200: json("Stored", IngestResult), ...REFUSALS },
      },
      // Each event meets the schema as it is read, so that a refusal can name its line.
      validatorCompiler: () => (text: string) => ({ value: readBatch(text) }),
      preValidation(request, _reply, done) {
        app.gate.verifyBody(request, bodyBytes(request));
        (request as FastifyRequest).body = bodyText(request);
        done();
      },
    },
    async (request) => {
      const { messages, places, ignored, warnings } = request.body;
      const { accepted, duplicates, currentWindowSeq, outcomes } = await request.caller.window.append(messages);
      metrics.countMessages(accepted, duplicates, ignored);
      for (const [at, outcome] of outcomes.entries())
        for (const text of outcome.warnings) warnings.push(`${places[at]}: ${text}`);
      const unlisted = warnings.splice(LIMITS.warnings).length;
      if (unlisted > 0) warnings.push(`and ${unlisted} more warnings`);
      return { accepted, duplicates, ignored, currentWindowSeq, warnings: warnings.length > 0 ? warnings : undefined };
    },
  );
}
