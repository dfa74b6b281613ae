export const CUT = "[…]";

/** Clean text as quoted lines. `goesOn` marks a cut at its end. */
export function quote(text: string, goesOn = false): string {
  const lines = (goesOn ? `${text} ${CUT}` : text).trimEnd() || "(no text)";
  return `> ${lines.replaceAll("\n", "\n> ")}`;
}

/** What a text adds to a quotation. */
export function quotedLength(text: string): number {
  return text.length + 2 * (text.split("\n").length - 1);
}

/** How many characters from the start of `text` can be quoted in `chars`, with a mark for a cut at either end. */
export function quotableChars(text: string, chars: number): number {
  let left = chars - quote(CUT, true).length - 1;
  let count = 0;
  for (; count < text.length; count++) {
    left -= text[count] === "\n" ? 3 : 1;
    if (left < 0) break;
  }
  return count;
}

/** Counts up to `most` for as long as the next count fits. */
export function mostThatFit(most: number, fits: (count: number) => boolean): number {
  let count = 0;
  while (count < most && fits(count + 1)) count++;
  return count;
}

/** The chosen passages in their order, with a mark for each run of others: that of its last, or a cut. */
export function joinPassages(
  passages: readonly string[],
  chosen: ReadonlySet<number>,
  marks?: ReadonlyMap<number, string>,
): string {
  const parts = passages.map((passage, place) => {
    if (chosen.has(place)) return passage;
    const endsRun = chosen.has(place + 1) || place === passages.length - 1;
    return endsRun ? (marks?.get(place) ?? CUT) + (passage.endsWith("\n") ? "\n" : " ") : "";
  });
  return parts.join("");
}
