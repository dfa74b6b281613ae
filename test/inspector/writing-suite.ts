import type { Page } from "playwright-core";
import { expect, it } from "vitest";
import { FOREVER } from "../../src/protocol/limits.ts";
import { event } from "../support/service.ts";
import { eventually, open, POSTS, postOf, returnToTab, roomUrl, seen, textsOf } from "./browser.ts";
import { proxyTo } from "./proxy.ts";
import { DANA, serveTeam } from "./service.ts";

const box = (page: Page) => page.getByLabel("Message", { exact: true });

async function send(page: Page, content: string) {
  await box(page).fill(content);
  await page.keyboard.press("Enter");
  await textsOf(page, POSTS).toContain(content);
}

export function writingSuite() {
  it("posts a remark, a rule and a request to one agent, as a person", async () => {
    const { url, client } = await serveTeam();
    const page = await open(roomUrl(url, "team"));
    await page.getByLabel("As", { exact: true }).fill("dana");
    await page.getByLabel("Rule", { exact: true }).check();
    await send(page, "Use pnpm.");
    await send(page, "Good morning.");
    await page.getByLabel("Request", { exact: true }).check();
    await page.getByRole("combobox", { name: "To" }).selectOption("tester");
    await eventually(() => box(page).getAttribute("placeholder")).toMatch(/^Ask tester /);
    await send(page, "Run the suite.");
    const { messages } = await client.channelMessages("team");
    expect(messages.map(({ senderId, actorType }) => ({ senderId, actorType }))).toEqual([DANA, DANA, DANA]);
    expect(messages.map(({ messageType, target, pinnedUntil }) => [messageType, target, pinnedUntil])).toEqual([
      ["STATUS", undefined, FOREVER],
      ["STATUS", undefined, undefined],
      ["COMMAND", "tester", undefined],
    ]);
    expect(await client.wake("tester", { session: "main" })).toMatchObject({ windowSeq: 3 });
    expect((await client.briefing("lead")).text).not.toContain("suite");
  });

  it("answers a request to a person as privately as it was asked, which closes it and wakes the asker", async () => {
    const { url, client } = await serveTeam();
    await client.send(event("team", "Hello", DANA));
    await client.post("lead", { content: "Deploy on Friday?", messageType: "PROPOSE", target: "dana" });
    const page = await open(roomUrl(url, "team"));
    await page.locator("#unanswered").getByRole("button", { name: "Answer #2" }).click();
    await send(page, "Yes, after lunch.");
    await seen(page, "#unanswered").toContain("Every request has its answer");
    await seen(page, postOf(3)).toMatch(/^dana\s+Person\s+DONE\s+Only to lead/);
    expect(await client.wake("lead", { session: "main" })).toMatchObject({ windowSeq: 3 });
  });

  it("leaves the text of a private answer addressed to the asker when the answer is cancelled", async () => {
    const { url, client } = await serveTeam();
    await client.send(event("team", "Hello", DANA));
    await client.post("lead", { content: "What is the code?", messageType: "QUERY", target: "dana" });
    const page = await open(roomUrl(url, "team"));
    await page.locator("#unanswered").getByRole("button", { name: "Answer #2" }).click();
    await seen(page, ".answering").toContain("in private");
    await box(page).fill("4711");
    await page.keyboard.press("Escape");
    await seen(page, ".composer option:checked").toBe("lead");
  });

  it("goes from the sidebar to a request's buttons by keyboard, and stops quoting it once it is erased", async () => {
    const { url, client } = await serveTeam();
    await client.send(event("team", "Hello", DANA));
    await client.post("lead", { content: "Is tangerine the key?", messageType: "QUERY", target: "dana" });
    const page = await open(roomUrl(url, "team"));
    await page.locator("#unanswered").getByRole("button", { name: "Answer #2" }).click();
    await box(page).fill("Not any more");
    await page.locator("#unanswered .opening").press("Enter");
    await seen(page, ".post:focus").toContain("tangerine");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await page.getByRole("button", { name: "Erase for good" }).click();
    await seen(page).not.toContain("tangerine");
    await seen(page, ".composer option:checked").toBe("lead");
  });

  it("answers although the agent that was chosen before has left, and asks for a missing name", async () => {
    const { url, client } = await serveTeam();
    await client.post("lead", { content: "Who has the key?", messageType: "QUERY" });
    const page = await open(roomUrl(url, "team"));
    await page.getByRole("combobox", { name: "To" }).selectOption("tester");
    await client.dissociate("tester");
    await returnToTab(page);
    await seen(page, "#post-outcome").toContain("does not read this channel");
    await page.locator("#unanswered").getByRole("button", { name: "Answer #1" }).click();
    await box(page).fill("I do.");
    await page.getByLabel("As", { exact: true }).fill(" ");
    await seen(page, "#post-outcome").toContain("Give your name");
    await page.getByLabel("As", { exact: true }).fill("dana");
    await send(page, "I do.");
    await seen(page, "#unanswered").toContain("Every request has its answer");
  });

  it("posts once for a double click", async () => {
    const { port, client } = await serveTeam();
    const proxy = await proxyTo(port);
    const page = await open(roomUrl(proxy.url, "team"));
    let posts = 0;
    proxy.intercept = (path) => path === "/messages" && posts++;
    await box(page).fill("Once");
    await page.getByRole("button", { name: "Send" }).dblclick();
    await textsOf(page, POSTS).toEqual(["Once"]);
    expect([posts, (await client.channelMessages("team")).messages.length]).toEqual([1, 1]);
  });

  it("keeps the text of a failed post and says why, and stores it once if only the answer was lost", async () => {
    const { url, client } = await serveTeam();
    const page = await open(roomUrl(url, "team"), { mayFailToLoad: true });
    await page.route("**/messages", (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await box(page).fill("Stop the order.");
    await page.keyboard.press("Enter");
    await seen(page, "#post-outcome").toMatch(/The service cannot be reached. Try again/);
    expect(await box(page).inputValue()).toBe("Stop the order.");
    await page.keyboard.press("Enter");
    await seen(page, "#post-outcome").toBe("");
    await expect.poll(() => box(page).inputValue()).toBe("");
    expect((await client.channelMessages("team")).messages).toHaveLength(1);
  });

  it("sends nothing under an agent's name, and keeps a draft through a look at an agent", async () => {
    const { url, client } = await serveTeam();
    const page = await open(roomUrl(url, "team"));
    await page.getByLabel("As", { exact: true }).fill("lead");
    await box(page).fill("Not yet");
    await page.keyboard.press("Enter");
    await seen(page, "#post-outcome").toContain("That name is an agent's");
    await eventually(() => page.evaluate("history.state.draft?.content")).toBe("Not yet");
    await page.getByRole("link", { name: "tester" }).click();
    await seen(page, "h1").toBe("tester");
    await page.evaluate("history.back()");
    await seen(page, "#post-outcome").toContain("That name is an agent's");
    expect(await box(page).inputValue()).toBe("Not yet");
    expect((await client.channelMessages("team")).messages).toEqual([]);
  });

  it("asks before it lifts a pin or erases a message, all by keyboard", async () => {
    const { url, client } = await serveTeam();
    await client.send([
      event("team", "Freeze.", { ...DANA, pinnedUntil: FOREVER }),
      event("team", "The key is tangerine."),
    ]);
    const page = await open(roomUrl(url, "team"));
    async function tabTo(name: string) {
      for (let stops = 0; stops < 12; stops++) {
        await page.keyboard.press("Tab");
        const [focused] = (await page.locator(":focus").ariaSnapshot()).split("\n");
        if (focused?.includes(`button "${name}"`)) return page.keyboard.press("Enter");
      }
      throw new Error(`the keyboard does not reach ${name}`);
    }
    await textsOf(page, POSTS).toHaveLength(2);
    await tabTo("Lift the pin of #1");
    await seen(page, "dialog").toMatch(/^Lift the pin of #1\?\s+dana\s+Freeze./);
    await page.keyboard.press("Enter");
    await textsOf(page, "dialog").toEqual([]);
    expect((await client.status()).pins).toHaveLength(1);
    await page.keyboard.press("Enter");
    await seen(page, "dialog").toContain("Lift");
    await tabTo("Lift the pin");
    await seen(page, "#pins-title").toBe("Pins and rules 0");
    await tabTo("Erase #2");
    await seen(page, "dialog").toContain("cannot be undone");
    await tabTo("Erase for good");
    await textsOf(page, POSTS).toEqual(["Freeze."]);
    expect((await client.briefing("lead")).text).not.toContain("tangerine");
  });
}
