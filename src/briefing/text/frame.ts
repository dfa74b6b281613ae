// It imports nothing, since a hook loads it on every call.
export const OPENING = "<channel-context>";
export const CLOSING = "</channel-context>";
