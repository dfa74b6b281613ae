import { type Candidate, isShort } from "./candidate.ts";
import type { Writer } from "./writer.ts";

/** The share of a group's room that short messages can take before any long one. */
const SHORT_SHARE = 0.4;
/** With its header, an excerpt aims at `usual` characters or more, is not begun with less than `least`, nor grown by less than `growth`. */
const EXCERPT_CHARS = { usual: 250, least: 150, growth: 60 };
/** The room counts as used up once this many messages in a row were tried and did not fit. */
const MISSES = 20;

/** How much of the room that is left a long message may take: the best of its group, and each further one. */
interface Appetite {
  first: number;
  further: number;
}

/** Shows as much of a group, which is best first, as fits until the page is `limit` long. */
export function fill(writer: Writer, group: Candidate[], limit: number, appetite: Appetite): void {
  const { page } = writer;
  if (page.length >= limit || writer.writeAll(group, limit)) return;
  const isLong = (each: Candidate) => !isShort(each);
  const write = (candidate: Candidate, upTo: number) => {
    const isWritten = writer.isWhole(candidate) || writer.write(candidate, upTo);
    const { companion } = candidate;
    if (isWritten && companion && !page.has(companion)) writer.write(companion, upTo);
    return isWritten;
  };

  // So that no flood of long messages starves a short one.
  const shortLimit = page.length + (limit - page.length) * SHORT_SHARE;
  if (group.some(isLong)) {
    for (const each of group) {
      if (!isLong(each) && each.chars < shortLimit - page.length) write(each, shortLimit);
    }
  }

  let share = appetite.first;
  let misses = 0;
  for (let place = 0; place < group.length && misses <= MISSES; place++) {
    const candidate = group[place] as Candidate;
    const left = limit - page.length;
    if (isLong(candidate) || (place === 0 && candidate.chars > left)) {
      if (writer.isWhole(candidate) || (left < EXCERPT_CHARS.least && page.length > 0)) continue;
      const upTo = page.length + Math.min(left, Math.max(EXCERPT_CHARS.usual, left * share));
      const isShown = write(candidate, upTo) || writer.writeExcerpt(candidate, upTo);
      if (isShown) share = appetite.further;
      misses = isShown ? 0 : misses + 1;
    } else if (candidate.chars < left) {
      misses = write(candidate, limit) ? 0 : misses + 1;
    }
  }

  page.refresh();
  // What is left makes excerpts longer.
  for (const candidate of group) {
    if (limit - page.length < EXCERPT_CHARS.growth) break;
    if (page.bodyOf(candidate)?.places && !writer.write(candidate, limit)) writer.writeExcerpt(candidate, limit);
  }
}
