import type { Command } from "commander";
import { idArgument, idArguments } from "../../terminal/arguments.ts";
import { type ConnectionOptions, clientCommand, connect } from "../../terminal/connection.ts";
import { examples } from "../../terminal/help.ts";
import { counted, oneLine, print, printJson, say } from "../../terminal/output.ts";

export function addDissociate(program: Command): void {
  clientCommand(program, "dissociate")
    .description("take channels, and their tags, from an agent")
    .argument("<agent>", "the agent's id", idArgument)
    .argument("[channel...]", "channel ids; all of the agent's if left out", idArguments)
    .option("--json", "print {agentId, removed, channelIds}")
    .addHelpText("after", examples("ccw dissociate grocery-agent household", "ccw dissociate grocery-agent"))
    .action(async (agentId: string, named: string[], options: ConnectionOptions & { json?: boolean }) => {
      const client = connect(options);
      // The route answers the same whether or not anything was removed, and a typo would leave access in place.
      const held = (await client.getAssociation(agentId))?.channelIds ?? [];
      const isAll = named.length === 0;
      await client.dissociate(agentId, isAll ? undefined : named);

      const removed = held.filter((id) => isAll || named.includes(id));
      const channelIds = held.filter((id) => !removed.includes(id));
      const unknown = named.filter((id) => !held.includes(id));
      if (held.length === 0) say(`${agentId} had no channels`);
      else if (unknown.length > 0) say(`${agentId} did not have ${unknown.join(", ")}`);
      if (options.json) return printJson({ agentId, removed, channelIds });
      await print(oneLine(`Removed ${counted(removed.length, "channel")} from ${agentId}; ${channelIds.length} left.`));
    });
}
