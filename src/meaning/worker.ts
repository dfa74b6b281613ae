// The model's own thread. It first sends what it makes of the examples, and then answers each text with its vector.
import { parentPort, workerData } from "node:worker_threads";
import { loadEncoder } from "./encoder.ts";
import { embedExamples } from "./texts.ts";

const embed = await loadEncoder(workerData);
// This also warms the model up: its first calls are slow.
parentPort?.postMessage(await embedExamples(embed));

parentPort?.on("message", async (text: string) => {
  const vector = await embed(text).catch(() => undefined);
  // If a plain text fails too, the fault is the model's, and ends the thread.
  if (!vector) await embed("A plain text.");
  parentPort?.postMessage(vector);
});
