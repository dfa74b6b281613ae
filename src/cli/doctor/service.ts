import type { ChannelClient } from "../../client/client.ts";
import { ChannelClientError, ConnectionError, HttpError, TimeoutError } from "../../client/errors.ts";
import type { Diagnostics } from "../../protocol/types.ts";
import { ANY_AGENT, orDenial } from "../../terminal/denial.ts";
import { givenToken } from "../../terminal/environment.ts";
import { HOW_TO_REACH } from "../../terminal/failure.ts";
import { type Finding, fault, ok, skipped, warning } from "../../terminal/finding.ts";
import { counted } from "../../terminal/output.ts";
import { checkAgent, checkAgentByWindow, checkAllAgents } from "./associations.ts";

/** Stops at the first link that the later ones depend on. */
export async function* checkService(client: ChannelClient, agentId: string | undefined): AsyncGenerator<Finding> {
  try {
    const diagnostics = await client.diagnostics();
    if (diagnostics.storeFault !== undefined) {
      const fix = "bring back its data folder or its Valkey; the service's log has more";
      return yield fault("service", `${client.baseUrl} cannot store anything: ${diagnostics.storeFault}`, fix);
    }
    await client.ready();
    yield ok("service", `${client.baseUrl} is ready`);
    yield checkModel(diagnostics);

    const window = await orDenial(() => client.getContext(agentId ?? ANY_AGENT, { limit: 1 }));
    if (window instanceof HttpError && window.status === 401) {
      const detail = givenToken()
        ? "the service refused the token in CCW_TOKEN"
        : "the service needs a token, and CCW_TOKEN is not set";
      return yield fault(
        "token",
        detail,
        "set CCW_TOKEN to the service's CCW_ADMIN_TOKEN, or to a token in its CCW_TOKENS_FILE",
      );
    }
    yield checkToken(window instanceof HttpError ? window : undefined, agentId);

    const agents = await orDenial(() => client.listAssociations({ limit: 1 }));
    if (!(agents instanceof HttpError)) {
      yield* agentId === undefined ? checkAllAgents(client, agents.total) : checkAgent(client, agentId);
      return;
    }
    if (agentId !== undefined && !(window instanceof HttpError)) yield* checkAgentByWindow(agentId, window);
    yield skipped("ids", "looking for mistaken ids and targets needs an admin token");
  } catch (error) {
    if (!(error instanceof ChannelClientError)) throw error;
    yield fault("service", error.message, remedyFor(error));
  }
}

/** Never a fault, since everything works without the model. */
function checkModel({ model: { state, name = "the model", cause }, unembedded }: Diagnostics): Finding {
  const byWords = "messages are recalled by their words alone";
  switch (state) {
    case "off":
      return ok("model", `it is off, so ${byWords}`);
    case "ready":
      return ok(
        "model",
        `${name} is ready${unembedded > 0 ? `, with ${counted(unembedded, "message")} still to read` : ""}`,
      );
    case "loading":
      return warning("model", `${name} is being fetched or loaded; until then ${byWords}`);
    case "missing":
      return warning(
        "model",
        `${name} is missing (${cause}), so ${byWords}`,
        "the service keeps trying; offline, set CCW_MODEL to a folder that holds the model, or to off",
      );
  }
}

function checkToken(denial: HttpError | undefined, agentId: string | undefined): Finding {
  if (!denial) return ok("token", givenToken() ? "the token is accepted" : "the service needs none");
  if (denial.code === "wrong_role") {
    const detail = `the token is known, but has the wrong role to read windows (${denial.problem?.detail})`;
    return fault("token", detail, "use a reader token for the plugin, and a reader or admin token here");
  }
  if (agentId === undefined) return ok("token", "the token is accepted, for some agents only");
  const fix = `add ${agentId} to the token's "agents" in the service's CCW_TOKENS_FILE`;
  return fault("token", `the token is known, but is confined to other agents than ${agentId}`, fix);
}

function remedyFor(error: ChannelClientError): string {
  if (error instanceof ConnectionError) return HOW_TO_REACH;
  if (error instanceof TimeoutError) return "check the address and the service's load, or raise --timeout";
  if (error instanceof HttpError && error.code === "store_unavailable") return "start the store that CCW_STORE names";
  if (error instanceof HttpError && error.problem && error.status !== 404) return "see the service's settings and log";
  return "check that --url or CCW_URL is this service's address, and not another program's or an older release's";
}
