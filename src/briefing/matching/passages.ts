/** Up to this length a text is one passage. */
const PASSAGE_CHARS = 240;
/** A sentence or a line. A short one, such as a heading, joins the next; a long one is split between words. */
const PASSAGE =
  /.{1,30}$|.{30,240}?(?:\n(?<![:\n]\*{0,3}\n)\n*|[.!?](?<!\n\s?\d.) +\n*|[。！？]|$)|.{30,240}\s|.{1,120}/gsu;

/** They add up to `text`. */
export function passagesOf(text: string): string[] {
  return text.length <= PASSAGE_CHARS ? [text] : (text.match(PASSAGE) ?? []);
}
