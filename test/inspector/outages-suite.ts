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

  it("tells a store that is down from what a proxy does, and calls none of it a restart", async () => {
    const proxy = await proxyTo((await serve()).port);
    const page = await open(`${proxy.url}/`, { mayFailToLoad: true });
    await seen(page, "#pulse").toBe("Live");
    const failures = [
      [503, JSON.stringify({ code: "store_unavailable", detail: "down" }), "The service cannot reach its store"],
      [503, "<h1>Service Unavailable</h1>", "The service cannot be reached"],
      [302, "", "A proxy redirects"],
      [200, "<h1>Sign in</h1>", "Something other than the service answers"],
      [401, "<h1>Who are you?</h1>", "A proxy answers 401"],
    ] as const;
    for (const [status, body, verdict] of failures) {
      proxy.intercept = (_, response) => response.writeHead(status, { location: "/sign-in" }).end(body);
      await returnToTab(page);
      await seen(page, "#trouble").toContain(verdict);
    }
    proxy.intercept = undefined;
    await returnToTab(page);
    await seen(page, ".top").toMatch(/Live\s*$/);
  });

  it("says that the service hangs long before a read times out", async () => {
    const proxy = await proxyTo((await serve()).port);
    const page = await open(`${proxy.url}/`, { prepare: (page) => page.clock.install() });
    await seen(page, "#pulse").toBe("Live");
    await page.clock.pauseAt((await page.evaluate<number>("Date.now()")) + 1000);
    proxy.intercept = () => new Promise(() => {});
    await returnToTab(page);
    await page.clock.runFor(3000);
    await seen(page, ".top").toMatch(/Retrying\s+The service is not answering/);
  });

  it("notices an outage as soon as ever after a hang has ended", async () => {
    const proxy = await proxyTo((await serve()).port);
    const page = await open(`${proxy.url}/`, { mayFailToLoad: true, prepare: (page) => page.clock.install() });
    await seen(page, "#pulse").toBe("Live");
    await page.clock.pauseAt((await page.evaluate<number>("Date.now()")) + 1000);
    // On the paused clock this read takes no time, however slow the machine is.
    proxy.intercept = (_, response) => response.destroy();
    await returnToTab(page);
    await seen(page, "#pulse").toBe("Retrying");
    proxy.intercept = undefined;
    await returnToTab(page);
    await seen(page, "#pulse").toBe("Live");

    let endHang = () => {};
    const hang = new Promise<void>((resolve) => (endHang = resolve));
    proxy.intercept = () => hang;
    await returnToTab(page);
    await page.clock.runFor(3000);
    await seen(page, "#pulse").toBe("Retrying");
    endHang();
    await seen(page, "#pulse").toBe("Live");

    proxy.intercept = (_, response) => response.destroy();
    await page.clock.runFor(2500);
    await seen(page, "#trouble").toContain("The service cannot be reached");
  });
}
