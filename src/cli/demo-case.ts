import type { ChannelClient } from "../client/client.ts";
import { FOREVER } from "../protocol/limits.ts";
import { CAN_POST } from "../protocol/speaking.ts";
import type { QhorusEvent } from "../protocol/types.ts";

export const HOUSEHOLD = "household";
export const [PLANNER, FINANCE, GROCERY] = ["planner", "finance-agent", "grocery-agent"];
const [WEBSITE, BUILDER, TESTER] = ["website", "builder", "tester"];
const OWNER = "dana";
const WEEK_MS = 7 * 86_400_000;

const request = (correlationId: string, target?: string) => ({ messageType: "COMMAND", correlationId, target });
const question = (correlationId: string, target?: string) => ({ messageType: "QUERY", correlationId, target });
const answer = (correlationId: string, messageType = "RESPONSE") => ({ messageType, correlationId });

/** Plays a day in two small teams, and gives the text of the grocery agent's last turn. */
export async function playCase(client: ChannelClient): Promise<string> {
  await playWebsite(client);
  return playHousehold(client);
}

async function playWebsite(client: ChannelClient): Promise<void> {
  const { say, takeTurn } = await startTeam(client, WEBSITE, [BUILDER, TESTER]);
  const pinnedUntil = new Date(Date.now() + WEEK_MS).toISOString();
  await say(TESTER, "Main is frozen until the release is out.", { pinnedUntil });
  await say(BUILDER, "Please try the new checkout on a phone.", request("checkout", TESTER));
  await takeTurn(TESTER, "What is next?");
  await say(TESTER, "It works, but the Pay button hides behind the keyboard.", answer("checkout", "DONE"));
  await takeTurn(BUILDER, "Finish the checkout");
}

async function playHousehold(client: ChannelClient): Promise<string> {
  const { say, takeTurn } = await startTeam(client, HOUSEHOLD, [PLANNER, FINANCE, GROCERY]);
  await say(OWNER, "Ask me before any order over 50 euros.", { pinnedUntil: FOREVER });
  await say(PLANNER, "How much is left for food this month?", question("budget"));
  await takeTurn(FINANCE, "Check the accounts");
  await say(FINANCE, "120 euros.", answer("budget"));
  await takeTurn(GROCERY, "What is in the pantry?", { fresh: true });

  const { messages } = await client.getContext(FINANCE);
  const replaces = messages.findLast(({ content }) => content === "120 euros.")?.windowSeq;
  await say(FINANCE, "Only 58 euros. The boiler repair took the rest.", { ...answer("budget"), replaces });
  await say(FINANCE, "The savings account could cover a shortfall.", { target: PLANNER });
  await takeTurn(PLANNER, "Plan the week");
  const { duplicates } = await say(PLANNER, "Order this week's groceries for four.", request("order", GROCERY));

  // The provider refuses the first attempt, and the second still has everything as new. So it does in a second demo.
  await takeTurn(GROCERY, "Order the groceries", { fresh: duplicates > 0, isAnswered: false });
  const text = await takeTurn(GROCERY, "Order the groceries");
  await say(GROCERY, "The basket comes to 54 euros, with milk and eggs. May I order it?", question("basket", OWNER));
  return text;
}

async function startTeam(client: ChannelClient, channelId: string, agentIds: string[]) {
  for (const agentId of agentIds) await client.associate(agentId, [channelId], { tags: [CAN_POST] });
  let said = 0;
  return {
    say(senderId: string, content: string, rest?: Partial<QhorusEvent>) {
      // The ids keep a second demo on a lasting store from repeating the messages.
      const event = { messageId: `demo-${++said}`, channelId, senderId, content, messageType: "STATUS" };
      return client.send({ ...event, actorType: senderId === OWNER ? "HUMAN" : "AGENT", ...rest });
    },
    async takeTurn(agentId: string, prompt: string, { fresh = false, isAnswered = true } = {}) {
      const { turnId, text } = await client.turn(agentId, { session: "main", prompt, fresh, tools: true });
      if (isAnswered) await client.confirm(agentId, turnId);
      return text;
    },
  };
}
