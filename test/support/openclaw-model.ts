import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export interface ModelRequest {
  system: string;
  /** The history and the current message. */
  conversation: string;
}

interface ChatMessage {
  role: string;
  content: string | { text?: string }[] | null;
}

/** Speaks enough of OpenAI's streamed chat API to end a turn, and keeps what it was asked. */
export class RecordingModel {
  readonly requests: ModelRequest[] = [];
  readonly #server = createServer(async (request, response) => {
    const { messages } = (await json(request)) as { messages: ChatMessage[] };
    const isSystem = ({ role }: ChatMessage) => role === "system" || role === "developer";
    this.requests.push({
      system: messages.filter(isSystem).map(textOf).join("\n"),
      conversation: messages
        .filter((message) => !isSystem(message))
        .map(textOf)
        .join("\n"),
    });
    const choice = { index: 0, delta: { role: "assistant", content: "Noted." }, finish_reason: "stop" };
    response.setHeader("content-type", "text/event-stream");
    response.write(`data: ${JSON.stringify({ object: "chat.completion.chunk", choices: [choice] })}\n\n`);
    response.end("data: [DONE]\n\n");
  });

  /** Gives the provider's base URL. */
  async listen(): Promise<string> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/v1`;
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }
}

function textOf({ content }: ChatMessage): string {
  return Array.isArray(content) ? content.map((part) => part.text ?? "").join("\n") : (content ?? "");
}
