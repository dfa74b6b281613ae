import type { Page } from "playwright-core";
import { expect, it } from "vitest";
import type { ChannelClient, TurnRequest } from "../../src/client/index.ts";
import { event } from "../support/service.ts";
import { agentUrl, briefingOn, find, MARKS, open, returnToTab, rowOf, seen, textsOf } from "./browser.ts";
import { chatter, serve } from "./service.ts";

const MINUTE = 60_000;
const chooseOldest = (page: Page) => page.click("#turns li:last-child button");

async function takeTurn(client: ChannelClient, request: Partial<TurnRequest> = {}) {
  const turn = await client.turn("grocer", { session: "main", ...request });
  await client.confirm("grocer", turn.turnId);
  return turn;
}

export function pastTurnsSuite() {
  it("blames the budget for each of over 100 messages that a turn left out, and says where it is set", async () => {
    const { url, client } = await serve({ channelCapacity: 1000 });
    await client.associate("grocer", ["work"]);
    await client.send(chatter(180));
    const { omitted } = await takeTurn(client, { maxChars: 700 });
    expect(omitted).toBeGreaterThan(150);
    const page = await open(agentUrl(url, "grocer"));
    await page.getByLabel("Only left out").check();
    await textsOf(page, ".message .cause").toEqual(
      Array(omitted).fill("It was new, and did not fit in the budget of 700 characters."),
    );
    await seen(page, "#budget-advice").toContain("maxChars in the OpenClaw plugin's settings");
  });

  it("names the turn that a message missed, where there is no recap to bring it again", async () => {
    const { url, client } = await serve();
    await client.associate("grocer", ["work"]);
    await client.send(chatter(30));
    const { shown } = await takeTurn(client, { maxChars: 700, recap: false });
    const missed = Array.from({ length: 30 }, (_, n) => n + 1).find((windowSeq) => !shown.includes(windowSeq));
    await takeTurn(client, { recap: false });
    const page = await open(agentUrl(url, "grocer"));
    await seen(page, rowOf(missed)).toMatch(
      /Missed.*did not fit in the budget of 700 characters on \d+ \w+ \d\d:\d\d/s,
    );
    await seen(page, rowOf(shown[0])).toMatch(/Not new.*Recap is off/s);
    await seen(page, "#budget-advice").toContain("maxChars");
  });

  it("blames the budget for a message that was pushed out of the recap", async () => {
    const { url, client } = await serve();
    await client.associate("grocer", ["work"]);
    await client.send(chatter(30));
    expect((await takeTurn(client)).omitted).toBe(0);
    const { shown } = await takeTurn(client, { maxChars: 700 });
    const page = await open(agentUrl(url, "grocer"));
    await textsOf(page, ".message .cause").toEqual(
      Array(30 - shown.length).fill(expect.stringContaining("the recap gave the budget of 700 characters to other")),
    );
    await seen(page, "#budget-advice").toContain("maxChars");
  });

  it("marks a past turn as it was, after the agent has lost a channel or a tag and gained others", async () => {
    const { url, client } = await serve();
    await client.associate("grocer", ["work", "money"], { tags: ["role:buyer"] });
    await client.send([
      event("money", "The budget is spent."),
      event("work", "The card is blocked.", { target: "role:buyer" }),
      event("garden", "Frost tonight."),
    ]);
    await takeTurn(client);
    await client.dissociate("grocer");
    await client.associate("grocer", ["work", "garden"]);
    const page = await open(agentUrl(url, "grocer"));
    await textsOf(page, MARKS).toEqual(["Not open to it then", "In briefing", "In briefing"]);
    for (const words of ["budget", "card"]) {
      await find(page, words);
      await textsOf(page, ".message").toEqual([
        expect.stringMatching(`In briefing[^]*${words}[^]*has lost access to it since`),
      ]);
    }
  });

  it("finds in a past turn the words and the number of a message that is gone", async () => {
    const { url, client } = await serve({ channelCapacity: 1 });
    await client.associate("grocer", ["work"]);
    await client.send(event("work", "The budget is spent."));
    await takeTurn(client);
    await client.send(event("work", "Payday"));
    const page = await open(agentUrl(url, "grocer"));
    await find(page, "budget");
    await seen(page, "#timeline-rows").toMatch(/^In briefing.*no longer held.\s+The budget is spent./s);
    await find(page, "#1");
    await seen(page, "#timeline-rows").toMatch(/^In briefing This turn quotes #1, which is no longer held/);
  });

  it("gives a text its time and session, keeps the chosen turn in a search, and says when that turn has expired", async () => {
    const { url, client, passTime } = await serve({ historyMs: 10 * MINUTE });
    await client.associate("grocer", ["work"]);
    await client.send(event("work", "The budget is spent."));
    const first = await takeTurn(client, { session: "morning" });
    passTime(6 * MINUTE);
    await client.send(event("work", "Payday"));
    const second = await takeTurn(client, { session: "evening" });
    const page = await open(agentUrl(url, "grocer"));
    await chooseOldest(page);
    await find(page, "#2");
    await textsOf(page, MARKS).toEqual(["Came later"]);
    await briefingOn(page).toBe(first.text);
    await seen(page, "#caption").toMatch(/^Turn of \d+ \w+ \d\d:\d\d:\d\d, session morning$/);

    passTime(6 * MINUTE);
    await returnToTab(page);
    await briefingOn(page).toBe(second.text);
    await seen(page, "#caption").toMatch(/^The turn that you chose is no longer kept.*session evening$/s);
  });

  it("finds the turn of one minute and session among many, and keeps the place through a reload", async () => {
    const { url, client, passTime } = await serve();
    await client.associate("grocer", ["work"]);
    await client.send(event("work", "Hello"));
    for (let n = 0; n < 40; n++) {
      await client.turn("grocer", { session: n % 2 ? "cron" : "main" });
      passTime(MINUTE);
    }
    const { turns } = await client.history("grocer", { session: "main" });
    const page = await open(agentUrl(url, "grocer"), { timezoneId: "UTC" });
    const chosenTime = () => textsOf(page, "#caption time, #turns [aria-current=true] time");
    const expectChosen = ({ at }) => chosenTime().toEqual(Array(2).fill(expect.stringContaining(at.slice(11, 19))));
    await page.getByLabel("Session").selectOption("main");
    await page.getByLabel("At or before").fill(turns[7].at.slice(0, 16));
    await expectChosen(turns[7]);
    await page.getByRole("button", { name: "Older" }).click();
    await expectChosen(turns[12]);
    await page.reload();
    await expectChosen(turns[12]);
    await seen(page, "#turns .pager span").toBe("6 to 10 of 13");
  });

  it("holds a briefing in which the operator has scrolled, when a turn or a message arrives", async () => {
    const { url, client } = await serve();
    await client.associate("grocer", ["work"]);
    await client.send(chatter(80));
    const page = await open(agentUrl(url, "grocer"));
    for (const arrive of [
      () => client.send(event("work", "The freezer is broken.")),
      () => takeTurn(client, { maxChars: 5000 }),
    ]) {
      await seen(page, "#pulse").toBe("Live");
      const text = await page.textContent("#briefing-text");
      await page.evaluate('document.querySelector(".briefing-view").scrollTop = 200');
      await arrive();
      await returnToTab(page);
      await seen(page, "#pulse").toBe("Paused");
      await briefingOn(page).toBe(text);
      await page.getByRole("button", { name: "Show what has changed" }).click();
      await briefingOn(page).not.toBe(text);
    }
  });

  it("says in a preview that the agent has lost its channels, and keeps its turns", async () => {
    const { url, client } = await serve();
    await client.associate("grocer", ["work"]);
    await client.send(event("work", "The budget is spent."));
    const { text } = await takeTurn(client);
    await client.dissociate("grocer");
    const page = await open(agentUrl(url, "grocer"));
    await page.getByRole("button", { name: "Preview" }).click();
    await seen(page, "#caption").toContain("The agent has no channels now");
    await page.getByRole("button", { name: "Real turns" }).click();
    await briefingOn(page).toBe(text);
  });

  it("claims neither that an overflowed text is complete, nor that an old unconfirmed turn's messages are still new", async () => {
    const { url, client } = await serve({ channelCapacity: 2 });
    await client.associate("grocer", ["work"]);
    await client.send(chatter(3));
    await client.turn("grocer", { session: "main" });
    await takeTurn(client);
    const page = await open(agentUrl(url, "grocer"));
    await chooseOldest(page);
    await page.getByLabel("Only left out").check();
    await briefingOn(page).toContain("[overflow]");
    await seen(page, "#timeline-rows").toMatch(
      /^No message that is still held was left out.*the text may lack them.*up to #1/s,
    );
    await seen(page, ".briefing > .footnote").toContain("so this turn counted no message as seen");
  });
}
