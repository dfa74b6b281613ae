import type { Page } from "playwright-core";
import { expect, it } from "vitest";
import type { BriefingRequest } from "../../src/client/index.ts";
import { event } from "../support/service.ts";
import { agentUrl, briefingOn, CONTENTS, MARKS, open, returnToTab, rowOf, seen, textsOf } from "./browser.ts";
import { chatter, serve } from "./service.ts";

const select = (page: Page, selector: string) =>
  page.evaluate<string>(
    `getSelection().selectAllChildren(document.querySelector('${selector}')), String(getSelection())`,
  );

export function agentPageSuite() {
  it("previews the route's briefing for each prompt, budget and cursor, and marks what is left out", async () => {
    const { url, client } = await serve();
    await client.associate("grocer", ["work"]);
    await client.send(chatter(40));
    // The operator's clock is a day fast, which must not age the messages.
    const page = await open(agentUrl(url, "grocer"), {
      prepare: (page) => page.clock.setSystemTime(Date.now() + 86_400_000),
    });
    async function expectRoute(request: BriefingRequest) {
      const { text, shown } = await client.briefing("grocer", request);
      await briefingOn(page).toBe(text);
      await textsOf(page, ".message:not(.left-out) .facts > :first-child").toEqual(
        shown.map((seq) => `#${seq}`).reverse(),
      );
    }
    await expectRoute({});
    await seen(page, `${rowOf(1)} time`).toBe("just now");

    await page.getByLabel("Prompt", { exact: true }).fill("What does the curry cost?");
    await page.getByLabel("Budget").fill("700");
    const request = { prompt: "What does the curry cost?", maxChars: 700 };
    await expectRoute(request);
    await page.getByLabel("Only left out").check();
    const { omitted } = await client.briefing("grocer", request);
    expect(omitted).toBeGreaterThan(0);
    await textsOf(page, MARKS).toEqual(Array(omitted).fill("Left out"));
    await page.getByLabel("Only left out").uncheck();

    await page.getByLabel("Cursor").fill("38");
    await page.getByLabel("Recap").uncheck();
    await expectRoute({ ...request, since: 38, recap: false });
    await seen(page, rowOf(1)).toContain("Not new");
    await page.getByLabel("Budget").fill("12");
    await seen(page, ".fault").toContain("from 500 to 200,000");
    await expectRoute({ ...request, since: 38, recap: false });
  });

  it("shows the real turns, what each left out, and which of them showed a message", async () => {
    const { url, client, passTime } = await serve();
    await client.associate("grocer", ["work"]);
    await client.send(chatter(30));
    const first = await client.turn("grocer", { session: "main", maxChars: 700 });
    await client.confirm("grocer", first.turnId);
    passTime(1000);
    await client.send(event("work", "The freezer is broken."));
    const second = await client.turn("grocer", { session: "cron" });

    const page = await open(agentUrl(url, "grocer"));
    await briefingOn(page).toBe(second.text);
    await textsOf(page, "#turns li").toEqual([
      expect.stringMatching(/\d\d:\d\d:\d\d\s+cron\s+Not confirmed/),
      expect.stringMatching(new RegExp(`main\\s+${first.omitted} left out\\s+Model got it`)),
    ]);
    await page.click("#turns li:last-child button");
    await briefingOn(page).toBe(first.text);
    await seen(page, rowOf(31)).toContain("Came later");
    await textsOf(page, `${MARKS}:text-is("Left out")`).toHaveLength(first.omitted);

    await page.click(`${rowOf(31)} >> text=In 1 turn, 1 not confirmed`);
    await textsOf(page, "#turns li").toEqual([expect.stringContaining("cron")]);
    await briefingOn(page).toBe(second.text);
    await seen(page, "#caption").toContain("session cron");
  });

  it("previews a real session's next turn, with its pin and correction, and does not move it", async () => {
    const { url, client, log } = await serve();
    await client.associate("grocer", ["work"]);
    await client.send(event("work", "No nuts.", { pinnedUntil: new Date(Date.now() + 3_600_000).toISOString() }));
    await client.send(event("work", "Spend 90 euros."));
    await client.confirm("grocer", (await client.turn("grocer", { session: "main" })).turnId);
    await client.send(event("work", "Only 38 are left.", { replaces: 2 }));

    const page = await open(agentUrl(url, "grocer"));
    await page.getByRole("button", { name: "Preview" }).click();
    await Promise.all([
      page.waitForResponse((response) => Boolean(response.request().postData()?.includes("marzipan"))),
      page.getByLabel("Prompt", { exact: true }).fill("Buy marzipan"),
    ]);
    await textsOf(page, ".message").toEqual([
      expect.stringMatching(/No nuts.*Pinned until/s),
      expect.stringMatching(/In briefing.*Replaces #2/s),
      expect.stringMatching(/Replaced.*replaced by #3/s),
    ]);
    expect((await client.history("grocer")).turns).toHaveLength(1);
    const { text } = await client.turn("grocer", { session: "main", prompt: "Buy marzipan" });
    expect(text).toMatch(/New:.*Only 38/s);
    await briefingOn(page).toBe(text);
    expect(log()).not.toContain("marzipan");
  });

  it("says why a message was recalled, in a preview and in a past turn", async () => {
    const { url, client } = await serve();
    await client.associate("grocer", ["work"]);
    await client.send([event("work", "Nobody may order marzipan."), ...chatter(40)]);
    await client.confirm("grocer", (await client.turn("grocer", { session: "main" })).turnId);
    await client.turn("grocer", { session: "main", prompt: "Buy marzipan", maxChars: 900 });
    const page = await open(agentUrl(url, "grocer"));
    await seen(page, rowOf(1)).toContain("Recalled because it shares words with what the turn is about.");
    await page.getByRole("button", { name: "Preview" }).click();
    await page.getByLabel("Prompt", { exact: true }).fill("And for table 35?");
    await seen(page, rowOf(7)).toContain("Recalled because it shares words with what the turn is about.");
  });

  it("names the setting where the history is off, and still previews a session", async () => {
    const { url, client } = await serve({ historyMs: undefined });
    await client.associate("grocer", ["work"]);
    await client.send(event("work", "Hello"));
    await client.confirm("grocer", (await client.turn("grocer", { session: "main" })).turnId);
    const page = await open(agentUrl(url, "grocer"));
    await page.getByLabel("Start from").selectOption("main");
    await briefingOn(page).toContain("[idle]");
    await page.getByRole("button", { name: "Real turns" }).click();
    await seen(page, ".briefing").toContain("CCW_HISTORY");
  });

  it("follows arrivals, a deleted channel and removed access", async () => {
    const { url, client } = await serve();
    await client.associate("grocer", ["work", "closed", "revoked"], { tags: ["role:buyer"] });
    const page = await open(agentUrl(url, "grocer"));
    await seen(page, "#timeline-rows").toContain("No messages to read");
    await seen(page, "#grants").toContain("role:buyer");
    const expectTimeline = async (contents: string[]) => {
      await returnToTab(page);
      await textsOf(page, CONTENTS).toEqual(contents);
    };
    await client.send([event("work", "one"), event("closed", "two"), event("revoked", "three")]);
    await expectTimeline(["three", "two", "one"]);
    await client.deleteChannel("closed");
    await expectTimeline(["three", "one"]);
    await client.dissociate("grocer", ["revoked"]);
    await expectTimeline(["one"]);
    await client.dissociate("grocer");
    await expectTimeline([]);
    await seen(page).toContain("No agent with this id has channels");
  });

  it("holds a selection in a full briefing until the operator is done", async () => {
    const { url, client } = await serve({ channelCapacity: 300 });
    await client.associate("grocer", ["work"]);
    await client.send(chatter(250));
    const page = await open(agentUrl(url, "grocer"));
    await seen(page, "#pulse").toBe("Live");
    const selected = await select(page, "#briefing-text");
    await client.send(event("work", "The freezer is broken."));
    await returnToTab(page);
    await seen(page, "#pulse").toBe("Paused");
    expect(await page.evaluate("String(getSelection())")).toBe(selected);
    await page.getByRole("button", { name: "Show what has changed" }).click();
    await briefingOn(page).toContain("freezer");
  });

  it("holds the selection and the place deep in the timeline, also when those rows would drop off it", async () => {
    const { url, client } = await serve({ channelCapacity: 1000 });
    await client.associate("grocer", ["work"]);
    await client.send(chatter(300));
    const page = await open(agentUrl(url, "grocer"));
    await seen(page, "#timeline-rows > :last-child").toContain("The first 200 of 300");
    const row = page.locator(rowOf(120));
    await row.scrollIntoViewIfNeeded();
    const top = (await row.boundingBox())?.y ?? Number.NaN;
    const selected = await select(page, `${rowOf(120)} .prose`);
    for (const [count, selector, text] of [
      [5, "#timeline-total", "305"],
      [50, "#pulse", "Paused"],
    ] as const) {
      await client.send(chatter(count, count * 100));
      await returnToTab(page);
      await seen(page, selector).toBe(text);
      expect(Math.abs(((await row.boundingBox())?.y ?? Number.NaN) - top)).toBeLessThan(2);
      expect(await page.evaluate("String(getSelection())")).toBe(selected);
    }
  });

  it("marks a shortened message, and keeps it unfolded through a refresh", async () => {
    const { url, client } = await serve();
    await client.associate("grocer", ["work"]);
    const list = chatter(300).map(({ content }) => content);
    await client.send(event("work", `${list.join(" ")} The end.`));
    const page = await open(agentUrl(url, "grocer"));
    await textsOf(page, MARKS).toEqual(["Shortened"]);
    expect(await page.innerText(".message")).not.toContain("The end.");
    await page.getByText("Whole message").click();
    await client.send(event("work", "Another"));
    await returnToTab(page);
    await seen(page, "#timeline-rows").toMatch(/Another.*The end\./s);
  });

  it("folds away most of 1,000 channels", async () => {
    const { url, client } = await serve();
    await client.associate(
      "grocer",
      Array.from({ length: 1000 }, (_, n) => `channel-${n}`),
    );
    await client.send(event("channel-0", "Hello"));
    const page = await open(agentUrl(url, "grocer"));
    await seen(page, "#grants").toMatch(/^channel-0\s+1 message.*992 more channels$/s);
    await seen(page, "#problems-title").toBe("999 channels to check");
  });

  it("says why an id is refused", async () => {
    const { url } = await serve();
    const page = await open(agentUrl(url, "x".repeat(257)), { mayFailToLoad: true });
    await seen(page, "#trouble").toContain("at most 256 characters");
    await seen(page, "#pulse").toBe("Stopped");
  });
}
