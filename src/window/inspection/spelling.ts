import { distance } from "fastest-levenshtein";

const NAMES_OFFERED = 5;
/** Fewer characters are part of too many ids. */
const SHORTEST_PART = 3;
/** Normalising takes quadratic time on a run of combining marks, so it is done in pieces. */
const PIECE = /.{1,256}/gsu;

/** Without the differences that people overlook: case, accents and width. */
export function folded(text: string): string {
  return text
    .replace(PIECE, (piece) => piece.normalize("NFKD"))
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}

/** The ids that someone may have meant, nearest first: one holds the other, or a slip or two lie between them. */
export function nearIds(typed: string, spellings: Iterable<readonly [id: string, spelling: string]>): string[] {
  const wanted = folded(typed);
  const slipsAllowed = Math.min(2, wanted.length / SHORTEST_PART);
  const holds = (whole: string, part: string) => part.length >= SHORTEST_PART && whole.includes(part);
  const near: { id: string; slips: number }[] = [];
  for (const [id, spelling] of spellings) {
    const known = folded(spelling);
    const slips = distance(wanted, known);
    if (slips <= slipsAllowed || holds(known, wanted) || holds(wanted, known)) near.push({ id, slips });
  }
  return [...new Set(near.sort((a, b) => a.slips - b.slips).map(({ id }) => id))].slice(0, NAMES_OFFERED);
}
