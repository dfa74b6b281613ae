import { expect, it } from "vitest";
import { event } from "../support/service.ts";
import { agentUrl, CONTENTS, find, MARKS, open, returnToTab, rowOf, seen, textsOf } from "./browser.ts";
import { chatter, serve } from "./service.ts";
import { mend, pasteCommands } from "./shell.ts";

export function causesSuite() {
  it("finds a message that is for another or on another channel, and gives the command that opens it", async () => {
    const { url, client } = await serve();
    await client.associate("grocer", ["work"]);
    await client.associate("auditor", ["work"], { tags: ["role:auditor"] });
    await client.send([
      event("work", "Savings", { target: "role:auditor" }),
      event("garden", "Frost", { target: "role:cook" }),
    ]);
    const page = await open(agentUrl(url, "grocer"));
    await seen(page, "#grants").toContain("1 hidden from it");
    for (const [windowSeq, search, cause] of [
      [1, "savings", /Hidden from it.*It is for role:auditor/s],
      [2, "frost", /Not on its channels.*not associated with the channel. It is for role:cook/s],
    ] as const) {
      await find(page, search);
      await textsOf(page, ".message").toEqual([expect.stringMatching(cause)]);
      await mend(page, rowOf(windowSeq));
      await returnToTab(page);
      await textsOf(page, MARKS).toEqual(["In briefing"]);
    }
  });

  it("tells a dropped message from an expired one, each with its setting", async () => {
    const { url, client, passTime } = await serve({ channelCapacity: 2, ttlMs: 60_000 });
    await client.associate("grocer", ["old", "work"]);
    await client.send(event("old", "Fleeting"));
    passTime(60_001);
    const page = await open(agentUrl(url, "grocer"));
    await find(page, "fleeting");
    await seen(page, "#timeline-rows").toMatch(/No message matches.*up to #1 on old have expired. Raise CCW_TTL/s);
    expect(await page.innerText("#timeline-rows")).not.toContain("dropped");

    await client.send(chatter(3));
    await find(page, "#2");
    await seen(page, "#losses").toMatch(
      /^Messages up to #2 on work were dropped.*newest 2. Raise CCW_CHANNEL_CAPACITY[^\n]*$/,
    );
    await find(page, "#99");
    await seen(page, "#timeline-rows").toContain("There is no #99 yet");
  });

  it("finds a number and separate words, and says when the filter hides them", async () => {
    const { url, client } = await serve();
    await client.associate("grocer", ["work"]);
    await client.send([...chatter(2), event("work", "The café's freezer is broken."), ...chatter(30, 2)]);
    const page = await open(agentUrl(url, "grocer"));
    await find(page, "#3");
    await textsOf(page, CONTENTS).toEqual(["The café's freezer is broken."]);
    for (const search of ['"freezer is broken"', "> broken, café's!"]) {
      await find(page, "oven");
      await seen(page, "#timeline-rows").toContain("No message matches");
      await find(page, search);
      await textsOf(page, CONTENTS).toHaveLength(1);
    }
    await find(page, "oven");
    await seen(page, "#timeline-rows").toContain("No message matches");
    await find(page, "BROKEN  cafe");
    await textsOf(page, CONTENTS).toHaveLength(1);
    await page.getByLabel("Only left out").check();
    await seen(page, "#timeline-rows").toMatch(/^“Only left out” hides 1 matching message/);
    await page.getByRole("button", { name: "Show all" }).click();
    await textsOf(page, CONTENTS).toHaveLength(1);
  });

  it("finds words in the forms that a briefing matches", async () => {
    const { url, client } = await serve();
    await client.associate("grocer", ["work"]);
    const contents = ["Don’t order.", "The budget is spent.", "Zoë called.", "We bought cherries."];
    await client.send(contents.map((content) => event("work", content)));
    const page = await open(agentUrl(url, "grocer"));
    for (const [index, search] of ["don't", "[budget]", "zoe", "buy cherry"].entries()) {
      await find(page, search);
      await textsOf(page, CONTENTS).toEqual([contents[index]]);
    }
  });

  it("calls nothing hidden in a window that is more than one turn reads", async () => {
    const { url, client } = await serve({ channelCapacity: 200 });
    await client.associate("grocer", ["work"]);
    for (const from of [0, 75]) {
      await client.send(
        chatter(75, from).map((note) => ({ ...note, content: `${note.content}`.padEnd(60_000, " .") })),
      );
    }
    const page = await open(agentUrl(url, "grocer"));
    await seen(page, "#losses").toMatch(/^Messages up to #\d+ are held, but beyond what one turn reads[^\n]*$/);
    expect(await page.innerText("#grants")).not.toContain("hidden");
  });

  it("offers the near match for a part or another spelling of an id, and not a new agent", async () => {
    const { url, client } = await serve();
    for (const agentId of ["grocery-agent", "finance-agent"]) await client.associate(agentId, ["work"]);
    const page = await open(url);
    for (const typed of ["groc", "Grocery-Agent", "grocery_agent", "gorcery-agent"]) {
      await page.getByLabel("Agent id").fill(typed);
      await page.keyboard.press("Enter");
      await seen(page, "#unassociated .notice").toBe("Did you mean grocery-agent?");
      expect(await page.innerText("main")).not.toContain("ccw associate");
      await page.getByRole("link", { name: "All teams" }).click();
    }
  });

  it.each([
    ["in another case", "its own page", "household/work"],
    ["by its name", "the first screen", "c-17"],
  ])("moves an agent, with its tags, to a channel that was given %s, from %s", async (_, from, channelId) => {
    const { url, client } = await serve();
    await client.associate("grocer", ["Household/Work"], { tags: ["role:buyer"] });
    await client.send(event(channelId, "Hello", { channelName: "household/work" }));
    const page = await open(from === "its own page" ? agentUrl(url, "grocer") : url);
    await seen(page, "#problems").toContain(`Did you mean ${channelId}?`);
    await mend(page, "#problems li:first-child");
    expect(await client.getAssociation("grocer")).toMatchObject({
      channelIds: [channelId],
      tagsByChannel: { [channelId]: ["role:buyer"] },
    });
  });

  it("names a target that no reader matches, and the reader that nearly does", async () => {
    const { url, client } = await serve();
    await client.associate("buyer", ["work"]);
    await client.send(event("work", "Order milk", { messageType: "COMMAND", target: "Buyer" }));
    const page = await open(url);
    await seen(page, "#problems").toContain(
      "#1 is for Buyer, and no reader has that id or tag. Did the sender mean buyer?",
    );
    await mend(page, "#problems");
    await returnToTab(page);
    await textsOf(page, "#problems").toEqual([]);
    expect((await client.briefing("buyer")).text).toContain("Order milk");
  });

  it.each([
    ["slashes and other scripts", "case/7/買い物?x=1&y#z+%41", false],
    ["256 characters", "🛒".repeat(256), false],
    ["two dots", "..", false],
    ["shell syntax", "-it's $(echo x) `echo y` \\ \u202e\n!", true],
  ])("gives a command that associates an id of %s", async (_, agentId, realNpx) => {
    const { url, client } = await serve();
    await client.send(event("CHANNEL_ID", "Welcome"));
    const page = await open(agentUrl(url, agentId));
    await pasteCommands(page, "#unassociated", { realNpx });
    await page.getByRole("link", { name: "All teams" }).click();
    await page.click("#agents-rows a");
    await textsOf(page, CONTENTS).toEqual(["Welcome"]);
    expect(new URL(page.url()).searchParams.get("agent")).toBe(agentId);
  });
}
