import type { ChannelClient } from "../../../client/client.ts";
import { confirm } from "../../../terminal/confirm.ts";
import { connect } from "../../../terminal/connection.ts";
import { givenToken } from "../../../terminal/environment.ts";
import { asFailure } from "../../../terminal/failure.ts";
import { oneLine, print, say, shellWord } from "../../../terminal/output.ts";
import { connectedUrl, editHooks, editServer, type Link } from "./entries.ts";
import { SettingsFile } from "./settings-file.ts";

interface SetupOptions {
  isUrlGiven: boolean;
  yes?: boolean;
  remove?: boolean;
}

/** Connects the host in the current folder. Every file is read and edited before any is written. */
export async function setUp(given: Link, { isUrlGiven, yes, remove = false }: SetupOptions): Promise<void> {
  const { files, allowsComments, title, notes } = given.host;
  const hooksFile = new SettingsFile(files.hooks, allowsComments);
  const mcpFile = files.mcp === files.hooks ? hooksFile : new SettingsFile(files.mcp, allowsComments);
  // Running this again to upgrade must not point a working host back at the default address.
  const client = connect({ url: isUrlGiven ? given.url : (connectedUrl(mcpFile) ?? given.url) });
  const link = { ...given, url: client.baseUrl };
  const changes = [
    ...editHooks(hooksFile, link, remove).map((line) => ({ file: hooksFile, line })),
    ...editServer(mcpFile, link, remove).map((line) => ({ file: mcpFile, line })),
  ];

  if (changes.length > 0) {
    const lines = changes.map(({ file, line }) => `  ${file.path}: ${oneLine(line)}`);
    await print([`Changes to ${title} in this folder:`, ...lines].join("\n"));
    if (!yes) await confirm();
    for (const file of new Set(changes.map(({ file }) => file))) file.save();
  }
  const state = remove ? "is not connected here" : `is connected here as ${oneLine(link.agentId)}`;
  await print(`${changes.length > 0 ? "Done" : "Nothing to change"}: from its next start, ${title} ${state}.`);
  if (remove) return;
  await print(notes.join("\n"));
  if (givenToken()) await print(`The token was not saved. Start ${title} with CCW_TOKEN set to one of the role agent.`);
  await warnOfSilence(client, link.agentId);
}

/** A hook never shows as failed, so this is the moment to say that it would get nothing. */
async function warnOfSilence(client: ChannelClient, agentId: string): Promise<void> {
  try {
    if ((await client.getContext(agentId, { limit: 1 })).agentHasAssociation) return;
    say(`${agentId} has no channel yet. Give it one: ccw associate ${shellWord(agentId)} CHANNEL --post`);
  } catch (error) {
    say(`it will get nothing until this is mended: ${asFailure(error).message}`);
  }
}
