import { describe, expect, it } from "vitest";
import { serve } from "../client/service.ts";
import { ccw } from "./run.ts";

describe("ccw associate", () => {
  it("adds channels, with tags on those channels only", async () => {
    const { url } = await serve();
    await ccw(["associate", "auditor", "constructor"], { CCW_URL: url });
    const args = ["associate", "auditor", "work", "--tag", "role:auditor", "--tag", "capability:refunds"];
    expect((await ccw(args, { CCW_URL: url })).stdout).toBe(
      "auditor reads 2 channels:\n  constructor\n  work (role:auditor, capability:refunds)\n",
    );
    expect(JSON.parse((await ccw([...args, "--json"], { CCW_URL: url })).stdout)).toMatchObject({
      channelIds: ["constructor", "work"],
      tagsByChannel: { work: ["role:auditor", "capability:refunds"] },
    });
  });

  it("lets the agent post with --post, beside its other tags", async () => {
    const { env } = await serve();
    const { stdout } = await ccw(["associate", "auditor", "team", "--post", "--tag", "*"], env);
    expect(stdout).toContain("team (*, can:post)");
  });
});

describe("ccw dissociate", () => {
  it("removes the named channels, and says which the agent did not have", async () => {
    const { url, client } = await serve();
    await client.associate("agent", ["work", "observe"]);
    const { status, stdout, stderr } = await ccw(["dissociate", "agent", "work", "Observe", "--json"], {
      CCW_URL: url,
    });
    expect(JSON.parse(stdout)).toEqual({ agentId: "agent", removed: ["work"], channelIds: ["observe"] });
    expect({ status, stderr }).toEqual({ status: 0, stderr: "ccw: agent did not have Observe\n" });
    expect((await client.getAssociation("agent"))?.channelIds).toEqual(["observe"]);
  });

  it("removes all channels when none is named, but not when the name is blank", async () => {
    const { url, client } = await serve();
    await client.associate("agent", ["work", "observe"]);
    expect((await ccw(["dissociate", "agent", ""], { CCW_URL: url })).status).toBe(2);
    expect((await ccw(["dissociate", "agent"], { CCW_URL: url })).stdout).toContain("Removed 2 channels");
    expect(await client.getAssociation("agent")).toBeNull();
  });
});
