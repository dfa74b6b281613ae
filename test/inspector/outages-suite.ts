import { expect, it } from "vitest";
import { event } from "../support/service.ts";
import { agentUrl, open, returnToTab, seen, textsOf } from "./browser.ts";
import { proxyTo } from "./proxy.ts";
import { serve } from "./service.ts";

export function outagesSuite() {
  it("shows a lost connection, then the restart, and recovers by itself", async () => {
    const first = await serve();
    await first.client.associate("grocer", ["work"]);
    await first.client.send(event("work", "Before"));
    const proxy = await proxyTo(first.port);
    const page = await open(agentUrl(proxy.url, "grocer"), {
      mayFailToLoad: true,
      prepare: (page) => page.clock.install(),
    });
    await page.getByLabel("Cursor").fill("1");
    await seen(page, "#briefing-text").toContain("[idle]");

    proxy.intercept = (_, response) => response.destroy();
    await returnToTab(page);
    await seen(page, "#trouble").toContain("The service cannot be reached");
    await textsOf(page, ".prose").toEqual(["Before"]);

    const { client, port } = await serve();
    await client.associate("grocer", ["work"]);
    await client.send(event("work", "After"));
    Object.assign(proxy, { port, intercept: undefined });
    await page.clock.fastForward(10_000);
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
    await returnToTab(page);
    await seen(page, ".top").toMatch(/Live\s*$/);
  });
}
