// The framework's ceiling: the same routes, answered from constants. Arguments: a port, and a file for each reply.
import { readFileSync } from "node:fs";
import Fastify from "fastify";

const [port, windowFile = "", receiptFile = ""] = process.argv.slice(2);

/** Node sends a short string fastest, and a long body as bytes. */
function constant(file: string): string | Buffer {
  const bytes = readFileSync(file);
  return bytes.length < 1024 ? bytes.toString() : bytes;
}

const [window, receipt] = [constant(windowFile), constant(receiptFile)];
const app = Fastify();
app.get("/channel-context/:agentId", (_request, reply) => {
  reply.header("content-type", "application/json; charset=utf-8").send(window);
});
app.post("/messages", (_request, reply) => {
  reply.header("content-type", "application/json; charset=utf-8").send(receipt);
});
await app.listen({ host: "127.0.0.1", port: Number(port) });
