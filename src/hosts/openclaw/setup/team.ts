import { ChannelClient } from "../../../client/client.ts";
import { directFetch } from "../../../client/direct-fetch.ts";
import { HttpError } from "../../../client/errors.ts";
import { CAN_POST, mayPost } from "../../../protocol/speaking.ts";
import { connect } from "../../../terminal/connection.ts";
import { orDenial } from "../../../terminal/denial.ts";
import { givenToken } from "../../../terminal/environment.ts";
import { EXIT, Failure } from "../../../terminal/failure.ts";
import { say } from "../../../terminal/output.ts";
import { postingDenial, remedyForDenial } from "./roles.ts";
import type { Step } from "./setup-plan.ts";

interface TeamPlan {
  steps: Step[];
  /** For the plugin; undefined leaves it the one that it has. */
  token: string | undefined;
}

/** What the service must be told for these agents to read and post on these channels. It changes nothing yet. */
export async function planTeam(
  url: string,
  agentIds: string[],
  channelIds: string[],
  hasToken: boolean,
): Promise<TeamPlan> {
  const given = connect({ url });
  const adminToken = process.env.CCW_ADMIN_TOKEN?.trim();
  const provisioner = adminToken
    ? new ChannelClient({ baseUrl: url, token: adminToken, fetch: directFetch, retryRateLimited: true })
    : given;
  if (!(await mayAssociate(provisioner))) {
    throw denied("associating agents needs an admin or provisioner token; set CCW_ADMIN_TOKEN to one");
  }
  const token = await tokenForPlugin(given, agentIds, hasToken);
  const steps: Step[] = [];
  for (const agentId of agentIds) {
    const association = await provisioner.getAssociation(agentId);
    const missing = channelIds.filter((channelId) => !mayPost(association, channelId));
    if (missing.length === 0) continue;
    steps.push({
      changes: [`let ${agentId} read and post on ${missing.join(", ")}`],
      doing: `Associating ${agentId}`,
      run: () => provisioner.associate(agentId, missing, { tags: [CAN_POST] }),
    });
  }
  return { steps, token };
}

async function tokenForPlugin(
  given: ChannelClient,
  agentIds: string[],
  hasToken: boolean,
): Promise<string | undefined> {
  const token = givenToken();
  const isPrivileged = token !== undefined && (await mayAssociate(given));
  // Such a token was given for the associations, and can do far more than a gateway should.
  if (hasToken && (token === undefined || isPrivileged)) return undefined;
  for (const agentId of agentIds) {
    const denial = await postingDenial(given, agentId);
    if (denial) throw denied(`the plugin could not post as ${agentId}; ${remedyForDenial(denial, agentId)}`);
  }
  if (isPrivileged) say("the token in CCW_TOKEN can also change associations; one with the role agent is safer here");
  return token;
}

async function mayAssociate(client: ChannelClient): Promise<boolean> {
  return !((await orDenial(() => client.listAssociations({ limit: 1 }))) instanceof HttpError);
}

function denied(reason: string): Failure {
  return new Failure(`nothing was changed: ${reason}`, EXIT.denied);
}
