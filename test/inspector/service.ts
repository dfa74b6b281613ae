import { ChannelClient } from "../../src/client/index.ts";
import { startApp } from "../support/app.ts";
import { event } from "../support/service.ts";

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

const DISHES = ["soup", "bread", "pasta", "salad", "curry", "stew", "rice", "beans", "tofu", "cake", "pie", "tea"];

/** Messages on the channel "work", none of which repeats another. */
export function chatter(count: number, from = 0) {
  return Array.from({ length: count }, (_, index) => from + index).map((n) =>
    event("work", `Note ${n}: the ${DISHES[n % DISHES.length]} for table ${n * 7} costs ${n * 13} crowns today.`),
  );
}

export const DANA = { senderId: "dana", actorType: "HUMAN" };

/** The service with the agents lead and tester, which may post on the channel "team". */
export async function serveTeam(options?: Parameters<typeof serve>[0]) {
  const service = await serve(options);
  for (const agentId of ["lead", "tester"]) await service.client.associate(agentId, ["team"], { tags: ["can:post"] });
  return service;
}
