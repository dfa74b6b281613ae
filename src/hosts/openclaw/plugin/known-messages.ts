import { LRUCache } from "lru-cache";
import { AnalysedMessage, analysisBytes } from "../../../briefing/analysis.ts";
import { MiB } from "../../../protocol/limits.ts";
import type { WindowMessage } from "../../../protocol/types.ts";

interface Known {
  readonly sent: WindowMessage;
  readonly analysed: AnalysedMessage;
}

/** About what a message's other fields take. */
const FIELDS_BYTES = 600;

const known = new LRUCache<number, Known>({
  maxSize: 16 * MiB,
  sizeCalculation: ({ sent }) => FIELDS_BYTES + sent.content.length + analysisBytes(sent),
});

/** The message, with what earlier turns found out about it. A number can be given out again, so every field must agree. */
export function withAnalysis(sent: WindowMessage): WindowMessage {
  const earlier = known.get(sent.windowSeq);
  if (earlier && covers(earlier.sent, sent) && covers(sent, earlier.sent)) return earlier.analysed;
  const analysed = new AnalysedMessage(sent);
  known.set(sent.windowSeq, { sent, analysed });
  return analysed;
}

function covers(a: Record<string, unknown>, b: Record<string, unknown>): boolean {
  for (const field in b) if (a[field] !== b[field]) return false;
  return true;
}
