import { IngestBody, IngestResult } from "../../protocol/schemas.ts";
import type { Gate } from "../access/gate.ts";
import { readBatch } from "../body/read-body.ts";
import { rawBodyOf } from "../body/receive.ts";
import type { Metrics } from "../metrics.ts";
import { nextRound } from "../next-round.ts";
import { type App, json, REFUSALS } from "./describe.ts";

const SMALL_BODY_BYTES = 4096;

export function messageRoutes(app: App, gate: Gate, metrics: Metrics): void {
  app.post(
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
      // The body is still raw bytes here. readBatch validates it, because a schema cannot name a line or warn.
      validatorCompiler: () => () => true,
      preValidation(request, _reply, done) {
        gate.verifyBody(request, rawBodyOf(request));
        done();
      },
    },
    async (request) => {
      const body = rawBodyOf(request);
      // A batch repeats each step anyway, and holding many at once would only burden the collector.
      if (body.length < SMALL_BODY_BYTES) await nextRound();
      const { messages, ignored, warnings } = readBatch(body, request.headers["content-type"]);
      const { accepted, duplicates, currentWindowSeq } = await request.caller.window.append(messages);
      metrics.countMessages(accepted, duplicates, ignored);
      return { accepted, duplicates, ignored, currentWindowSeq, warnings: warnings.length > 0 ? warnings : undefined };
    },
  );
}
