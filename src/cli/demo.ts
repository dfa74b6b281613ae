import { createHmac, randomBytes } from "node:crypto";
import { ChannelClient } from "../client/client.ts";
import type { Settings } from "../config/settings.ts";
import type { QhorusEvent } from "../protocol/types.ts";
import { DEFAULT_URL } from "../terminal/environment.ts";
import { print } from "../terminal/output.ts";
import { withinRateLimit } from "../terminal/rate-limit.ts";

const [WORK, OBSERVE] = ["household/work", "household/observe"];
const [PLANNER, FINANCE, GROCERY] = ["planner", "finance-agent", "grocery-agent"];

const CASE: QhorusEvent[] = [
  {
    channelId: WORK,
    senderId: PLANNER,
    messageType: "QUERY",
    correlationId: "budget",
    content: "How much is left for food this month?",
  },
  {
    channelId: WORK,
    senderId: FINANCE,
    messageType: "RESPONSE",
    correlationId: "budget",
    content: "38 euros. The boiler repair took the rest.",
  },
  {
    channelId: OBSERVE,
    senderId: FINANCE,
    messageType: "STATUS",
    content: "Keep grocery orders under 38 euros until the 1st.",
  },
  {
    channelId: OBSERVE,
    senderId: GROCERY,
    messageType: "STATUS",
    content: "The pantry has rice and lentils. Milk and eggs have run out.",
  },
  {
    channelId: WORK,
    senderId: FINANCE,
    messageType: "STATUS",
    target: PLANNER,
    content: "The savings account could cover a shortfall, if you approve.",
  },
  {
    channelId: WORK,
    senderId: PLANNER,
    messageType: "COMMAND",
    target: GROCERY,
    correlationId: "order",
    content: "Order this week's groceries. Two guests come on Saturday.",
  },
];

/** A tokens file may hold no token that can play the whole case, so the demo then makes one that nobody else sees. */
export function withDemoAccess(settings: Settings): Settings {
  if (settings.tokensFile === undefined || settings.adminToken !== undefined) return settings;
  return { ...settings, adminToken: randomBytes(32).toString("hex") };
}

/** Plays a small household case through the public API, and prints what to try next. */
export async function playDemo(url: string, { adminToken, webhookSecret }: Settings): Promise<void> {
  const client = new ChannelClient({
    baseUrl: url,
    token: adminToken,
    timeoutMs: 30_000,
    fetch: webhookSecret === undefined ? undefined : signingFetch(webhookSecret),
  });
  for (const agentId of [PLANNER, FINANCE, GROCERY]) {
    await withinRateLimit(() => client.associate(agentId, [WORK, OBSERVE]));
  }
  // The ids keep a second demo on a lasting store from repeating the case.
  const events = CASE.map((event, index) => ({ ...event, channelName: event.channelId, messageId: `demo-${index}` }));
  await withinRateLimit(() => client.send(events));
  const { text } = await withinRateLimit(() => client.briefing(GROCERY));

  const steps = [
    ...(url === DEFAULT_URL ? [] : [`export CCW_URL=${url}`]),
    ...(adminToken === undefined ? [] : ["export CCW_TOKEN=...   # a token of the default tenant"]),
    `ccw brief ${PLANNER}   # also has a message that ${GROCERY} may not read`,
    `ccw send ${OBSERVE} "The guests are vegetarian." --from ${PLANNER}`,
    `ccw doctor ${GROCERY}`,
    `ccw tail ${GROCERY}`,
  ];
  await print(`
${PLANNER}, ${FINANCE} and ${GROCERY} share a household. This is what ${GROCERY} would be told:

${text}

Open the inspector at ${url}/ or try these in another terminal (in a checkout, "npx ccw"):

${steps.map((step) => `  ${step}`).join("\n")}

Ctrl-C stops the service.`);
}

function signingFetch(secret: string): typeof fetch {
  return (input, init) => {
    const headers = new Headers(init?.headers);
    headers.set("x-qhorus-signature", createHmac("sha256", secret).update(String(init?.body)).digest("hex"));
    return fetch(input, { ...init, headers });
  };
}
