import { confirm } from "../../../terminal/confirm.ts";
import { connect } from "../../../terminal/connection.ts";
import { givenToken } from "../../../terminal/environment.ts";
import { asFailure, EXIT, Failure } from "../../../terminal/failure.ts";
import { oneLine, print, say, shellWord } from "../../../terminal/output.ts";
import { offerStart } from "../../background/offer.ts";
import type { Host } from "../adapters/host.ts";
import type { Link } from "../folder/link.ts";
import { type ChooseUrl, isInTeam, planFolder, planLeaving, planTeam, type SetupPlan } from "./plans.ts";

export interface SetupOptions {
  agentId?: string;
  team?: string;
  url: string;
  isUrlGiven: boolean;
  wake?: boolean;
  yes?: boolean;
  remove?: boolean;
}

export async function setUp(host: Host, options: SetupOptions): Promise<void> {
  const { changes, teamChange, finish, link, result } = planFor(host, options);
  const lines = [...changes.map(({ file, line }) => ({ path: file.path, line })), ...(teamChange ? [teamChange] : [])];
  if (lines.length > 0) {
    await print(
      [`Changes to ${host.title}:`, ...lines.map(({ path, line }) => oneLine(`  ${path}: ${line}`))].join("\n"),
    );
    if (!options.yes) await confirm();
  }
  const files = new Set(changes.map(({ file }) => file));
  for (const file of files) file.expectUnchanged();
  for (const file of files) file.save();
  finish?.();
  await print(oneLine(`${lines.length > 0 ? "Done" : "Nothing to change"}: from its next start, ${result}.`));
  if (!link) return;
  await print(host.note);
  if (!link.team) await print("The entries name this machine's paths, so keep them out of commits.");
  if (givenToken())
    await print(`The token was not saved. Start ${host.title} with CCW_TOKEN set to one of the role agent.`);
  // `--yes` agrees to the changes that were shown, and a service is not among them.
  const isDown = await offerStart(link.url, !options.yes && process.stdin.isTTY);
  if (!isDown) await warnOfSilence(link);
}

function planFor(host: Host, { agentId, team, url, isUrlGiven, wake = false, remove }: SetupOptions): SetupPlan {
  const refuse = (fault: string) => new Failure(fault, EXIT.usage);
  if (agentId && team) throw refuse("give an agent or --team, not both: a team names its agents itself");
  if (!agentId && !team && !remove)
    throw refuse("give --team CHANNEL for this repository, or an agent for this folder alone");
  if (wake && !team) throw refuse("--wake needs --team");
  // Running this again to upgrade must not point a working host back at the default address.
  const chooseUrl: ChooseUrl = (current) => connect({ url: isUrlGiven ? url : (current ?? url) }).baseUrl;
  if (!remove) return team ? planTeam(host, team, wake, chooseUrl) : planFolder(host, agentId, chooseUrl);
  return team || (!agentId && isInTeam(host)) ? planLeaving(host) : planFolder(host, undefined, chooseUrl);
}

/** A hook never shows as failed, so this is the moment to say that it would get nothing. */
async function warnOfSilence({ agentId, url, team }: Link): Promise<void> {
  try {
    const { agentHasAssociation } = await connect({ url }).getContext(agentId, { limit: 1 });
    if (agentHasAssociation || team) return;
    say(`${agentId} has no channel yet. Give it one: ccw associate ${shellWord(agentId)} CHANNEL --post`);
  } catch (error) {
    say(`it will get nothing until this is mended: ${asFailure(error).message}`);
  }
}
