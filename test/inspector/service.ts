import { ChannelClient } from "../../src/client/index.ts";
import { startApp } from "../support/app.ts";

export type Service = Awaited<ReturnType<typeof serve>>;

/** The service in this process, with a clock that the test can move. Its client holds the first token. */
export async function serve(options: Parameters<typeof startApp>[0] = {}) {
  let passedMs = 0;
  const { url, store, log } = await startApp({ clock: () => Date.now() + passedMs, ...options });
  return {
    url,
    log,
    port: Number(new URL(url).port),
    window: store.tenant("default"),
    client: new ChannelClient({ baseUrl: url, token: options.tokens?.[0]?.token, timeoutMs: 20_000 }),
    passTime(ms: number) {
      passedMs += ms;
    },
  };
}
