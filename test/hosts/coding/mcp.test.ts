import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, it, onTestFinished } from "vitest";
import { CCW } from "../../support/service.ts";
import { describeWithGit, openShop } from "./team.ts";

async function connectIn(cwd: string, env: object, ...args: string[]) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CCW, "mcp", ...args], cwd, env }));
  onTestFinished(() => client.close());
  return client;
}

describeWithGit("ccw mcp in a repository", () => {
  it("posts as the worktree's agent, which joins first, and says so when the service is down", async () => {
    const { setUp, addWorktree, agents, env, service } = await openShop();
    await setUp("codex");
    const client = await connectIn(addWorktree("ui"), env);
    const post = () => client.callTool({ name: "channel_post", arguments: { content: "I take the styles." } });
    await post();
    const [agentId] = await agents();
    expect((await service.read(agentId)).messages).toMatchObject([{ senderId: expect.stringMatching(/^codex-ui-/) }]);
    expect(client.getInstructions()).toContain(`[team] You are ${agentId}`);
    await service.app.close();
    expect(await post()).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining("not available") }],
    });
  });

  it("names the teammates in its instructions", async () => {
    const { at, env, service } = await openShop();
    for (const agentId of ["lead", "tester"])
      await service.call("POST", "/associations", { agentId, channelIds: ["shop"], tags: ["can:post"] });
    const client = await connectIn(at("home"), env, "--agent", "lead", "--url", service.url);
    expect(client.getInstructions()).toMatch(/^\[team\].*tester.*channel_post.*\n.*channel_read/);
  });

  it("has no tools and no instructions in a folder that is in no team", async () => {
    const { at, env } = await openShop();
    const client = await connectIn(at("home"), { ...env, CCW_AGENT: "lead" }, "claude-code", "--team");
    expect([client.getServerCapabilities().tools, client.getInstructions()]).toEqual([undefined, undefined]);
  });

  it("asks for the host where a folder has several agents", async () => {
    const { setUp, runIn, main } = await openShop();
    await setUp("codex");
    await setUp("gemini");
    expect(await runIn(main, "mcp")).toEqual({ status: 2, output: expect.stringContaining("name one") });
  });
});
