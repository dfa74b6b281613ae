import { expect, it } from "vitest";
import { ChannelClient } from "../../src/client/index.ts";
import { event } from "../support/service.ts";
import { agentUrl, enterToken, eventually, open, returnToTab, seen, textsOf } from "./browser.ts";
import { proxyTo } from "./proxy.ts";
import { serve } from "./service.ts";

const ADMIN = "admin-0123456789abcdef";
const READER = "reader-0123456789abcdef";
const INGEST = "ingest-0123456789abcdef";
const OTHER_ADMIN = "other-0123456789abcdef";
const REFUSALS = { mayFailToLoad: true };

async function serveWithTokens() {
  const service = await serve({
    tokens: [
      { token: ADMIN, role: "admin", tenant: "default" },
      { token: READER, role: "reader", tenant: "default", agents: ["grocer"] },
      { token: OTHER_ADMIN, role: "admin", tenant: "other" },
      { token: INGEST, role: "ingest", tenant: "default" },
    ],
  });
  await service.client.associate("grocer", ["work"]);
  await service.client.send(event("work", "No money is left."));
  return service;
}

export function accessSuite() {
  it("asks for a token, keeps it in the tab alone, and forgets it", async () => {
    const { url } = await serveWithTokens();
    const urls: string[] = [];
    const page = await open(url, REFUSALS);
    page.on("request", (request) => urls.push(request.url()));
    await seen(page).toContain("This service needs a token");
    expect(await page.evaluate("document.activeElement.id")).toBe("token");
    await enterToken(page, ` ${ADMIN} `);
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
      await enterToken(page, token);
      await seen(page, "#token-title").toBe(verdict);
    }
  });

  it("lets a reader token, which cannot list, open its agent by id", async () => {
    const { url, client } = await serveWithTokens();
    const page = await open(url, REFUSALS);
    await enterToken(page, READER);
    await seen(page, "#token-advice").toContain("open an agent by its id");
    await page.getByLabel("Agent id").fill("grocer");
    await page.keyboard.press("Enter");
    await seen(page, "#briefing-text").toContain("> No money is left.");
    await seen(page, "#grants").toMatch(/work.*A reader token shows no turns/s);

    await client.send(event("work", "Payday"));
    await returnToTab(page);
    await seen(page, "#briefing-text").toContain("> Payday");
    await client.send(event("work", "Bonus", { target: "baker" }));
    await page.getByLabel("Find a message").fill("bonus");
    await seen(page, "#timeline-rows").toContain("only an admin token can find it");
    expect(await page.innerText("main")).not.toMatch(/baker|Real turns/);
  });

  it("does not take the focus back from an operator who has moved on to the agent's id", async () => {
    const { url } = await serveWithTokens();
    // As on a busy machine, where the next frame comes after the operator's next move.
    const moveOnAtOnce = `new MutationObserver(() => {
      if (document.querySelector("#token-advice")?.textContent.includes("by its id") && !name) {
        document.querySelector("input:not(#token)").focus();
        requestAnimationFrame(() => setTimeout(() => requestAnimationFrame(() => (name = "painted"))));
        name = "moved";
      }
    }).observe(document, { childList: true, subtree: true })`;
    const page = await open(url, { ...REFUSALS, script: moveOnAtOnce });
    await enterToken(page, READER);
    await eventually(() => page.evaluate("name")).toBe("painted");
    await page.keyboard.type("grocer");
    expect(await page.getByLabel("Agent id").inputValue()).toBe("grocer");
  });

  it("loads under a rate limit that refuses every second request", async () => {
    const proxy = await proxyTo((await serve()).port);
    let calls = 0;
    proxy.intercept = (path, response) =>
      path.includes("limit=") && ++calls % 2 === 0 && response.writeHead(429, { "retry-after": "0" }).end();
    const page = await open(`${proxy.url}/`, REFUSALS);
    await seen(page).toContain("No messages yet");
  });

  it("works under a proxy's path prefix", async () => {
    const proxy = await proxyTo((await serveWithTokens()).port);
    const page = await open(`${proxy.url}/`, REFUSALS);
    const missing: string[] = [];
    page.on("response", (response) => response.status() === 404 && missing.push(response.url()));
    await enterToken(page, ADMIN);
    await page.getByRole("link", { name: "grocer" }).click();
    await seen(page).toContain("No money is left.");
    await page.getByRole("link", { name: "All teams" }).click();
    await textsOf(page, "#agents-rows a").toEqual(["grocer"]);
    expect(page.url()).toBe(`${proxy.url}/`);
    expect(missing).toEqual([]);
  });

  it("leaves nothing of one tenant to the next, also on the way back", async () => {
    const { url } = await serveWithTokens();
    const noteRevivals =
      'addEventListener("pageshow", (e) => e.persisted && (name += JSON.stringify(document.body.innerText)))';
    const page = await open(url, { ...REFUSALS, script: noteRevivals });
    await enterToken(page, ADMIN);
    await Promise.all([page.waitForResponse(/search=groc/), page.getByLabel("Search agents").fill("groc")]);
    await page.getByRole("link", { name: "grocer" }).click();
    await seen(page).toContain("No money is left.");
    await page.getByRole("button", { name: "Forget token" }).click();
    await enterToken(page, OTHER_ADMIN);
    await seen(page).toContain("No messages yet");
    expect(page.url() + (await page.title())).not.toContain("grocer");

    await new ChannelClient({ baseUrl: url, token: OTHER_ADMIN }).associate("baker", ["bread"]);
    await page.evaluate("history.back()");
    await textsOf(page, "#agents-rows a").toEqual(["baker"]);
    expect(await page.getByLabel("Search agents").inputValue()).toBe("");
    expect(await page.evaluate("name")).toBe(JSON.stringify(""));
  });

  it.each(["refused", "slow"])("leaves nothing of an agent whose page was %s to the next tenant", async (fate) => {
    const proxy = await proxyTo((await serveWithTokens()).port);
    const page = await open(`${proxy.url}/`, REFUSALS);
    await enterToken(page, READER);
    await seen(page, "#token-advice").toContain("open an agent by its id");
    if (fate === "slow") proxy.intercept = (path) => path.endsWith("/inspection") && new Promise(() => {});
    await page.goto(agentUrl(proxy.url, "secret-agent"));
    await seen(page, "#pulse").toBe(fate === "slow" ? "Connecting" : "No access");
    await page.getByRole("link", { name: "All teams" }).click();
    await seen(page, "#token-advice").toContain("open an agent by its id");
    await page.getByRole("button", { name: "Forget token" }).click();
    await seen(page).toContain("This service needs a token");
    await enterToken(page, OTHER_ADMIN);
    await seen(page).toContain("No messages yet");
    await page.evaluate("window.isLeft = true; history.back()");
    await eventually(() => page.evaluate("window.isLeft")).toBeUndefined();
    await seen(page).toContain("No messages yet");
    expect(page.url() + (await page.content())).not.toContain("secret-agent");
  });

  it("follows a link that was opened while signed out, also after a mistyped token and a reload", async () => {
    const { url } = await serveWithTokens();
    const page = await open(agentUrl(url, "grocer"), REFUSALS);
    await enterToken(page, "mistyped");
    await seen(page, "#token-title").toBe("That token is not known");
    await page.reload();
    await enterToken(page, ADMIN);
    await seen(page).toContain("No money is left.");
  });

  it("starts on the first page, with no search, after a token is revoked on the third", async () => {
    const { url, port, window } = await serveWithTokens();
    for (let n = 10; n < 70; n++) await window.associate(`agent-${n}`, ["work"], []);
    await new ChannelClient({ baseUrl: url, token: OTHER_ADMIN }).associate("baker", ["bread"]);
    const proxy = await proxyTo(port);
    const page = await open(`${proxy.url}/`, REFUSALS);
    await enterToken(page, ADMIN);
    await Promise.all([page.waitForResponse(/search=agent/), page.getByLabel("Search agents").fill("agent")]);
    for (const first of ["agent-35", "agent-60"]) {
      await page.click("#agents-next");
      await seen(page, "#agents-rows li:first-child a").toBe(first);
    }
    proxy.intercept = (_, response) => response.writeHead(401).end('{"code":"unauthorized","detail":"not known"}');
    await returnToTab(page);
    await seen(page, "#token-title").toBe("That token is not known");
    expect(await page.content()).not.toContain("agent-60");

    proxy.intercept = undefined;
    await enterToken(page, OTHER_ADMIN);
    await textsOf(page, "#agents-rows a").toEqual(["baker"]);
    expect(await page.getByLabel("Search agents").inputValue()).toBe("");
  });

  it("does not blame a right token for an outage", async () => {
    const proxy = await proxyTo((await serveWithTokens()).port);
    const page = await open(`${proxy.url}/`, REFUSALS);
    await enterToken(page, "mistyped");
    await seen(page, "#token-title").toBe("That token is not known");
    proxy.intercept = (_, response) => response.destroy();
    await enterToken(page, ADMIN);
    await seen(page, "#trouble").toContain("The service cannot be reached");
    expect(await page.innerText("body")).not.toContain("not known");
    proxy.intercept = undefined;
    await returnToTab(page);
    await textsOf(page, "#agents-rows a").toEqual(["grocer"]);
  });
}
