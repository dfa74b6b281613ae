import { canonicalId } from "../protocol/ids.ts";
import { AgentPage } from "./agent/agent-page.ts";
import { Overview } from "./overview/overview.ts";
import { Session } from "./session.ts";

const agentId = canonicalId(new URLSearchParams(location.search).get("agent") ?? "");
const session = new Session();

if (agentId) session.watch(new AgentPage(agentId));
else session.watch(new Overview(() => session.refresh()));
