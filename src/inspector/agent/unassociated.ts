import { associateCommand } from "../commands.ts";
import { type Content, h } from "../dom.ts";
import { agentLink } from "../parts.ts";
import type { Listed } from "./snapshot.ts";

export function explainUnassociated(agentId: string, listed: Listed | undefined): Content {
  const nearMiss = (id: string) =>
    h("p", { class: "notice", "data-key": id }, "Did you mean ", agentLink(id), "? It differs only in case.");
  return [
    h("h2", {}, "This agent has no channels"),
    listed?.nearMisses.map(nearMiss),
    h(
      "p",
      { class: "hint" },
      "Nothing is added to its prompt. Only an association lets an agent read; sending to a channel does not. ",
      "Ids are case-sensitive, and a service that keeps its window in memory forgets associations when it restarts.",
    ),
    h("p", {}, "To let it read a channel, give the channel's id, not its name:"),
    associateCommand(agentId),
  ];
}
