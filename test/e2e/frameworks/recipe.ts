import { readFileSync } from "node:fs";

/** The first block of that language on the clients' page, as a user would copy it. */
export function recipeIn(language: string): string {
  const [, fromBlock] = readFileSync("docs/clients.md", "utf8").split(`\`\`\`${language}\n`);
  return fromBlock.split("```")[0];
}
