import { setTimeout as sleep } from "node:timers/promises";
import { LIMITS } from "../../protocol/limits.ts";
import type { Outgoing } from "./event-reader.ts";

/** How long a message waits for others to share its request. */
const LINGER_MS = 100;

/** Groups messages within the service's limits. What came before a fault in the source is given before it is thrown. */
export async function* inBatches(source: AsyncIterator<Outgoing[], void>): AsyncGenerator<Outgoing[], void> {
  let batch: Outgoing[] = [];
  let bytes = 0;
  let due: Promise<"due"> | undefined;
  const take = () => {
    const taken = batch;
    [batch, bytes, due] = [[], 0, undefined];
    return taken;
  };

  try {
    for (let reading = source.next(); ; ) {
      const step = await (due ? Promise.race([reading, due]) : reading);
      if (step === "due") {
        yield take();
        continue;
      }
      if (step.done) break;
      for (const message of step.value) {
        // Each message counts its comma, so the brackets need one byte more.
        if (batch.length === LIMITS.batchMessages || bytes + message.bytes >= LIMITS.bodyBytes) yield take();
        batch.push(message);
        bytes += message.bytes;
        due ??= sleep(LINGER_MS, "due" as const, { ref: false });
      }
      reading = source.next();
    }
  } catch (error) {
    if (batch.length > 0) yield take();
    throw error;
  }
  if (batch.length > 0) yield take();
}
