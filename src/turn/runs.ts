import type { WindowMessage } from "../protocol/types.ts";

/** Some of a list of messages, ascending: a number, or the first and last of a run. So a backlog of any size is small. */
export type Runs = readonly (number | readonly [number, number])[];

export const endsOf = (run: Runs[number]) => (typeof run === "number" ? ([run, run] as const) : run);

/** A pin stands alone, so that the messages of a run always leave the window in their order. */
export function runsOf(
  messages: readonly WindowMessage[],
  isIn: (message: WindowMessage) => boolean,
): Runs | undefined {
  const runs: [number, number][] = [];
  let growing: [number, number] | undefined;
  for (const message of messages) {
    const { windowSeq, pinnedUntil } = message;
    if (!isIn(message)) growing = undefined;
    else if (growing && !pinnedUntil) growing[1] = windowSeq;
    else {
      runs.push([windowSeq, windowSeq]);
      growing = pinnedUntil ? undefined : runs.at(-1);
    }
  }
  return runs.length > 0 ? runs.map(([first, last]) => (first === last ? first : [first, last])) : undefined;
}

/** Those of a channel's messages that the runs hold. */
export function messagesIn(messages: readonly WindowMessage[], runs: Runs = []): WindowMessage[] {
  const ends = runs.map(endsOf);
  let place = 0;
  return messages.filter(({ windowSeq }) => {
    while ((ends[place]?.[1] ?? windowSeq) < windowSeq) place++;
    return windowSeq >= (ends[place]?.[0] ?? Number.POSITIVE_INFINITY);
  });
}
