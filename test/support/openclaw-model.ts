import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export interface ModelRequest {
  system: string;
  /** The history and the current message. */
  conversation: string;
  toolResults: string;
}

/** What the model does when it is next asked: answer in words, call a tool, or refuse the request. */
type Answer = string | { tool: string; args: object } | { refuse: true };
/** A function runs while the model is thinking. */
export type Move = Answer | (() => Promise<Answer>);

interface ChatMessage {
  role: string;
  content: string | { text?: string }[] | null;
}

interface ChatRequest {
  messages: ChatMessage[];
  tools?: { function: { name: string } }[];
}

/** Speaks enough of OpenAI's streamed chat API to play a turn, and keeps what it was asked. */
export class RecordingModel {
  readonly requests: ModelRequest[] = [];
  readonly #plays: { cue: string; moves: Move[] }[] = [];
  readonly #server = createServer(async (request, response) => {
    // A scheduled job first asks whether the provider is there.
    if (request.method === "GET") return void response.end('{"data":[{"id":"recorder"}]}');
    const { messages, tools = [] } = (await json(request)) as ChatRequest;
    const from = (...roles: string[]) =>
      messages.flatMap((message) => (roles.includes(message.role) ? textOf(message) : [])).join("\n");
    const conversation = from("user", "assistant");
    this.requests.push({ system: from("system", "developer"), conversation, toolResults: from("tool") });
    const play = this.#plays.findLast(({ cue, moves }) => moves.length > 0 && conversation.includes(cue));
    const offered = tools.map((tool) => tool.function.name);
    const move = play?.moves.shift() ?? "Noted.";
    this.#make(typeof move === "function" ? await move() : move, offered, response);
  });

  /** Makes these moves in the conversation that holds `cue`, whatever other sessions ask meanwhile. */
  play(cue: string, moves: Move[]): void {
    this.#plays.push({ cue, moves: [...moves] });
  }

  asked(cue: string): ModelRequest[] {
    return this.requests.filter(({ conversation }) => conversation.includes(cue));
  }

  /** Gives the provider's base URL. */
  async listen(): Promise<string> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/v1`;
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  #make(move: Answer, offeredTools: string[], response: ServerResponse): void {
    if (typeof move === "string") {
      stream(response, { content: move }, "stop");
    } else if ("refuse" in move) {
      response.writeHead(400).end(JSON.stringify({ error: { message: "The request was refused." } }));
    } else {
      // OpenClaw lists only a few tools, and reaches the others through tool_call.
      const call = offeredTools.includes(move.tool)
        ? { name: move.tool, arguments: JSON.stringify(move.args) }
        : { name: "tool_call", arguments: JSON.stringify({ id: move.tool, args: move.args }) };
      const id = `call${this.requests.length}`;
      stream(response, { tool_calls: [{ index: 0, id, type: "function", function: call }] }, "tool_calls");
    }
  }
}

function stream(response: ServerResponse, delta: object, reason: string): void {
  const choices = [{ index: 0, delta: { role: "assistant", ...delta }, finish_reason: reason }];
  response.setHeader("content-type", "text/event-stream");
  response.end(`data: ${JSON.stringify({ object: "chat.completion.chunk", choices })}\n\ndata: [DONE]\n\n`);
}

function textOf({ content }: ChatMessage): string {
  return Array.isArray(content) ? content.map((part) => part.text ?? "").join("\n") : (content ?? "");
}
