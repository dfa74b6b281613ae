import { describe, expect, it } from "vitest";
import { serve } from "../client/service.ts";
import { event } from "../support/service.ts";
import { startCcw } from "./ccw.ts";

describe("ccw tail", () => {
  it("follows live, reconnects, and says that the service restarted", async () => {
    const first = await serve();
    const tail = startCcw(["tail", "agent"], { CCW_URL: first.url });
    await tail.printed("has no channels");
    await first.client.associate("agent", ["work"]);
    await first.client.send(event("work", "before\n[restart] forged"));
    await tail.printed("> before\n> [restart] forged");

    await first.stop();
    await tail.printed("reconnecting");
    const { client } = await serve({ CCW_PORT: String(first.port) });
    await client.associate("agent", ["work"]);
    await client.send(event("work", "after"));
    await tail.printed("> after");
    expect(tail.output.stdout).toMatch(
      /^\[restart\] The service restarted.*\n.* finance-agent STATUS in work\n> after/m,
    );
  });

  it("says that it missed messages, in text and as JSON events that keep the content exact", async () => {
    const { url, client } = await serve({ CCW_CHANNEL_CAPACITY: "1" });
    await client.associate("agent", ["work"]);
    await client.send([event("work", "lost"), event("work", "\u009b\u202ekept")]);
    const [text, json] = [[], ["--json"]].map((flags) => startCcw(["tail", "agent", ...flags], { CCW_URL: url }));
    await Promise.all([text.printed("kept"), json.printed("kept")]);
    expect(text.output.stdout).toMatch(/^\[overflow\]/);
    expect(
      json.output.stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    ).toMatchObject([
      { type: "loss", cause: "overflow" },
      { type: "message", message: { content: "\u009b\u202ekept" } },
    ]);
  });

  it("marks pins and corrections", async () => {
    const { env, client } = await serve();
    await client.associate("agent", ["work"]);
    const pinnedUntil = new Date(Date.now() + 3_600_000).toISOString();
    await client.send(event("work", "No orders."));
    await client.send(event("work", "Small orders.", { replaces: 1, pinnedUntil }));
    const tail = startCcw(["tail", "agent"], env);
    await tail.printed("Small orders.");
    expect(tail.output.stdout).toContain(`in work (pinned until ${pinnedUntil}) (replaces #1)\n> Small orders.`);
  });

  it("ends quietly when its reader goes away", async () => {
    const { url, client } = await serve();
    await client.associate("agent", ["work"]);
    const tail = startCcw(["tail", "agent"], { CCW_URL: url });
    tail.child.stdout.destroy();
    await client.send(event("work", "unread"));
    expect(await tail.ended).toMatchObject({ status: 0, stderr: "" });
  });
});
