import { expect, it } from "vitest";
import { event } from "../support/service.ts";
import { agentUrl, enterToken, eventually, open, returnToTab, seen, textsOf } from "./browser.ts";
import { proxyTo } from "./proxy.ts";
import { serve } from "./service.ts";
import { pasteCommands } from "./shell.ts";

const AGENTS = "#agents-rows a";

export function overviewSuite() {
  it.each([undefined, "admin-0123456789abcdef"])(
    "starts with commands that work in a clone, with the token %s",
    async (token) => {
      const { url, client } = await serve({ tokens: token ? [{ token, role: "admin", tenant: "default" }] : [] });
      const page = await open(url, { mayFailToLoad: true });
      if (token) await enterToken(page, token);
      await pasteCommands(page, "#first-steps", { typed: `${token}\n`, realNpx: !token });
      await returnToTab(page);
      await textsOf(page, AGENTS).toEqual(["my-agent"]);
      expect((await client.briefing("my-agent")).text).toContain("> Hello");
    },
  );

  it("keeps the first steps in view until the last is done", async () => {
    const { url, client } = await serve();
    const page = await open(url);
    await seen(page, "#first-steps").toContain("ccw send");
    await client.associate("my-agent", ["team"]);
    await returnToTab(page);
    await seen(page, "main").toMatch(/ccw send team Hello.*my-agent\s+1 channel/s);
    await client.send(event("team", "Hello"));
    await returnToTab(page);
    await textsOf(page, "#first-steps").toEqual([]);
  });

  it("puts the two problems among 500 channels first, and links a channel to its readers", async () => {
    const { url, client } = await serve();
    const channelIds = Array.from({ length: 500 }, (_, n) => `channel-${100 + n}`);
    await client.send(channelIds.filter((id) => id !== "channel-590").map((id) => event(id, "Hello")));
    await client.associate(
      "grocer",
      channelIds.filter((id) => id !== "channel-470"),
    );
    await client.associate("auditor", ["channel-590"], { tags: ["*"] });
    await client.associate("auditor", ["channel-100"], { tags: ["role:elsewhere"] });
    await client.associate("baker", ["channel-100"]);
    const page = await open(url);
    await seen(page, "#problems").toMatch(
      /^2 channels to check\s+channel-470\s+Nobody reads this.*channel-590\s+No messages held/s,
    );
    await page.click("#problems >> text=channel-590 >> nth=0");
    await textsOf(page, "#members li").toEqual([
      expect.stringMatching(/^auditor\s+reads only\s+\*/),
      expect.stringMatching(/^grocer/),
    ]);
  });

  it("reaches the silent and the expired channels behind 101 unread ones", async () => {
    const { url, client, passTime } = await serve({ ttlMs: 60_000 });
    await client.associate("grocer", ["old", ...Array.from({ length: 9 }, (_, n) => `silent-${n}`)]);
    await client.send(event("old", "Fleeting"));
    passTime(60_001);
    await client.send(Array.from({ length: 101 }, (_, n) => event(`unread-${n}`, "Anyone?")));
    const page = await open(url);
    await seen(page, "#problems-title").toBe("111 channels to check");
    await page.getByRole("button", { name: "Go to the last" }).click();
    await seen(page, "#problems").toMatch(/silent-8\s+No messages held.*old\s+Its messages are gone/s);
    await page.click("#problems-previous");
    await page.reload();
    await textsOf(page, "#problems .title").toEqual(["silent-3", "silent-4", "silent-5", "silent-6"]);
  });

  it("comes back to the fourth page after a reload, and from an agent", async () => {
    const { url, window } = await serve();
    for (let n = 100; n < 210; n++) await window.associate(`agent-${n}`, ["work"], []);
    const page = await open(url);
    const first = () => seen(page, "#agents-rows li:first-child a");
    for (const id of ["agent-125", "agent-150", "agent-175"]) {
      await page.click("#agents-next");
      await first().toBe(id);
    }
    await page.reload();
    await page.click(AGENTS);
    await seen(page, "h1").toBe("agent-175");
    await page.evaluate("history.back()");
    await first().toBe("agent-175");
    expect(page.url()).toContain("agent-174");
    await page.click("#agents-previous");
    await first().toBe("agent-150");
  });

  it("does not say that a channel never had a message when they expired before it had a reader", async () => {
    const { url, client, passTime } = await serve({ ttlMs: 60_000 });
    await client.send(event("work", "Fleeting"));
    passTime(60_001);
    await client.associate("grocer", ["work"]);
    const page = await open(url);
    for (const address of [url, agentUrl(url, "grocer")]) {
      await page.goto(address);
      await seen(page, "#problems").toContain("No messages held");
      expect(await page.innerText("main")).not.toMatch(/never/i);
    }
    await seen(page, "#timeline-rows").toContain("Its channels hold nothing that it may see");
    await page.getByLabel("Find a message").fill("fleeting");
    await seen(page, "#timeline-rows").toContain("went before its channel had a reader");
  });

  it("shows each channel's fill, activity, loss and readers", async () => {
    const { url, client } = await serve({ channelCapacity: 2 });
    const page = await open(url);
    await client.associate("grocer", ["busy", "silent"], { tags: ["role:buyer"] });
    await client.send(["a", "b", "c"].map((text) => event("busy", text, { channelName: "household/work" })));
    await client.send(event("unread", "Anyone?"));
    await returnToTab(page);

    await seen(page, "#agents-rows").toMatch(/grocer\s+2 channels\s+role:buyer/);
    await textsOf(page, "tbody tr").toEqual([
      expect.stringMatching(/household\/work\s+busy\s+2 of 2\s+Dropped up to #1\s+just now\s+1 agent/),
      expect.stringMatching(/silent\s+0 of 2\s+No messages held\s+1 agent/),
      expect.stringMatching(/unread\s+1 of 2\s+just now\s+Nobody reads this/),
    ]);
  });

  it("pages and searches 10,000 agents and channels, and comes back to the same search", async () => {
    const { url, client, window } = await serve();
    const numbers = Array.from({ length: 10_000 }, (_, n) => String(n).padStart(4, "0"));
    await Promise.all(numbers.map((n) => window.associate(`agent-${n}`, [`channel-${n}`], [])));
    await client.send(event("channel-7777", "Hello", { channelName: "Kitchen" }));
    const page = await open(url);
    const first = () => page.locator(AGENTS).first().innerText();
    await seen(page, "#agents-title").toContain("10,000");
    expect(await page.locator(AGENTS).count()).toBe(25);

    await page.click("#agents-next");
    await eventually(first).toBe("agent-0025");
    await page.click("#agents-previous");
    await eventually(first).toBe("agent-0000");
    await page.getByLabel("Search channels").fill("kitch");
    await textsOf(page, "tbody .id").toEqual(["channel-7777"]);
    await page.getByLabel("Search agents").fill("nobody");
    await seen(page, "#agents-rows").toContain("No agents match");
    await page.getByLabel("Search agents").fill("T-9999");
    await textsOf(page, AGENTS).toEqual(["agent-9999"]);

    await page.click(AGENTS);
    await seen(page, "#problems").toMatch(/channel-9999\s+No messages held/);
    await page.evaluate("history.back()");
    await textsOf(page, AGENTS).toEqual(["agent-9999"]);
  });

  it("returns to the first page when the one in view has emptied", async () => {
    const { url, client } = await serve();
    for (let n = 10; n < 36; n++) await client.associate(`agent-${n}`, ["work"]);
    const page = await open(url);
    await page.click("#agents-next");
    await textsOf(page, AGENTS).toEqual(["agent-35"]);
    await client.dissociate("agent-35");
    await returnToTab(page);
    await textsOf(page, AGENTS).toHaveLength(25);
  });

  it("keeps focus and selection when rows arrive above them", async () => {
    const { url, client } = await serve();
    await client.associate("grocer", ["work"]);
    const page = await open(url);
    await page.focus(AGENTS);
    await page.evaluate('getSelection().selectAllChildren(document.querySelector("#agents-rows a bdi"))');
    await client.associate("baker", ["bread"]);
    await client.associate("grocer", ["bread"]);
    await returnToTab(page);
    await textsOf(page, AGENTS).toEqual(["baker", "grocer"]);
    expect(await page.evaluate("[document.activeElement.textContent, String(getSelection())]")).toEqual([
      "grocer",
      "grocer",
    ]);
  });

  it("asks for nothing while its tab is hidden, and catches up on return", async () => {
    const { url, client } = await serve();
    const page = await open(url, { prepare: (page) => page.clock.install() });
    await seen(page).toContain("No messages yet");
    const pretend = (hidden: boolean) =>
      page.evaluate(`void Object.defineProperty(document, "hidden", { value: ${hidden}, configurable: true })`);
    await page.evaluate("window.calls = 0; { const real = fetch; fetch = (...call) => (calls++, real(...call)) }; 0");
    await pretend(true);
    await page.clock.runFor(60_000);
    await page.evaluate("calls = 0");
    await client.associate("grocer", ["work"]);
    await page.clock.runFor(60_000);
    expect(await page.evaluate("calls")).toBe(0);

    await pretend(false);
    await returnToTab(page);
    await textsOf(page, AGENTS).toEqual(["grocer"]);
  });

  it("gives up an earlier search whose reply is late", async () => {
    const { port, client } = await serve();
    for (const agentId of ["slow", "quick"]) await client.associate(agentId, ["work"]);
    const proxy = await proxyTo(port);
    const page = await open(`${proxy.url}/`);
    proxy.intercept = (path) => path.includes("search=slow") && new Promise(() => {});
    await Promise.all([page.waitForRequest(/search=slow/), page.getByLabel("Search agents").fill("slow")]);
    const [abandoned] = await Promise.all([
      page.waitForEvent("requestfailed"),
      page.getByLabel("Search agents").fill("quick"),
    ]);
    await textsOf(page, AGENTS).toEqual(["quick"]);
    expect(abandoned.url()).toContain("search=slow");
    expect(await page.innerText("#trouble")).toBe("");
  });
}
