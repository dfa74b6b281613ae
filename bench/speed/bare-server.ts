// The framework's ceiling: the same routes, answered from constants. Arguments: a port, and a JSON file of the replies.
import { readFileSync } from "node:fs";
import Fastify, { type RouteHandlerMethod } from "fastify";

const [port, file = ""] = process.argv.slice(2);
const replies: Record<string, string> = JSON.parse(readFileSync(file, "utf8"));

function constant(text = ""): RouteHandlerMethod {
  // Node sends a short string fastest, and a long body as bytes.
  const body = text.length < 1024 ? text : Buffer.from(text);
  return (_request, reply) => void reply.type("application/json; charset=utf-8").send(body);
}

await Fastify()
  .get("/channel-context/:agentId", constant(replies.window))
  .post("/messages", constant(replies.receipt))
  .post("/channel-context/:agentId/turns", constant(replies.turn))
  .post("/channel-context/:agentId/turns/:turnId/confirm", (_request, reply) => void reply.code(204).send())
  .listen({ host: "127.0.0.1", port: Number(port) });
