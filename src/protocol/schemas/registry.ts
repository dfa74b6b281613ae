import { Type } from "@sinclair/typebox";
import { CHANNEL, count, EPOCH, epoch, id, mark, nullable, pageLimit, STRICT, TIME, time } from "./parts.ts";

export const AgentPath = Type.Object({ agentId: id("The agent, percent-encoded") });
export const ChannelPath = Type.Object({ channelId: id("The channel, percent-encoded") });

export const AssociateRequest = Type.Object(
  {
    agentId: id("The agent's id in OpenClaw"),
    channelIds: Type.Array(id("A channel to add"), { minItems: 1 }),
    tags: Type.Optional(
      nullable(Type.Array(Type.String()), {
        description: "Targets (role:auditor, or * for all) that the agent may read on this request's channels",
      }),
    ),
  },
  {
    ...STRICT,
    title: "AssociateRequest",
    examples: [{ agentId: "grocery-agent", channelIds: [CHANNEL], tags: ["role:buyer"] }],
  },
);

export const DissociateQuery = Type.Object(
  { channelId: Type.Optional(Type.Array(id("A channel to remove"), { description: "Leave out to remove all" })) },
  STRICT,
);

export const AgentGrants = Type.Object(
  {
    agentId: Type.String(),
    channelIds: Type.Array(Type.String(), { description: "In the order first granted" }),
    tagsByChannel: Type.Unsafe<Record<string, string[]>>(
      Type.Object(
        {},
        { additionalProperties: Type.Array(Type.String()), description: "Only the channels that have tags" },
      ),
    ),
  },
  { ...STRICT, title: "AgentGrants" },
);

const grantsExample = { agentId: "grocery-agent", channelIds: [CHANNEL], tagsByChannel: { [CHANNEL]: ["role:buyer"] } };

export const Association = Type.Object(
  { ...AgentGrants.properties, epoch },
  { ...STRICT, title: "Association", examples: [{ ...grantsExample, epoch: EPOCH }] },
);

export const PageQuery = Type.Object(
  {
    search: Type.Optional(Type.String({ description: "Keep ids or channel names that contain this, in any case" })),
    after: Type.Optional(Type.String({ description: "The previous page's `next`" })),
    limit: Type.Optional(pageLimit),
  },
  STRICT,
);

const page = {
  next: nullable(Type.String(), { description: "Pass as `after` for the next page; null on the last" }),
  total: count("How many there are, whatever the search"),
  epoch,
};

export const AssociationPage = Type.Object(
  { associations: Type.Array(AgentGrants, { description: "Ordered by agent id" }), ...page },
  {
    ...STRICT,
    title: "AssociationPage",
    examples: [{ associations: [grantsExample], next: null, total: 1, epoch: EPOCH }],
  },
);

export const ChannelSummary = Type.Object(
  {
    channelId: Type.String(),
    channelName: nullable(Type.String(), { description: "The last name that a message gave" }),
    messageCount: count("Messages held"),
    capacity: count("The most that it can hold"),
    lastActivity: nullable(time("The newest receipt"), { description: "Null if no message is known" }),
    lastEvictionWindowSeq: mark("The highest number evicted"),
    lastExpiredWindowSeq: mark("The highest number expired"),
    agentCount: count("Agents associated with it"),
  },
  { ...STRICT, title: "ChannelSummary" },
);

export const ChannelPage = Type.Object(
  { channels: Type.Array(ChannelSummary, { description: "Ordered by channel id" }), ...page },
  {
    ...STRICT,
    title: "ChannelPage",
    examples: [
      {
        channels: [
          {
            channelId: CHANNEL,
            channelName: "household/observe",
            messageCount: 7,
            capacity: 100,
            lastActivity: TIME,
            lastEvictionWindowSeq: -1,
            lastExpiredWindowSeq: -1,
            agentCount: 2,
          },
        ],
        next: null,
        total: 1,
        epoch: EPOCH,
      },
    ],
  },
);
