// Everything that others wrote passes through here on its way to the screen.

/** Isolation is not enough: a stray U+2069 ends it, and an override then turns the text that follows around. */
const REORDERING = /(?![\t\n\r])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;
/** In an id, anything unseen may be the very reason that it does not match. */
export const UNSEEN = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}\u00ad\u200b\u2060\ufeff]/gu;

function codePointOf(character: string): string {
  return `‹U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}›`;
}

export function legibleName(raw: string): string {
  return raw.replace(UNSEEN, codePointOf);
}

/** An id or name that keeps its direction to itself. */
export function Name({ of, kind }: { of: string; kind?: "name" | "id" | "tag" | "type" }) {
  return <bdi class={kind}>{legibleName(of)}</bdi>;
}

export function Prose({ text }: { text: string }) {
  return (
    <p class="prose" dir="auto">
      {text.toWellFormed().replace(REORDERING, codePointOf)}
    </p>
  );
}
