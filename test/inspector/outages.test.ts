import { expect, it } from "vitest";
import { serve } from "../support/serve.ts";
import { event } from "../support/service.ts";
import { agentUrl, describeInChromium, returnToTab, seen, textsOf } from "./browser.ts";
import { proxyTo } from "./proxy.ts";

describeInChromium("the inspector in an outage", (open) => {
  it("shows a lost connection, then the restart, and recovers by itself", async () => {
    const first = await serve();
    await first.client.associate("grocer", ["work"]);
    await first.client.send(event("work", "Before"));
    const page = await open(agentUrl(first.url, "grocer"), { mayFailToLoad: true });
    await page.getByLabel("Cursor").fill("1");
    await seen(page, "#briefing-text").toContain("[idle]");

    await first.stop();
    await seen(page, "#trouble").toContain("The service cannot be reached");
    await textsOf(page, ".prose").toEqual(["Before"]);

    const { client } = await serve({ CCW_PORT: String(first.port) });
    await client.associate("grocer", ["work"]);
    await client.send(event("work", "After"));
    await textsOf(page, ".prose").toEqual(["After"]);
    await seen(page, ".top").toMatch(/Live\s+The service restarted/);
    await seen(page, "#briefing-text").toMatch(/\[restart\].*> After/s);
    await page.getByRole("button", { name: "Dismiss" }).click();
    expect(await page.innerText(".top")).not.toContain("restarted");
  });

  it("tells a store that is down from a gateway's error, and calls neither a restart", async () => {
    const proxy = await proxyTo((await serve()).port);
    const page = await open(`${proxy.url}/`, { mayFailToLoad: true });
    await seen(page, "#pulse").toBe("Live");
    const failures = [
      [JSON.stringify({ code: "store_unavailable", detail: "down" }), "The service cannot reach its store"],
      ["<h1>Service Unavailable</h1>", "The service cannot be reached"],
    ] as const;
    for (const [body, verdict] of failures) {
      proxy.intercept = (_, response) => response.writeHead(503).end(body);
      await returnToTab(page);
      await seen(page, "#trouble").toContain(verdict);
    }
    proxy.intercept = undefined;
    await seen(page, ".top").toMatch(/Live\s*$/);
  });
});
