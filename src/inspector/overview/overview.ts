import type { AssociationPage, ChannelClient, ChannelPage } from "../../client/index.ts";
import { associateCommand, sendCommand } from "../commands.ts";
import { byId, onSubmit } from "../dom.ts";
import { agentHref, emptyState } from "../parts.ts";
import type { Page } from "../session.ts";
import { PagedList } from "./paged-list.ts";
import { agentRows, channelRows } from "./rows.ts";

interface Snapshot {
  epoch: string;
  agents: AssociationPage;
  channels: ChannelPage;
}

export class Overview implements Page<Snapshot> {
  readonly root = byId("overview");
  readonly roleAdvice =
    "Listing needs an admin or provisioner token. With a reader token, open an agent by its id above.";
  readonly #agents: PagedList;
  readonly #channels: PagedList;

  constructor(refresh: () => void) {
    this.#agents = new PagedList("agents", refresh, () =>
      emptyState("No agents yet", "An agent reads only the channels that it is associated with.", associateCommand()),
    );
    this.#channels = new PagedList("channels", refresh, () =>
      emptyState("No channels yet", "Point the Qhorus webhook at POST /messages, or send a message.", sendCommand()),
    );
    byId("overview-heading").hidden = false;
    onSubmit(byId("open-agent"), () => location.assign(agentHref(byId<HTMLInputElement>("open-agent-id").value)));
  }

  async load(client: ChannelClient, signal: AbortSignal): Promise<Snapshot> {
    const agents = await client.listAssociations({ ...this.#agents.query, signal });
    const channels = await client.listChannels({ ...this.#channels.query, signal });
    return { epoch: channels.epoch, agents, channels };
  }

  show({ agents, channels }: Snapshot): void {
    this.#agents.show(agents, agents.associations.length > 0 ? agentRows(agents.associations) : undefined);
    this.#channels.show(channels, channels.channels.length > 0 ? channelRows(channels.channels) : undefined);
  }
}
