import { text } from "node:stream/consumers";
import { standIn } from "../cli/ccw.ts";
import { type Answer, PROTOCOLS } from "./coding-protocols.ts";

type Part = string | Omit<Answer["calls"][number], "id">;
/** An answer, a tool call, several of those at once, or a 400. */
export type Reply = Part | Part[] | { refuse: true };
/** A function runs while the host waits, which is how a message arrives in the middle of a run. */
export type Step = Reply | (() => Promise<Reply>);

const REFUSAL = { type: "error", error: { type: "invalid_request_error", message: "refused", code: 400 } };

/** A stand-in for the four hosts' providers that plays a script, one step a request, and records the requests. */
export async function startCodingModel() {
  const model = { url: "", script: [] as Step[], requests: [] as string[] };
  let answers = 0;
  model.url = await standIn(async (request, response) => {
    const body = await text(request);
    const path = new URL(request.url, model.url).pathname;
    const [, protocol] = Object.entries(PROTOCOLS).find(([ending]) => path.endsWith(ending)) ?? [];
    if (!protocol || request.method !== "POST") return response.writeHead(404).end();
    // A request without tools, or for a fixed form, is the host's own, such as for a title.
    const isRun = /tools":\s*\[\s*\{/.test(body) && !body.includes("codex_output_schema");
    if (isRun) model.requests.push(body);
    const step = (isRun && model.script.shift()) || "Done.";
    const reply = typeof step === "function" ? await step() : step;
    if (reply.refuse)
      return response.writeHead(400, { "content-type": "application/json" }).end(JSON.stringify(REFUSAL));
    const [id, parts] = [`answer_${++answers}`, [reply].flat()];
    const words = parts.filter((part) => typeof part === "string");
    const calls = parts.filter((part) => part.tool).map((call, at) => ({ id: `call_${answers}_${at}`, ...call }));
    response.writeHead(200, { "content-type": "text/event-stream" }).end(protocol({ words, calls }, id));
  });
  return model;
}
