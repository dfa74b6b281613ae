import { analysed } from "../../src/briefing/analysis.ts";
import { promptToEmbed } from "../../src/briefing/embedding.ts";
import type { Embed } from "../../src/meaning/encoder.ts";
import { embedExamples, embedMessage, meaningOf } from "../../src/meaning/texts.ts";
import type { Vectors } from "../../src/protocol/meaning.ts";
import type { WindowMessage } from "../../src/protocol/types.ts";
import { briefOf, type Draft, viewOf } from "../../test/briefing/view.ts";
import type { Case } from "./sample.ts";

/** The baseline's allowance for the frame, and for each header beside the sender's name. */
const BASELINE = { frameChars: 200, headerChars: 40 };

export interface Trial {
  maxChars: number;
  logs: Draft[][];
  cases: Case[];
}

/** The share of what one case needs that each way of choosing shows. */
export interface Shares {
  meaning?: number;
  words: number;
  newestFirst: number;
}

/** At least the newest `unseen` messages of each window are new to its reader. */
export async function measure({ maxChars, logs, cases }: Trial, unseen: number, embed?: Embed): Promise<Shares[]> {
  const examples = embed && (await embedExamples(embed));
  const results: Shares[] = [];
  for (const [log, lines] of logs.entries()) {
    const whole = viewOf(lines);
    const messages = whole.messages.map(analysed);
    const vectors = new Map<number, Vectors>();
    for (const each of cases.filter((one) => one.log === log)) {
      const { from, to, prompt, since = 0, reader = "reader" } = each;
      const view = { ...whole, messages: messages.slice(from, to), vectors };
      const turn = { agentId: reader, prompt, maxChars, since: Math.min(from + since, to - unseen) };
      const shareIn = (text: string) => shareOf(each, messages, text);
      const shares: Shares = {
        words: shareIn(quotedIn(briefOf(view, turn).text)),
        newestFirst: shareIn(newestFirst(view.messages, maxChars)),
      };
      if (embed && examples) {
        for (const { windowSeq, content } of view.messages) {
          if (!vectors.has(windowSeq)) vectors.set(windowSeq, await embedMessage(content, embed));
        }
        const meaning = meaningOf(await embed(promptToEmbed(prompt)), examples);
        shares.meaning = shareIn(quotedIn(briefOf(view, { ...turn, meaning }).text));
      }
      results.push(shares);
    }
  }
  return results;
}

function shareOf({ needed, spans }: Case, log: readonly WindowMessage[], text: string): number {
  const shown = wordsOnly(text);
  const wanted = spans ?? needed.map((place) => log[place]?.content ?? "");
  return wanted.filter((part) => shown.includes(wordsOnly(part))).length / wanted.length;
}

/** Quoting changes a text's spacing and brackets, and never its words. */
function wordsOnly(text: string): string {
  return ` ${text} `.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ");
}

function quotedIn(briefing: string): string {
  return briefing.replace(/^(?!>).*/gm, "");
}

/** The oldest of them is cut to fit. */
function newestFirst(messages: readonly WindowMessage[], maxChars: number): string {
  const shown: string[] = [];
  let room = maxChars - BASELINE.frameChars;
  for (const { senderId, content } of messages.toReversed()) {
    room -= senderId.length + BASELINE.headerChars;
    if (room <= 0) break;
    shown.unshift(content.slice(0, room));
    room -= content.length;
  }
  return shown.join("\n");
}
