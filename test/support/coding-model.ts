import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** An answer, a tool call, or a 400. */
export type Reply = string | { tool: string; args: object } | { refuse: true };
/** A function runs while the host waits, which is how a message arrives in the middle of a run. */
export type Step = Reply | (() => Promise<Reply>);

const REFUSAL = { type: "error", error: { type: "invalid_request_error", message: "refused", code: 400 } };

/** A stand-in for Anthropic's and Google's APIs that plays a script, one step a request, and records the requests. */
export async function startCodingModel() {
  const model = { url: "", script: [] as Step[], requests: [] as string[] };
  let calls = 0;
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const isGoogle = request.url?.includes(":streamGenerateContent");
    if (!isGoogle && !/^\/v1\/messages(\?|$)/.test(request.url ?? "")) return response.writeHead(404).end();
    model.requests.push(body);
    const step = model.script.shift() ?? "Done.";
    const reply = typeof step === "function" ? await step() : step;
    if (typeof reply === "object" && "refuse" in reply) {
      return response.writeHead(400, { "content-type": "application/json" }).end(JSON.stringify(REFUSAL));
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(isGoogle ? googleStream(reply) : anthropicStream(reply, ++calls));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  model.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return model;
}

function googleStream(reply): string {
  const part = typeof reply === "string" ? { text: reply } : { functionCall: { name: reply.tool, args: reply.args } };
  const candidates = [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }];
  return `data: ${JSON.stringify({ candidates, usageMetadata: { promptTokenCount: 9, totalTokenCount: 10 } })}\n\n`;
}

function anthropicStream(reply, call: number): string {
  const usage = { input_tokens: 9, output_tokens: 1 };
  const [block, delta, stop] =
    typeof reply === "string"
      ? [{ type: "text", text: "" }, { type: "text_delta", text: reply }, "end_turn"]
      : [
          { type: "tool_use", id: `toolu_${call}`, name: reply.tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(reply.args) },
          "tool_use",
        ];
  const message = { id: `msg_${call}`, type: "message", role: "assistant", model: "stand-in", content: [], usage };
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: stop }, usage },
    { type: "message_stop" },
  ]
    .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
    .join("");
}
