import type { ChannelClient } from "../client/client.ts";
import type { QhorusEvent } from "../protocol/types.ts";
import { withinRateLimit } from "../terminal/rate-limit.ts";

export const [WORK, OBSERVE] = ["household/work", "household/observe"];
export const [PLANNER, FINANCE, GROCERY] = ["planner", "finance-agent", "grocery-agent"];
const PIN_MS = 7 * 86_400_000;

/** Plays a small household case, and gives the text of its last turn. */
export async function playCase(client: ChannelClient): Promise<string> {
  // The ids keep a second demo on a lasting store from repeating the messages.
  const send = (name: string, channelId: string, senderId: string, content: string, rest?: Partial<QhorusEvent>) => {
    const event = { messageId: `demo-${name}`, channelId, channelName: channelId, senderId, content };
    return withinRateLimit(() => client.send({ ...event, messageType: "STATUS", ...rest }));
  };
  const takeTurn = async (prompt: string, { fresh = false, isAnswered = true }) => {
    const { turnId, text } = await withinRateLimit(() => client.turn(GROCERY, { session: "main", prompt, fresh }));
    if (isAnswered) await withinRateLimit(() => client.confirm(GROCERY, turnId));
    return text;
  };

  for (const agentId of [PLANNER, FINANCE, GROCERY]) {
    await withinRateLimit(() => client.associate(agentId, [WORK, OBSERVE]));
  }
  const pinnedUntil = new Date(Date.now() + PIN_MS).toISOString();
  const answer = { messageType: "RESPONSE", correlationId: "budget" };
  await send("rule", OBSERVE, FINANCE, "Keep every order within what is left for food.", { pinnedUntil });
  await send("query", WORK, PLANNER, "How much is left for food this month?", { ...answer, messageType: "QUERY" });
  await send("figure", WORK, FINANCE, "120 euros.", answer);
  await takeTurn("What is in the pantry?", { fresh: true });
  await send("pantry", OBSERVE, GROCERY, "The pantry has rice and lentils. Milk and eggs have run out.");

  const { messages } = await withinRateLimit(() => client.getContext(FINANCE));
  const replaces = messages.findLast(({ messageId }) => messageId === "demo-figure")?.windowSeq;
  await send("correction", WORK, FINANCE, "Only 38 euros. The boiler repair took the rest.", { ...answer, replaces });
  await send("private", WORK, FINANCE, "The savings account could cover a shortfall.", { target: PLANNER });
  const order = { messageType: "COMMAND", target: GROCERY, correlationId: "order" };
  const { duplicates } = await send("order", WORK, PLANNER, "Order this week's groceries for four.", order);

  // The provider refuses the first attempt, and the second still has everything as new. So it does in a second demo.
  await takeTurn("Order the groceries", { fresh: duplicates > 0, isAnswered: false });
  return takeTurn("Order the groceries", {});
}
