import type { Command } from "commander";
import { idArgument, idArguments } from "../../terminal/arguments.ts";
import { type ConnectionOptions, clientCommand, connect } from "../../terminal/connection.ts";
import { examples } from "../../terminal/help.ts";
import { counted, oneLine, print, printJson } from "../../terminal/output.ts";
import { withinRateLimit } from "../../terminal/rate-limit.ts";

interface AssociateOptions extends ConnectionOptions {
  tag?: string[];
  json?: boolean;
}

export function addAssociate(program: Command): void {
  clientCommand(program, "associate")
    .description("let an agent read channels, besides those that it has")
    .argument("<agent>", "the agent's id in OpenClaw", idArgument)
    .argument("<channel...>", "channel ids, not names", idArguments)
    .option("--tag <tag>", "a target that the agent may read on these channels, or * for all; repeatable", idArguments)
    .option("--json", "print the association as JSON")
    .addHelpText(
      "after",
      examples(
        "ccw associate grocery-agent household/work household/observe",
        "ccw associate auditor household/work --tag role:auditor --tag capability:refunds",
      ),
    )
    .action(async (agentId: string, channelIds: string[], options: AssociateOptions) => {
      const client = connect(options);
      const association = await withinRateLimit(() => client.associate(agentId, channelIds, { tags: options.tag }));
      if (options.json) return printJson(association);
      const tagsByChannel = new Map(Object.entries(association.tagsByChannel));
      const lines = association.channelIds.map((id) => {
        const tags = tagsByChannel.get(id);
        return `  ${id}${tags ? ` (${tags.join(", ")})` : ""}`;
      });
      await print(
        [`${association.agentId} reads ${counted(lines.length, "channel")}:`, ...lines].map(oneLine).join("\n"),
      );
    });
}
