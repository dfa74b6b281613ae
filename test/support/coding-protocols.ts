// One answer of a model, as each provider streams it.

export interface Answer {
  /** In chunks. */
  words: string[];
  calls: { id: string; tool: string; args: object | string; namespace?: string }[];
}

const stream = (events: object[]) =>
  events.map((event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`).join("");

function anthropic({ words, calls }: Answer, id: string): string {
  const usage = { input_tokens: 9, output_tokens: 1 };
  const blocks = [
    ...words.map((text) => [
      { type: "text", text: "" },
      { type: "text_delta", text },
    ]),
    ...calls.map(({ id, tool, args }) => [
      { type: "tool_use", id, name: tool, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(args) },
    ]),
  ];
  return stream([
    { type: "message_start", message: { id, type: "message", role: "assistant", model: "m", content: [], usage } },
    ...blocks.flatMap(([content_block, delta], index) => [
      { type: "content_block_start", index, content_block },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason: calls.length > 0 ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ]);
}

function google({ words, calls }: Answer): string {
  const parts = [
    ...words.map((text) => ({ text })),
    ...calls.map(({ tool, args }) => ({ functionCall: { name: tool, args } })),
  ];
  return stream(
    parts.map((part) => ({
      candidates: [
        { content: { role: "model", parts: [part] }, ...(part === parts.at(-1) && { finishReason: "STOP" }) },
      ],
      usageMetadata: { promptTokenCount: 9, totalTokenCount: 10 },
    })),
  );
}

function responses({ words, calls }: Answer, id: string): string {
  const output = [
    ...words.map((text) => ({ type: "message", role: "assistant", content: [{ type: "output_text", text }] })),
    ...calls.map(({ id, tool, args, namespace }) =>
      typeof args === "string"
        ? { type: "custom_tool_call", call_id: id, name: tool, input: args }
        : { type: "function_call", call_id: id, name: tool, namespace, arguments: JSON.stringify(args) },
    ),
  ];
  return stream([
    { type: "response.created", response: { id } },
    ...output.map((item, output_index) => ({ type: "response.output_item.done", output_index, item })),
    { type: "response.completed", response: { id, usage: { input_tokens: 9, output_tokens: 1, total_tokens: 10 } } },
  ]);
}

function completions({ words, calls }: Answer, id: string): string {
  const chunk = (delta, finish_reason) => ({ id, model: "m", choices: [{ index: 0, delta, finish_reason }] });
  const chunks = [
    ...words.map((content) => chunk({ role: "assistant", content })),
    ...calls.map(({ id, tool, args }, index) =>
      chunk({
        tool_calls: [{ index, id, type: "function", function: { name: tool, arguments: JSON.stringify(args) } }],
      }),
    ),
    chunk({}, calls.length > 0 ? "tool_calls" : "stop"),
  ];
  return `${stream(chunks)}data: [DONE]\n\n`;
}

/** By the end of the request's path. */
export const PROTOCOLS = {
  "/messages": anthropic,
  ":streamGenerateContent": google,
  "/responses": responses,
  "/completions": completions,
};
