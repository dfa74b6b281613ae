export function isGlob(text: string): boolean {
  return /[*?]/.test(text);
}

/** `*` is any text and `?` one character. OpenClaw lower-cases its keys, so case does not matter. */
export function matchesAny(globs: readonly string[], text: string): boolean {
  const literal = (part: string) => part.replace(/[.+^${}()|[\]\\]/g, "\\$&").replaceAll("?", ".");
  return globs.some((glob) => new RegExp(`^${glob.split(/\*+/).map(literal).join(".*")}$`, "is").test(text));
}
