import { chatChannel } from "../../../protocol/speaking.ts";
import { confirm } from "../../../terminal/confirm.ts";
import { connect } from "../../../terminal/connection.ts";
import { givenToken } from "../../../terminal/environment.ts";
import { Failure } from "../../../terminal/failure.ts";
import { oneLine, print, say } from "../../../terminal/output.ts";
import { offerStart } from "../../background/offer.ts";
import { agentIdsOf } from "../plugin/host.ts";
import { namedAsTrusted } from "../plugin/trust.ts";
import { banOn, entryOf, type GatewayConfig, readConfig } from "./config.ts";
import { allTrusted, checkTrust, sharedHistories } from "./hearing.ts";
import { inspectPlugin, whyNoHook } from "./installation.ts";
import { configSteps, installSteps, type Step } from "./setup-plan.ts";
import { planTeam } from "./team.ts";
import { withheldTools } from "./withheld-tools.ts";

export interface SetupOptions {
  url: string;
  team?: string[];
  shareChat?: string[];
  trust?: string[];
  wake?: boolean;
  yes?: boolean;
}

export async function setUp(options: SetupOptions, isUrlGiven: boolean): Promise<void> {
  const givenUrl = connect(options).baseUrl;
  const chats = [...new Set(options.shareChat)];
  const { wake = false } = options;
  const channelIds = [...new Set(options.team), ...chats.map(chatChannel)];
  await print("Reading OpenClaw's configuration…");
  const config = await readConfig();
  refuseIfFutile(config, options);
  const agentIds = agentIdsOf(config);
  const present = entryOf(config).config ?? {};

  // Running this again to upgrade must not point a working plugin back at the default address.
  const baseUrl = isUrlGiven ? givenUrl : (present.baseUrl ?? givenUrl);
  if (!options.yes && process.stdin.isTTY) await offerStart(baseUrl, true);
  const team =
    channelIds.length > 0 ? await planTeam(baseUrl, agentIds, channelIds, Boolean(present.token)) : undefined;
  const before = await inspectPlugin();
  const trusted = trustedAfter(config, options.trust);
  const wanted = { baseUrl, token: team ? team.token : givenToken(), shareChats: chats, trusted, wake };
  const hostSteps = [...installSteps(before), ...configSteps(config, wanted)];
  const steps = [...hostSteps, ...(team?.steps ?? [])];
  await apply(steps, options.yes);

  if (hostSteps.length > 0) await print("Checking that the plugin loads…");
  const after = hostSteps.length > 0 ? await inspectPlugin() : before;
  const fault = after ? whyNoHook(after) : "OpenClaw does not find the plugin";
  if (fault) throw new Failure(`the plugin's hook is not registered: ${fault}`);
  await print(`${steps.length > 0 ? "Done" : "Nothing to change"}: the plugin's hook is registered.`);
  if (team) await print(oneLine(`On ${channelIds.join(", ")} these agents see each other: ${agentIds.join(", ")}.`));
  if (team && !wake && !present.wake)
    await print("A request waits for its agent's next turn. With --wake it starts one.");
  const trust = checkTrust(config, trusted);
  if (trust.status === "ok") await print(oneLine(`Trusted: ${trust.detail}.`));
  const findings = [
    trust,
    ...sharedHistories(config, trusted),
    ...(options.team ? withheldTools(config, agentIds) : []),
  ];
  const warnings = findings.filter(({ status }) => status === "warning");
  for (const { detail, fix } of warnings) say(`warning: ${detail}. Fix: ${fix}`);
  await print(oneLine(`Check the whole path with: ccw doctor ${agentIds[0] ?? "AGENT"}`));
}

/** An allow list counts only while nobody is named, so the first name must not cost its person the trust. */
function trustedAfter(config: GatewayConfig, added: string[] = []): string[] {
  const { trusted = [] } = entryOf(config).config ?? {};
  const isFirstName = added.length > 0 && namedAsTrusted(config, trusted).length === 0;
  return [...new Set([...trusted, ...(isFirstName ? allTrusted(config, []) : []), ...added])];
}

function refuseIfFutile(config: GatewayConfig, { shareChat, wake }: SetupOptions): void {
  const ban = banOn(config);
  if (ban) throw new Failure(`nothing was changed, because ${ban.cause}. Fix: ${ban.fix}`);
  if ((shareChat || wake) && entryOf(config).config?.local) {
    const lack = wake ? "no agent is woken" : "a shared chat gets no briefing";
    throw new Failure(`nothing was changed, because with the plugin's setting local ${lack}`);
  }
}

async function apply(steps: Step[], yes = false): Promise<void> {
  if (steps.length === 0) return;
  await print(["Changes:", ...steps.flatMap(({ changes }) => changes).map((line) => `  ${oneLine(line)}`)].join("\n"));
  if (!yes) await confirm();
  for (const [index, { doing, run }] of steps.entries()) {
    await print(oneLine(`[${index + 1}/${steps.length}] ${doing}…`));
    await run();
  }
}
