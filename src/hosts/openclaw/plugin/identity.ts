export const PLUGIN = {
  id: "channel-context",
  name: "Channel context",
  description: "Lets an agent see what other agents said, and post to them",
};
