import { render } from "preact";
import { canonicalId } from "../protocol/ids.ts";
import { SignedIn } from "./access.tsx";
import { AgentPage } from "./agent/agent-page.tsx";
import { Overview } from "./overview/overview.tsx";

const agentId = canonicalId(new URLSearchParams(location.search).get("agent") ?? "");

render(
  <SignedIn>{agentId ? <AgentPage agentId={agentId} /> : <Overview />}</SignedIn>,
  document.body.appendChild(document.createElement("div")),
);
