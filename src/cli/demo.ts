import { createHmac, randomBytes } from "node:crypto";
import { ChannelClient } from "../client/client.ts";
import { directFetch } from "../client/direct-fetch.ts";
import type { Settings } from "../config/settings.ts";
import { DEFAULT_URL } from "../terminal/environment.ts";
import { print } from "../terminal/output.ts";
import { FINANCE, GROCERY, HOUSEHOLD, PLANNER, playCase } from "./demo-case.ts";

/**
 * The demo keeps no data unless it is given a folder. A tokens file may hold no token that can play the whole case,
 * so the demo then makes one that nobody else sees.
 */
export function withDemoAccess(given: Settings): Settings {
  const settings = { ...given, dataDir: given.dataDir ?? "off" };
  if (settings.tokensFile === undefined || settings.adminToken !== undefined) return settings;
  return { ...settings, adminToken: randomBytes(32).toString("hex") };
}

/** Plays a small case through the public API, and prints what to try next. */
export async function playDemo(url: string, { adminToken, webhookSecret }: Settings): Promise<void> {
  const client = new ChannelClient({
    baseUrl: url,
    token: adminToken,
    timeoutMs: 30_000,
    retryRateLimited: true,
    fetch: webhookSecret === undefined ? directFetch : signingFetch(webhookSecret),
  });
  const text = await playCase(client);

  // After `npm run demo` in a clone, another terminal has no ccw on its PATH.
  const ccw = process.env.npm_command ? "npx ccw" : "ccw";
  const steps = [
    ...(url === DEFAULT_URL ? [] : [`export CCW_URL=${url}`]),
    ...(adminToken === undefined ? [] : ["export CCW_TOKEN=...   # a token of the default tenant"]),
    `${ccw} status   # what is unanswered, and what is pinned`,
    `${ccw} history ${GROCERY}   # what it was told on each turn`,
    `${ccw} brief ${PLANNER}   # also has a message that ${GROCERY} may not read`,
    `${ccw} send ${HOUSEHOLD} "The guests are vegetarian."   # speak as yourself`,
    `${ccw} doctor ${GROCERY}`,
    `${ccw} tail --channel ${HOUSEHOLD}`,
  ];
  await print(`
${PLANNER}, ${FINANCE} and ${GROCERY} share a household. Its owner made a rule, and ${FINANCE} corrected a figure.
This is what ${GROCERY} was told on its last turn:

${text}

It now asks the owner. Answer it in the inspector at ${url}/ or try these in another terminal:

${steps.map((step) => `  ${step}`).join("\n")}

Ctrl-C stops the service.`);
}

function signingFetch(secret: string): typeof fetch {
  return (input, init) => {
    const headers = new Headers(init?.headers);
    headers.set("x-qhorus-signature", createHmac("sha256", secret).update(String(init?.body)).digest("hex"));
    return directFetch(input, { ...init, headers });
  };
}
