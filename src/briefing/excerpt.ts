import type { WindowMessage } from "../protocol/types.ts";
import { LINE_BREAKS, QUOTE, quote, splitsPair } from "./quote.ts";

const CUT = "[…]";

export function quoteWhole({ content, truncated }: WindowMessage): string {
  return quote(truncated ? `${content} ${CUT}` : content);
}

/** The quoted part of a message around `focus`, with a mark at each cut, in at most `maxChars` characters. */
export function quoteExcerpt({ content, truncated }: WindowMessage, focus: number, maxChars: number): string {
  let room = maxChars - QUOTE.length - 2 * (CUT.length + 1);
  let start = focus;
  let end = focus;
  const widthAt = (index: number) => (LINE_BREAKS.includes(content.charAt(index)) ? 1 + QUOTE.length : 1);
  const reachBack = (spare: number) => {
    while (start > 0 && room - widthAt(start - 1) >= spare) room -= widthAt(--start);
  };

  // A third goes to what leads up to the match, and more where the message ends early.
  reachBack((room * 2) / 3);
  while (end < content.length && room >= widthAt(end)) room -= widthAt(end++);
  reachBack(0);
  if (splitsPair(content, start)) start++;
  if (splitsPair(content, end)) end--;

  const lead = start > 0 ? `${CUT} ` : "";
  const trail = end < content.length || truncated ? ` ${CUT}` : "";
  return quote(lead + content.slice(start, end) + trail);
}
