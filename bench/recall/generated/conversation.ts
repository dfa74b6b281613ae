// A generated chat between two friends: the episodes in a random order, amid small talk that shares their words.

import type { Random } from "../../random.ts";
import type { RecallCase, Sent } from "./case.ts";
import { EPISODES, QUESTIONS } from "./episodes.ts";

const GREETINGS = ["Thanks, NAME!", "Wow, NAME.", "That is so true.", "I know what you mean.", "Good to hear, NAME."];
const SUBJECTS = `a good book, the school run, work, a long trip, the family, money, the car, a new plan, the garden,
  a class, the children, a game, the holidays, my job, cooking, an old friend, the weather, a film, the house,
  a walk, the news, music, the weekend, a party`.split(/,\s+/);
const REMARKS = [
  "I was thinking about SUBJECT only this morning and how much it can change a day.",
  "It is funny how SUBJECT always takes more time than you want it to.",
  "I really enjoy talking about SUBJECT with someone who understands.",
  "We should make a start on SUBJECT before the month is over.",
  "Some days I can hardly cope with SUBJECT, and other days it is the best thing.",
  "How are things going with SUBJECT at your end?",
  "I suppose SUBJECT plays a bigger part as we grow older.",
  "Let me know if you ever need a hand with SUBJECT.",
];

const otherThan = (name: string) => (name === "Tom" ? "Nadia" : "Tom");

function smallTalk(random: Random, senderId: string): Sent {
  const remark = () => random.pick(REMARKS).replace("SUBJECT", random.pick(SUBJECTS));
  const greeting = random.pick(GREETINGS).replace("NAME", otherThan(senderId));
  return { senderId, content: [greeting, ...Array.from({ length: 1 + random.below(3) }, remark)].join(" ") };
}

/** One conversation of about `count` messages, with each question as a case. */
export function conversationCases(random: Random, count: number): RecallCase[] {
  const told = new Map(
    Object.entries(EPISODES).map(([name, { opener, turns }]) => [
      name,
      turns.map((content, turn) => ({ senderId: turn % 2 === 0 ? opener : otherThan(opener), content })),
    ]),
  );
  const messages: Sent[] = [];
  for (const [index, turns] of random.shuffled([...told.values()]).entries()) {
    messages.push(...turns);
    while (messages.length < (count * (index + 1)) / told.size) {
      messages.push(smallTalk(random, otherThan(messages.at(-1)?.senderId ?? "")));
    }
  }
  return QUESTIONS.map(([prompt, ...evidence]) => ({
    messages,
    prompt,
    needed: evidence.flatMap(([episode, turn]) => told.get(episode)?.[turn] ?? []),
  }));
}
