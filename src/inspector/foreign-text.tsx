// Everything that others wrote passes through here on its way to the screen.

/** Isolation is not enough: a stray U+2069 ends it, and an override then turns the text that follows around. */
const REORDERING = /(?![\t\n\r])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;
/** In an id, anything unseen may be the very reason that it does not match. */
export const UNSEEN = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}\u00ad\u200b\u2060\ufeff]/gu;

/** A message that is longer or taller than these is folded. */
const PREVIEW_LINES = /^(?:[^\n]*\n){5}[^\n]*/;
const PREVIEW_CHARS = 500;

function codePointOf(character: string): string {
  return `‹U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}›`;
}

function legibleText(raw: string): string {
  return raw.toWellFormed().replace(REORDERING, codePointOf);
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
      {legibleText(text)}
    </p>
  );
}

export function Body({ content }: { content: string }) {
  if (content.trim() === "") return <p class="hint">No text</p>;
  const opening = content.slice(0, PREVIEW_CHARS).replace(/[\ud800-\udbff]$/, "");
  const preview = PREVIEW_LINES.exec(opening)?.[0] ?? opening;
  if (preview.length >= content.trimEnd().length) return <Prose text={content} />;
  return (
    <div class="long">
      <Prose text={`${preview}…`} />
      <details>
        <summary>Whole message</summary>
        <Prose text={content} />
      </details>
    </div>
  );
}

/** As much of a message as fits into a line or two. */
export function Snippet({ text }: { text: string }) {
  return (
    <bdi class="snippet" dir="auto">
      {legibleText(text)}
    </bdi>
  );
}
