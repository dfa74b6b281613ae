import type { Page } from "playwright-core";
import { expect, it } from "vitest";
import { event } from "../support/service.ts";
import { agentUrl, open, returnToTab, seen, textsOf } from "./browser.ts";
import { proxyTo } from "./proxy.ts";
import { serve } from "./service.ts";

const ADMIN = "admin-0123456789abcdef";
const READER = "reader-0123456789abcdef";
const INGEST = "ingest-0123456789abcdef";
const REFUSALS = { mayFailToLoad: true };

async function serveWithTokens() {
  const service = await serve({
    tokens: [
      { token: ADMIN, role: "admin", tenant: "default" },
      { token: READER, role: "reader", tenant: "default", agents: ["grocer"] },
      { token: INGEST, role: "ingest", tenant: "default" },
    ],
  });
  await service.client.associate("grocer", ["work"]);
  await service.client.send(event("work", "No money is left."));
  return service;
}

async function enter(page: Page, token: string): Promise<void> {
  await page.getByLabel("Token", { exact: true }).fill(token);
  await page.keyboard.press("Enter");
}

export function accessSuite() {
  it("asks for a token, keeps it in the tab alone, and forgets it", async () => {
    const { url } = await serveWithTokens();
    const urls: string[] = [];
    const prepare = async (page: Page) => page.on("request", (request) => urls.push(request.url()));
    const page = await open(url, { ...REFUSALS, prepare });
    await seen(page).toContain("This service needs a token");
    expect(await page.evaluate("document.activeElement.id")).toBe("token");
    await enter(page, ` ${ADMIN} `);
    await page.getByRole("link", { name: "grocer" }).click();
    await seen(page).toContain("No money is left.");
    expect(urls.join() + (await page.content())).not.toContain(ADMIN);
    expect(await page.context().storageState()).toEqual({ cookies: [], origins: [] });

    await page.getByRole("button", { name: "Forget token" }).click();
    await seen(page).toContain("This service needs a token");
    expect(await page.content()).not.toContain("No money");
    expect(await page.evaluate("sessionStorage.length")).toBe(0);
  });

  it("tells a wrong token, a wrong role and a wrong agent apart", async () => {
    const { url } = await serveWithTokens();
    const page = await open(agentUrl(url, "baker"), REFUSALS);
    const verdicts = [
      ["mistyped", "That token is not known"],
      [INGEST, "This token has the wrong role"],
      ["pässword with spaces", "That token is not known"],
      [READER, "This token may not read this agent"],
    ] as const;
    for (const [token, verdict] of verdicts) {
      await enter(page, token);
      await seen(page, "#token-title").toBe(verdict);
    }
  });

  it("lets a reader token, which cannot list, open its agent by id", async () => {
    const { url, client } = await serveWithTokens();
    const page = await open(url, REFUSALS);
    await enter(page, READER);
    await seen(page, "#token-advice").toContain("open an agent by its id");
    const refused: string[] = [];
    page.on("response", (response) => response.status() === 403 && refused.push(response.url()));
    await page.getByLabel("Agent id").fill("grocer");
    await page.keyboard.press("Enter");
    await seen(page, "#briefing-text").toContain("> No money is left.");
    await seen(page, "#grants").toMatch(/work.*A reader token shows no tags/s);

    await client.send(event("work", "Payday"));
    await returnToTab(page);
    await seen(page, "#briefing-text").toContain("> Payday");
    expect(refused).toHaveLength(1);
  });

  it("loads under a rate limit that refuses every second request", async () => {
    const proxy = await proxyTo((await serve()).port);
    let calls = 0;
    proxy.intercept = (path, response) => path.includes("limit=") && ++calls % 2 === 0 && response.writeHead(429).end();
    const page = await open(`${proxy.url}/`, REFUSALS);
    await seen(page).toContain("No channels yet");
  });

  it("works under a proxy's path prefix", async () => {
    const proxy = await proxyTo((await serveWithTokens()).port);
    const page = await open(`${proxy.url}/`, REFUSALS);
    const missing: string[] = [];
    page.on("response", (response) => response.status() === 404 && missing.push(response.url()));
    await enter(page, ADMIN);
    await page.getByRole("link", { name: "grocer" }).click();
    await seen(page).toContain("No money is left.");
    await page.getByRole("link", { name: "All agents" }).click();
    await textsOf(page, "#agents-rows a").toEqual(["grocer"]);
    expect(page.url()).toBe(`${proxy.url}/`);
    expect(missing).toEqual([]);
  });
}
