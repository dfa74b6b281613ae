import type { ChannelClient } from "../../client/index.ts";
import { byId } from "../dom.ts";
import { legibleName, name } from "../foreign-text.ts";
import { patch } from "../patch.ts";
import type { Page } from "../session.ts";
import { BriefingPanel } from "./briefing-panel.ts";
import { grantCards } from "./grants.ts";
import { loadSnapshot, type Snapshot } from "./snapshot.ts";
import { Timeline } from "./timeline.ts";
import { explainUnassociated } from "./unassociated.ts";

export class AgentPage implements Page<Snapshot> {
  readonly root = byId("agent");
  readonly roleAdvice = "Reading an agent's messages needs an admin or reader token.";
  readonly #agentId: string;
  readonly #briefing = new BriefingPanel(() => this.#showTurn());
  readonly #timeline = new Timeline(() => this.#showTurn());
  #snapshot: Snapshot | undefined;

  constructor(agentId: string) {
    this.#agentId = agentId;
    document.title = `${legibleName(agentId)} · ${document.title}`;
    patch(byId("agent-name"), name(agentId));
    byId("agent-heading").hidden = false;
  }

  load(client: ChannelClient, signal: AbortSignal): Promise<Snapshot> {
    return loadSnapshot(client, this.#agentId, signal);
  }

  show(snapshot: Snapshot): void {
    this.#snapshot = snapshot;
    const isAssociated = snapshot.window.agentHasAssociation;
    byId("associated").hidden = !isAssociated;
    byId("unassociated").hidden = isAssociated;
    patch(byId("unassociated"), !isAssociated && explainUnassociated(this.#agentId, snapshot.listed));
    patch(byId("grants"), grantCards(snapshot));
    this.#showTurn();
  }

  /** The briefing and the marks come from one read, so they cannot disagree. */
  #showTurn(): void {
    if (!this.#snapshot) return;
    const { window } = this.#snapshot;
    this.#timeline.show(window, this.#briefing.show(this.#agentId, window));
  }
}
