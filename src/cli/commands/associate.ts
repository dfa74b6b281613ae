import type { Command } from "commander";
import { CAN_POST, tagsOn } from "../../protocol/speaking.ts";
import { idArgument, idArguments } from "../../terminal/arguments.ts";
import { type ConnectionOptions, clientCommand, connect } from "../../terminal/connection.ts";
import { examples } from "../../terminal/help.ts";
import { counted, oneLine, print, printJson } from "../../terminal/output.ts";

interface AssociateOptions extends ConnectionOptions {
  tag?: string[];
  post?: boolean;
  json?: boolean;
}

export function addAssociate(program: Command): void {
  clientCommand(program, "associate")
    .description("let an agent read channels, besides those that it has")
    .argument("<agent>", "the agent's id, as its host spells it", idArgument)
    .argument("<channel...>", "channel ids, not names", idArguments)
    .option("--tag <tag>", "a target that the agent may read on these channels, or * for all; repeatable", idArguments)
    .option("--post", `also let it post there (the tag ${CAN_POST}); such posts never reach Qhorus`)
    .option("--json", "print the association as JSON")
    .addHelpText(
      "after",
      examples(
        "ccw associate grocery-agent household website",
        "ccw associate grocery-agent team --post",
        "ccw associate auditor household --tag role:auditor --tag capability:refunds",
      ),
    )
    .action(async (agentId: string, channelIds: string[], options: AssociateOptions) => {
      const client = connect(options);
      const tags = options.post ? [...(options.tag ?? []), CAN_POST] : options.tag;
      const association = await client.associate(agentId, channelIds, { tags });
      if (options.json) return printJson(association);
      const lines = association.channelIds.map((id) => {
        const held = tagsOn(association, id);
        return `  ${id}${held.length > 0 ? ` (${held.join(", ")})` : ""}`;
      });
      await print(
        [`${association.agentId} reads ${counted(lines.length, "channel")}:`, ...lines].map(oneLine).join("\n"),
      );
    });
}
