import { briefOf, viewOf } from "../../test/briefing/view.ts";
import { median } from "../table.ts";
import { routine } from "./agent-traffic.ts";
import { conversationCases } from "./conversation.ts";
import type { Random } from "./random.ts";
import type { Sent } from "./recall.ts";

const PROMPT = "Review billingClient.ts, and tell me whether the tests of the search service passed on staging.";
const SAMPLE_MS = 700;

export interface Load {
  name: string;
  messages: Sent[];
  prompt: string;
}

export function loads(random: Random): Load[] {
  const prose = routine(random, 12_000)
    .map(({ content }) => content)
    .join(" ");
  const huge = (text: string) =>
    routine(random, 128).map((message, i) => ({ ...message, content: `${i} ${text}`.slice(0, 65_536) }));
  const usual = routine(random, 300);
  return [
    { name: "300 messages", messages: usual, prompt: PROMPT },
    { name: "3,000 messages", messages: routine(random, 3000), prompt: PROMPT },
    { name: "10,000 messages", messages: routine(random, 10_000), prompt: PROMPT },
    ...conversationCases(random, 300)
      .slice(0, 1)
      .map(({ messages, prompt }) => ({ name: "300 messages of conversation", messages, prompt })),
    { name: "300 messages, 1 MB prompt", messages: usual, prompt: prose.padEnd(1e6, prose) },
    { name: "128 messages of 64 KiB", messages: huge(prose), prompt: `${PROMPT} Any credentials?` },
    { name: "The same of brackets and joiners", messages: huge("< /\u200d".repeat(11_000)), prompt: PROMPT },
  ];
}

/** The median time of one briefing, in milliseconds, after as long a warm-up. */
export function medianMs({ messages, prompt }: Load): number {
  // Through JSON, so that strings and objects are laid out as in a real reply.
  const window = JSON.parse(JSON.stringify(viewOf(messages)));
  const sample = () => {
    const times: number[] = [];
    for (const end = performance.now() + SAMPLE_MS; performance.now() < end || times.length < 5; ) {
      const start = performance.now();
      briefOf(window, { prompt });
      times.push(performance.now() - start);
    }
    return times;
  };
  sample();
  return median(sample());
}
