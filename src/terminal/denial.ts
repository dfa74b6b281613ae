import type { ChannelClient } from "../client/client.ts";
import { HttpError } from "../client/errors.ts";

/** Reading an unknown agent is allowed and stores nothing, so any id serves to try a token. */
export const ANY_AGENT = "ccw-doctor";

/** Whether a caller without a token is turned away. */
export async function needsToken(anonymous: ChannelClient): Promise<boolean> {
  const window = await orDenial(() => anonymous.getContext(ANY_AGENT, { limit: 1 })).catch(() => undefined);
  return window instanceof HttpError && window.status === 401;
}

export async function orDenial<T>(request: () => Promise<T>): Promise<T | HttpError> {
  try {
    return await request();
  } catch (error) {
    const isDenial =
      error instanceof HttpError && (error.status === 401 || /^wrong_(role|agent)$/.test(error.code ?? ""));
    if (isDenial) return error;
    throw error;
  }
}
