import { expect, it } from "vitest";
import { FOREVER } from "../../src/protocol/limits.ts";
import { event } from "../support/service.ts";
import { enterToken, eventually, open, POSTS, postOf, returnToTab, roomUrl, seen, textsOf } from "./browser.ts";
import { chatter, DANA, serve, serveTeam } from "./service.ts";

const HOUR = 3_600_000;

export function roomSuite() {
  it("marks what is targeted, joins a request and its answer, and lists who is there and what is open", async () => {
    const { url, client, passTime } = await serveTeam();
    passTime(-2 * HOUR);
    await client.send(event("team", "Use pnpm.", { ...DANA, pinnedUntil: FOREVER }));
    await client.post("lead", { content: "Check the fonts.", messageType: "COMMAND", target: "tester" });
    await client.post("lead", { content: "Run the suite.", messageType: "COMMAND", target: "tester" });
    passTime(2 * HOUR);
    await client.confirm("tester", (await client.turn("tester", { session: "main" })).turnId);
    await client.post("tester", { content: "They are fine.", messageType: "DONE", replyTo: 2 });
    const page = await open(roomUrl(url, "team"));
    await textsOf(page, ".post").toEqual([
      expect.stringMatching(/^dana\s+Person\s+Rule/),
      expect.stringMatching(/Only to tester.*Check the fonts.\s+tester finished\s+They are fine.$/s),
      expect.stringMatching(/Run the suite.\s+Overdue · 2 h\s+Seen by tester$/),
      expect.stringMatching(/Only to lead.*lead asked\s+Check the fonts.\s+They are fine.$/s),
    ]);
    await seen(page, "#unanswered").toMatch(/^Unanswered 1\s+lead asks tester\s+Run the suite.\s+Overdue · 2 h/);
    await seen(page, "#pins").toMatch(/^Pins and rules 1\s+Use pnpm.\s+Rule\s+dana/);
    await seen(page, "#members").toMatch(/tester\s+just now\s+lead\s+2 h ago\s+dana\s+person\s+2 h ago$/);
  });

  it("leads the first screen with what waits for a person and with the teams, and opens the room at that message", async () => {
    const { url, client, passTime } = await serveTeam({ channelCapacity: 1000 });
    passTime(-2 * HOUR);
    await client.post("lead", { content: "Run the suite.", messageType: "COMMAND", target: "tester" });
    passTime(2 * HOUR);
    await client.send(event("team", "Hello", DANA));
    await client.post("lead", { content: "May I deploy?", messageType: "QUERY", target: "dana" });
    await client.post("lead", { content: "Check the fonts.", messageType: "COMMAND", target: "tester" });
    await client.send(chatter(120).map((note) => ({ ...note, channelId: "team" })));
    const page = await open(url);
    await seen(page, "main > section:nth-of-type(1)").toMatch(
      /^Waiting for you 2\s+lead asks dana.*Overdue · 2 h.*Run the suite.$/s,
    );
    await seen(page, "main > section:nth-of-type(2)").toMatch(/^team.*Note 119.*2 agents\s+3 unanswered$/s);
    await page.getByRole("link", { name: "May I deploy?" }).click();
    await seen(page, ".post.sought").toContain("May I deploy?");
  });

  it("shows a message without waiting for the next regular read", async () => {
    const { url, client } = await serveTeam();
    const withoutPauses = "{ const real = setTimeout; setTimeout = (run, ms) => real(run, ms >= 2000 ? 1e9 : ms) }";
    const page = await open(roomUrl(url, "team"), { script: withoutPauses });
    await seen(page, "#conversation").toContain("No messages here");
    await client.send(event("team", "News"));
    await textsOf(page, POSTS).toEqual(["News"]);
  });

  it("follows the newest message, holds still once the owner scrolls away, and pages both ways", async () => {
    const { url, client } = await serve({ channelCapacity: 1000 });
    await client.associate("grocer", ["work"]);
    await client.send(chatter(250));
    const page = await open(roomUrl(url, "work"));
    const topOf = async (windowSeq: number) => (await page.locator(postOf(windowSeq)).boundingBox())?.y ?? Number.NaN;
    const isInView = async (windowSeq: number) => {
      const [top, box] = [await topOf(windowSeq), await page.locator("#conversation").boundingBox()];
      return box !== null && top >= box.y - 1 && top < box.y + box.height;
    };
    await eventually(() => isInView(250)).toBe(true);
    await client.send(chatter(20, 250));
    await eventually(() => isInView(270)).toBe(true);

    await page.locator(postOf(175)).scrollIntoViewIfNeeded();
    await page.getByRole("button", { name: "Go to the newest" }).waitFor();
    const top = await topOf(175);
    await client.send(chatter(20, 270));
    await page.locator(postOf(290)).waitFor();
    expect(await topOf(175)).toBe(top);

    await page.getByRole("button", { name: "Earlier messages" }).click();
    await page.locator(postOf(100)).waitFor();
    expect(await isInView(171)).toBe(true);
    await page.reload();
    await eventually(() => isInView(171)).toBe(true);
    await page.getByRole("button", { name: "Later messages" }).click();
    await page.locator(postOf(290)).waitFor();
    await page.getByRole("button", { name: "Go to the newest" }).click();
    await eventually(() => isInView(290)).toBe(true);
  });

  it("gives a problem channel's name and problem, and the near match of one that does not exist", async () => {
    const { url, client } = await serve();
    await client.send(event("c-17", "Anyone?", { channelName: "household" }));
    const page = await open(roomUrl(url, "houshold"));
    await seen(page, "#problems").toMatch(/^No such channel.*Did you mean c-17\?$/s);
    expect(await page.getByLabel("Message").count()).toBe(0);
    await page.getByRole("link", { name: "c-17" }).click();
    await seen(page, "main").toMatch(/household c-17\s+Nobody reads this.*Anyone\?/s);
    const send = await page.getByRole("button", { name: "Send" }).boundingBox();
    expect(send.y + send.height).toBeLessThan(page.viewportSize().height);
  });

  it("shows a provisioner the readers, but no message and no box", async () => {
    const tokens = ["admin", "provisioner"].map((role) => ({ token: role, role, tenant: "default" }));
    const { url, client } = await serveTeam({ tokens });
    await client.send(event("team", "Secret"));
    const page = await open(roomUrl(url, "team"), { mayFailToLoad: true });
    await enterToken(page, "provisioner");
    await textsOf(page, "#readers-rows a").toEqual(["lead", "tester"]);
    expect(await page.innerText("main")).toContain("Only an admin token");
    expect(await page.content()).not.toMatch(/Secret|<textarea/);
    await page.getByRole("link", { name: "All teams" }).click();
    await textsOf(page, "#agents-rows a").toEqual(["lead", "tester"]);
    expect(await page.content()).not.toContain("Secret");
  });

  it("shows the model's state, and why it is missing", async () => {
    let state = { state: "missing", name: "some/model", cause: "the download failed" };
    const { url, client } = await serveTeam({ model: { state: () => state, understand: async () => undefined } });
    await client.send(event("team", "Hello"));
    const page = await open(url);
    await seen(page, "#model-fault").toMatch(/by their words alone.*the download failed$/);
    state = { state: "ready", name: "some/model" };
    await returnToTab(page);
    await seen(page, "#model").toMatch(/^Recall is by words and meaning\s+some\/model/);
    await textsOf(page, "#model-fault").toEqual([]);
  });
}
