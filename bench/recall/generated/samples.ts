import { LIMITS } from "../../../src/protocol/limits.ts";
import { Random } from "../../random.ts";
import type { Trial } from "../measure.ts";
import { agentCase, SITUATIONS } from "./agent-traffic.ts";
import type { RecallCase } from "./case.ts";
import { conversationCases } from "./conversation.ts";

const MESSAGES = 300;
const UNSEEN = 5;

/** What is measured when no file is given, by name. */
export function generatedTrials(): [string, Trial][] {
  const random = new Random(1);
  const situations = Object.entries(SITUATIONS).map(([name, situation]): [string, Trial] => [
    name,
    trialOf(Array.from({ length: 20 }, () => agentCase(random, situation, MESSAGES))),
  ]);
  const conversations = Array.from({ length: 4 }, () => conversationCases(random, MESSAGES)).flat();
  return [...situations, ["A fact in a long conversation", trialOf(conversations)]];
}

function trialOf(cases: RecallCase[]): Trial {
  const logs = [...new Set(cases.map(({ messages }) => messages))];
  return {
    maxChars: LIMITS.briefingChars.default,
    logs,
    cases: cases.map(({ messages, prompt, needed }) => ({
      log: logs.indexOf(messages),
      from: 0,
      to: messages.length,
      since: messages.length - UNSEEN,
      reader: "me",
      prompt,
      needed: needed.map((each) => messages.indexOf(each)),
    })),
  };
}
