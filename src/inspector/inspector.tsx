import { render } from "preact";
import { canonicalId } from "../protocol/ids.ts";
import { SignedIn } from "./access.tsx";
import { readAddress } from "./address.ts";
import { AgentPage } from "./agent/agent-page.tsx";
import { Overview } from "./overview/overview.tsx";
import { RoomPage } from "./room/room-page.tsx";

function Page() {
  const idOf = (name: string) => canonicalId(readAddress(name) ?? "");
  const [agentId, channelId] = [idOf("agent"), idOf("channel")];
  if (agentId) return <AgentPage agentId={agentId} />;
  return channelId ? <RoomPage channelId={channelId} /> : <Overview />;
}

const root = document.body.appendChild(document.createElement("div"));
render(
  <SignedIn>
    <Page />
  </SignedIn>,
  root,
);

// The Back button can revive a page whose token was forgotten or replaced on a later one, so it is left blank.
addEventListener("pagehide", () => render(null, root));
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
