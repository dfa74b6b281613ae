import { LIMITS } from "../protocol/limits.ts";
import type * as wire from "../protocol/types.ts";
import { HttpError } from "./errors.ts";
import { type FollowEvent, type FollowOptions, follow } from "./follow.ts";
import { agentPath, channelPath, getting, groupsForQuery, messagePath, pathSegment, posting } from "./requests.ts";
import { type CallOptions, type ClientOptions, Transport } from "./transport.ts";

export type ReadOptions = Partial<wire.Cursor> & Pick<wire.WindowQuery, "limit" | "waitMs"> & CallOptions;

export class ChannelClient {
  readonly #transport: Transport;

  constructor(options: ClientOptions) {
    this.#transport = new Transport(options);
  }

  get baseUrl(): string {
    return this.#transport.baseUrl;
  }

  /** The text for one turn of a session. Its messages stay new until the turn is confirmed. */
  async turn(agentId: string, options: wire.TurnRequest & CallOptions): Promise<wire.Turn> {
    return this.#transport.json("Turn", posting(`${agentPath(agentId)}/turns`, options));
  }

  /** Says that the model got a turn's text. It is safe to repeat, and does nothing for a turn that has no id. */
  async confirm(agentId: string, turnId: string | null, call: CallOptions = {}): Promise<void> {
    if (turnId === null) return;
    const path = `${agentPath(agentId)}/turns/${pathSegment(turnId, "turnId")}/confirm`;
    await this.#transport.empty({ ...call, method: "POST", path });
  }

  /** Waits up to `waitMs` for a reason to run the agent, and gives null if none came. Only one session gets each. */
  async wake(agentId: string, options: wire.WakeRequest & CallOptions): Promise<wire.Wake | null> {
    return this.#transport.jsonOrNull("Wake", posting(`${agentPath(agentId)}/wake`, options));
  }

  /** What the agent was told, newest first. */
  async history(agentId: string, options: wire.HistoryQuery & CallOptions = {}): Promise<wire.HistoryPage> {
    return this.#transport.json("HistoryPage", getting(`${agentPath(agentId)}/turns`, options));
  }

  /** Finds messages that the agent may see, as text for its model. */
  async search(agentId: string, options: wire.SearchRequest & CallOptions = {}): Promise<wire.SearchResult> {
    return this.#transport.json("SearchResult", posting(`${agentPath(agentId)}/search`, options));
  }

  /** Posts as the agent, which needs the tag `can:post` on the channel. */
  async post(agentId: string, options: wire.PostRequest & CallOptions): Promise<wire.PostResult> {
    return this.#transport.json("PostResult", posting(`${agentPath(agentId)}/messages`, options));
  }

  /** Reads an agent's window. Reading consumes nothing. */
  async getContext(agentId: string, options: ReadOptions = {}): Promise<wire.ContextWindow> {
    const { since = 0, epoch, limit, waitMs, signal, timeoutMs } = options;
    const read = { since, epoch, limit, waitMs: waitMs || undefined, signal, timeoutMs };
    return this.#transport.json("ContextWindow", getting(agentPath(agentId), read));
  }

  /** A text for a caller that keeps its own cursor. Pass the reply's `since` and `epoch` to the next call. */
  async briefing(agentId: string, options: wire.BriefingRequest & CallOptions = {}): Promise<wire.Briefing> {
    const { since, epoch, prompt, maxChars, recap, signal, timeoutMs } = options;
    const path = `${agentPath(agentId)}/briefing`;
    const body = { since, epoch, prompt, maxChars, recap };
    return this.#transport.json("Briefing", { signal, timeoutMs, method: "POST", path, body });
  }

  /** Follows an agent's window live, through restarts and outages. A refusal such as 401 ends it with that error. */
  follow(agentId: string, options: FollowOptions = {}): AsyncGenerator<FollowEvent, void> {
    const read = { limit: LIMITS.replyMessages.max, signal: options.signal };
    return follow((cursor, waitMs) => this.getContext(agentId, { ...read, ...cursor, waitMs }), options);
  }

  /** Posts one event, or a batch that is stored whole or not at all. */
  send(events: wire.QhorusEvent | readonly wire.QhorusEvent[], call: CallOptions = {}): Promise<wire.IngestResult> {
    return this.#transport.json("IngestResult", { ...call, method: "POST", path: "/messages", body: events });
  }

  /** Adds channels to those that the agent may read. `tags` hold on these channels only. */
  associate(
    agentId: string,
    channelIds: readonly string[],
    options: Pick<wire.AssociateRequest, "tags"> & CallOptions = {},
  ): Promise<wire.Association> {
    const request = { ...options, agentId, channelIds };
    return this.#transport.json("Association", posting("/associations", request));
  }

  /** Gives null for an unassociated agent. */
  async getAssociation(agentId: string, call: CallOptions = {}): Promise<wire.Association | null> {
    const path = `/associations/${pathSegment(agentId, "agentId")}`;
    try {
      return await this.#transport.json("Association", { ...call, method: "GET", path });
    } catch (error) {
      if (error instanceof HttpError && error.code === "not_associated") return null;
      throw error;
    }
  }

  /** Removes the given channels from the agent, or all where `channelIds` is left out. An empty list removes nothing. */
  async dissociate(agentId: string, channelIds?: readonly string[], call: CallOptions = {}): Promise<void> {
    const path = `/associations/${pathSegment(agentId, "agentId")}`;
    for (const channelId of channelIds === undefined ? [undefined] : groupsForQuery(channelIds)) {
      await this.#transport.empty({ ...call, method: "DELETE", path, query: { channelId } });
    }
  }

  /** Erases a channel's messages and takes it out of every association. */
  async deleteChannel(channelId: string, call: CallOptions = {}): Promise<void> {
    await this.#transport.empty({ ...call, method: "DELETE", path: channelPath(channelId) });
  }

  /** Agents and their last turns, unanswered requests, and pins. */
  status(options: wire.StatusQuery & CallOptions = {}): Promise<wire.Status> {
    return this.#transport.json("Status", getting("/status", options));
  }

  /** A page of a channel, with its targeted messages too, oldest first. */
  async channelMessages(
    channelId: string,
    options: wire.ChannelMessagesQuery & CallOptions = {},
  ): Promise<wire.ChannelMessages> {
    return this.#transport.json("ChannelMessages", getting(`${channelPath(channelId)}/messages`, options));
  }

  /** Lifts anyone's pin. */
  async unpin(windowSeq: number, call: CallOptions = {}): Promise<void> {
    await this.#transport.empty({ ...call, method: "DELETE", path: `${messagePath(windowSeq)}/pin` });
  }

  /** Erases one message, and the history that quotes it. */
  async erase(windowSeq: number, call: CallOptions = {}): Promise<void> {
    await this.#transport.empty({ ...call, method: "DELETE", path: messagePath(windowSeq) });
  }

  listAssociations(options: wire.PageQuery & CallOptions = {}): Promise<wire.AssociationPage> {
    return this.#transport.json("AssociationPage", getting("/associations", options));
  }

  listChannels(options: wire.PageQuery & CallOptions = {}): Promise<wire.ChannelPage> {
    return this.#transport.json("ChannelPage", getting("/channels", options));
  }

  /** The agents that read a channel. */
  async listReaders(channelId: string, options: wire.PageQuery & CallOptions = {}): Promise<wire.AssociationPage> {
    return this.#transport.json("AssociationPage", getting(`${channelPath(channelId)}/readers`, options));
  }

  /** Channels that are unread, silent or misspelt, or hold messages whose target no reader matches. */
  listProblems(options: wire.ProblemQuery & CallOptions = {}): Promise<wire.ProblemList> {
    return this.#transport.json("ProblemList", getting("/channel-problems", options));
  }

  /** A preview or a past turn, with what became of each message. It moves no session. */
  async inspect(agentId: string, options: wire.InspectionRequest & CallOptions = {}): Promise<wire.Inspection> {
    return this.#transport.json("Inspection", posting(`${agentPath(agentId)}/inspection`, options));
  }

  /** Resolves if the service is alive. */
  async health(call: CallOptions = {}): Promise<void> {
    await this.#transport.json("Health", getting("/healthz", call));
  }

  /** Resolves if the service can use its store. */
  async ready(call: CallOptions = {}): Promise<void> {
    await this.#transport.json("Health", getting("/readyz", call));
  }

  /** The model's state, and why the store takes no writes. It needs no token. */
  diagnostics(call: CallOptions = {}): Promise<wire.Diagnostics> {
    return this.#transport.json("Diagnostics", getting("/diagnostics", call));
  }

  /** The service's metrics, in Prometheus's text format. */
  metrics(call: CallOptions = {}): Promise<string> {
    return this.#transport.text(getting("/metrics", call));
  }

  /** The service's OpenAPI description, as YAML. */
  openapi(call: CallOptions = {}): Promise<string> {
    return this.#transport.text(getting("/openapi.yaml", call));
  }
}
