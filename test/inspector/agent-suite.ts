import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Page } from "playwright-core";
import { expect, it } from "vitest";
import type { BriefingRequest } from "../../src/client/index.ts";
import { CCW, event } from "../support/service.ts";
import { agentUrl, eventually, open, returnToTab, seen, textsOf } from "./browser.ts";
import { serve } from "./service.ts";

const CONTENTS = ".message > .prose";
const DISHES = ["soup", "bread", "pasta", "salad", "curry", "stew", "rice", "beans", "tofu", "cake", "pie", "tea"];

const chatter = (count: number) =>
  Array.from({ length: count }, (_, n) =>
    event("work", `Note ${n}: the ${DISHES[n % DISHES.length]} for table ${n * 7} costs ${n * 13} crowns today.`),
  );
const briefingOn = (page: Page) => page.textContent("#briefing-text");

export function agentPageSuite() {
  it("shows the route's briefing for each prompt, budget and cursor, and marks what is left out", async () => {
    const { url, client } = await serve();
    await client.associate("grocer", ["work"]);
    await client.send(chatter(40));
    const page = await open(agentUrl(url, "grocer"), {
      // The operator's clock is a day fast, which must not age the messages.
      prepare: (page) => page.clock.setSystemTime(Date.now() + 86_400_000),
    });
    const expectRoute = (request: BriefingRequest) =>
      eventually(async () => {
        const { text, shown } = await client.briefing("grocer", request);
        const rows = await page.locator(".message:not(.left-out) .facts > :first-child").allInnerTexts();
        expect(await briefingOn(page)).toBe(text);
        expect(rows.reverse()).toEqual(shown.map((seq) => `#${seq}`));
        return true;
      }).toBe(true);
    await expectRoute({});

    await page.getByLabel("Prompt", { exact: true }).fill("What does the curry cost?");
    await page.getByLabel("Budget").fill("700");
    const request = { prompt: "What does the curry cost?", maxChars: 700 };
    await expectRoute(request);
    await page.getByLabel("Only left out").check();
    const { omitted } = await client.briefing("grocer", request);
    expect(omitted).toBeGreaterThan(0);
    await textsOf(page, ".byline .badge").toEqual(Array(omitted).fill("Left out"));
    await page.getByLabel("Only left out").uncheck();

    await page.getByLabel("Cursor").fill("38");
    await expectRoute({ ...request, since: 38 });
    await page.getByLabel("Recap").uncheck();
    await expectRoute({ ...request, since: 38, recap: false });
    await seen(page, ".message:last-child").toContain("Left out, before cursor");
    await page.getByLabel("Cursor").fill("99");
    await expectRoute({ ...request, since: 99, recap: false });

    await page.getByLabel("Budget").fill("12");
    await seen(page, "#turn-fault").toContain("from 500 to 200,000");
    await expectRoute({ ...request, since: 99, recap: false });
  });

  it("only reads, and keeps the prompt in the browser", async () => {
    const { url, client } = await serve();
    await client.associate("grocer", ["work"]);
    await client.send(event("work", "No money is left."));
    const before = await client.getContext("grocer");
    const requests: string[] = [];
    const page = await open(agentUrl(url, "grocer"), {
      prepare: async (page) => page.on("request", (request) => requests.push(`${request.method()} ${request.url()}`)),
    });
    await page.getByLabel("Prompt", { exact: true }).fill("private");
    await page.getByLabel("Budget").fill("900");
    await seen(page, "#briefing-size").toContain("of 900 characters");
    expect(requests.filter((request) => !request.startsWith("GET ") || request.includes("private"))).toEqual([]);
    expect(await client.getContext("grocer")).toEqual(before);
  });

  it("follows arrivals, drops, a deleted channel and removed access", async () => {
    const { url, client } = await serve({ channelCapacity: 2 });
    await client.associate("grocer", ["work", "closed", "revoked"], { tags: ["role:buyer"] });
    const page = await open(agentUrl(url, "grocer"));
    await seen(page, "#timeline-rows").toContain("No messages yet");
    await seen(page, "#grants").toContain("role:buyer");
    const expectTimeline = async (contents: string[]) => {
      await returnToTab(page);
      await textsOf(page, CONTENTS).toEqual(contents);
    };

    await client.send([event("work", "one"), event("closed", "two"), event("revoked", "three")]);
    await expectTimeline(["three", "two", "one"]);
    await client.send([event("work", "four", { target: "role:buyer" }), event("work", "secret", { target: "baker" })]);
    await expectTimeline(["four", "three", "two"]);
    await seen(page, ".timeline").toMatch(/targeted at other agents are not shown.*up to #1 were dropped/s);
    await seen(page, "#grants").toContain("1 hidden from it");
    await client.deleteChannel("closed");
    await expectTimeline(["four", "three"]);
    await client.dissociate("grocer", ["revoked"]);
    await expectTimeline(["four"]);
    await client.dissociate("grocer");
    await expectTimeline([]);
    await seen(page).toContain("This agent has no channels");
    expect(await page.content()).not.toMatch(/four|secret/);
  });

  it("takes out expired messages and says so", async () => {
    const { url, client, passTime } = await serve({ ttlMs: 60_000 });
    await client.associate("grocer", ["work"]);
    const page = await open(agentUrl(url, "grocer"));
    await client.send(event("work", "Fleeting"));
    passTime(60_001);
    await returnToTab(page);
    await seen(page, "#timeline-rows").toMatch(/up to #1 have expired.*Nothing to read/s);
    expect(await briefingOn(page)).toContain("[expired]");
  });

  it("draws 200 of 3,000 messages, finds any of them, and holds still when more arrive", async () => {
    const { url, client } = await serve({ channelCapacity: 5000 });
    await client.associate("grocer", ["work"]);
    await client.send(event("work", "The freezer is broken."));
    for (const count of [1000, 1000, 999]) await client.send(chatter(count));
    const page = await open(agentUrl(url, "grocer"));
    await seen(page, "#timeline-rows > .footnote").toContain("The newest 200 of 3,000");
    expect(await page.locator(".message").count()).toBe(200);

    const row = page.locator('.message[data-key="2950"]');
    await row.scrollIntoViewIfNeeded();
    const top = (await row.boundingBox())?.y ?? Number.NaN;
    await client.send(chatter(5));
    await returnToTab(page);
    await seen(page, "#timeline-total").toBe("3,005");
    expect(Math.abs(((await row.boundingBox())?.y ?? Number.NaN) - top)).toBeLessThan(2);

    await page.getByLabel("Find a message").fill("FREEZER");
    await textsOf(page, CONTENTS).toEqual(["The freezer is broken."]);
    await page.getByLabel("Find a message").fill("oven");
    await seen(page, "#timeline-rows").toContain("No message matches");
  });

  it("marks a shortened message, and keeps it unfolded through a refresh", async () => {
    const { url, client } = await serve();
    await client.associate("grocer", ["work"]);
    await client.send(event("work", `${"The list goes on. ".repeat(1000)}The end.`));
    const page = await open(agentUrl(url, "grocer"));
    await seen(page, ".message").toContain("Shortened");
    expect(await page.innerText(".message")).not.toContain("The end.");
    await page.getByText("Whole message").click();
    await client.send(event("work", "Another"));
    await returnToTab(page);
    await seen(page, "#timeline-rows").toMatch(/Another.*The end\./s);
  });

  it("names an id that differs only in case, and a channel that was given by its name", async () => {
    const { url, client } = await serve();
    await client.associate("Grocer", ["household/work"]);
    await client.associate("greengrocer", ["c-17"]);
    await client.send(event("c-17", "Hello", { channelName: "household/work" }));
    const page = await open(agentUrl(url, "grocer"));
    await textsOf(page, "#unassociated .notice").toEqual(["Did you mean Grocer? It differs only in case."]);
    await page.getByRole("link", { name: "Grocer" }).click();
    await seen(page, "#grants").toMatch(/Never had a message.*Associate its id:\s+c-17/s);
  });

  it("folds away most of 1,000 channels, and still explains a silent one", async () => {
    const { url, client } = await serve();
    const channelIds = Array.from({ length: 1000 }, (_, n) => `channel-${999 - n}`);
    await client.associate("grocer", channelIds);
    await client.send(event("channel-0", "Hello"));
    const page = await open(agentUrl(url, "grocer"));
    await seen(page, "#grants").toMatch(
      /^channel-999\s+Never had a message.*992 more channels, 991 with nothing to read$/s,
    );
  });

  it.each([
    ["slashes and other scripts", "case/7/買い物?x=1&y#z+%41"],
    ["256 characters", "🛒".repeat(256)],
    ["two dots", ".."],
    ["shell syntax", "-it's $(echo x) `echo y` \\ \u202e\n!"],
  ])("gives a command that associates an id of %s", async (_, agentId) => {
    const { url, client } = await serve();
    await client.send(event("CHANNEL_ID", "Welcome"));
    const page = await open(agentUrl(url, agentId));
    const command = await page.innerText("#unassociated .command");
    await promisify(execFile)("bash", ["--norc", "-c", `ccw() { "$NODE" "$CCW" "$@"; }; ${command}`], {
      env: { NODE: process.execPath, CCW },
    });
    await page.getByRole("link", { name: "All agents" }).click();
    await page.click("#agents-rows a");
    await textsOf(page, CONTENTS).toEqual(["Welcome"]);
    expect(new URL(page.url()).searchParams.get("agent")).toBe(agentId);
  });

  it("says why an id is refused", async () => {
    const { url } = await serve();
    const page = await open(agentUrl(url, "x".repeat(257)), { mayFailToLoad: true });
    await seen(page, "#trouble").toContain("at most 256 characters");
    await seen(page, "#pulse").toBe("Stopped");
  });
}
